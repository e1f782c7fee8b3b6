"""What the commands share: exit statuses, the project argument, and printing."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

from site_builder.core.problems import Problem, condensed

CHECK_FAILED = 1
BAD_INPUT = 2
INCOMPLETE = 3
OUR_FAULT = 70
INTERRUPTED = 130

project_argument = click.argument("project", default=".", type=click.Path(file_okay=False, path_type=Path))
brief_option = click.option("--brief", is_flag=True, help="At most two pages a study, to act on.")
project_option = click.option(
    "--project",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds content/; by default this one.",
)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLOURS = {"error": "red", "warning": "yellow"}


def say(text: str = "", colour: str | None = None) -> None:
    """Print a line on standard error, escaping control characters so the terminal does not act on them."""
    text = _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)
    click.echo(click.style(text, fg=colour) if colour and not os.environ.get("NO_COLOR") else text, err=True)


def say_problems(problems: Iterable[Problem]) -> None:
    for problem in condensed(problems):
        say(str(problem), _COLOURS.get(problem.severity))


def print_json(text: str) -> None:
    """Print JSON on standard output, in UTF-8 whatever the locale."""
    click.echo(text.rstrip("\n").encode(errors="replace"))
