"""Judgeboard: can these judges be trusted, and what should change?

The names in `__all__` are the public API; everything else is private. They are imported on first
use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from site_builder.commands.build import Build, build
    from site_builder.commands.report import ComparisonReport, Report, compare, report
    from site_builder.core.problems import ContentError, Problem

_MODULES = {
    "Build": "commands.build",
    "build": "commands.build",
    "compare": "commands.report",
    "ComparisonReport": "commands.report",
    "ContentError": "core.problems",
    "Problem": "core.problems",
    "Report": "commands.report",
    "report": "commands.report",
}
__all__ = ["Build", "ComparisonReport", "ContentError", "Problem", "Report", "build", "compare", "report"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
