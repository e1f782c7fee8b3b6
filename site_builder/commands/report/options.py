"""The options of `report` and `add`, which are keys of `ensemble.yaml`."""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from site_builder.core.documents import Document, validate
from site_builder.core.problems import ContentError, Location, Problem, quoted, suggest
from site_builder.studies.ensembles import Settings
from site_builder.tables import TableOptions, cell_text

_ENSEMBLE_OPTIONS = (
    "title",
    "measure",
    "weights",
    "tie_break",
    "policy",
    "truth_sampling",
    "epsilon",
    "margin",
    "compare",
    "labels_by",
    "system_families",
    "accept",
)
OPTIONS = (*_ENSEMBLE_OPTIONS, *TableOptions.model_fields)
_LISTS = ("system_families", "judges", "humans", "labels", "missing", "accept")


def as_keys(options: Mapping[str, Any]) -> dict[str, Any]:
    """Convert options to `ensemble.yaml` keys and values, dropping None. Unknown names raise an error."""
    if unknown := [name for name in options if name not in OPTIONS]:
        raise ContentError(
            *(Problem(None, f"unknown option {quoted(n)}", suggest(n, OPTIONS)) for n in unknown)
        )
    given = {name: _plain(options[name]) for name in OPTIONS if options.get(name) is not None}
    return {
        name: _split(value) if name in _LISTS and isinstance(value, str) else value
        for name, value in given.items()
    }


def settings_of(keys: Mapping[str, Any]) -> Settings:
    try:
        return validate(Settings, Document(dict(keys), Location("")))
    except ContentError as error:
        without_location = (
            replace(problem, location=None, message=f"in the options, {problem.message}")
            for problem in error.problems
        )
        raise ContentError(*without_location) from None


def version_pair(before: str | None, after: str | None) -> dict[str, str]:
    """The entry of the `compare` option for two judges' names. Raises an error if either is missing."""
    if before is None or after is None:
        raise ContentError.at(None, "only one version is named", "give both --before and --after")
    return {"before": before, "after": after}


def _plain(value: object) -> Any:
    if isinstance(value, Mapping):
        return {cell_text(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, set | frozenset):
        raise TypeError("the order of an option's entries matters, so give a list and not a set")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(inner) for inner in value]
    return cell_text(value)


def _split(text: str) -> list[str]:
    """Split comma-separated names into a list. A name that contains a comma must be in double quotes."""
    return [
        name.strip() for name in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    ]
