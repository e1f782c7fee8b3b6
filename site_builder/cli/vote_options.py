"""The flags that `report` and `add` share. Each is a key of `ensemble.yaml`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])

_COLUMNS = {
    "item": "the item's id; repeat it where several columns make the id",
    "judge": "the judge's name",
    "label": "the label",
    "failed": "a flag or an error's text, where the vote failed",
    "failure_mode": "the failure mode",
    "rationale": "the rationale",
    "criterion": "the criterion",
    "run": "the run",
    "date": "the date of the vote, where the same items are judged on several",
    "order": "the order of presentation",
    "slice": "the item's slice",
    "cluster": "what groups related items, such as the question that they answer",
    "system": "the system whose answer is judged",
    "cost_usd": "the cost in dollars",
    "latency_ms": "the latency in milliseconds",
    "confidence": "the judge's confidence in its vote, from 0 to 1 or in percent",
}


def _names(flag: str, says: str) -> Callable[[Function], Function]:
    return click.option(flag, multiple=True, metavar="A,B", help=says)


def _choice(flag: str, choices: str, says: str) -> Callable[[Function], Function]:
    return click.option(
        flag,
        type=click.Choice(choices.split()),
        metavar="WORD",
        help=f"{says}: {choices.replace(' ', ', ')}.",
    )


def _column(part: str, holds: str) -> Callable[[Function], Function]:
    flag = part.removesuffix("_usd").removesuffix("_ms").replace("_", "-")
    says = f"The column with {holds}."
    return click.option(
        f"--{flag}-column", f"column_{part}", multiple=part == "item", metavar="HEADER", help=says
    )


def vote_options(function: Function) -> Function:
    decorators: list[Callable[[Function], Function]] = [
        click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path)),
        click.option("--title", help="The report's title; by default the first file's name."),
        _names("--judges", "The panel, in order. Other judges are left out."),
        click.option("--truth", metavar="NAME", help="The judge or column with the true labels."),
        _names("--humans", "The judges who are people."),
        _names("--labels", "Every label; from lowest to highest, if they have an order."),
        _choice("--level", "nominal ordinal interval ratio", "The scale, if not as the labels suggest"),
        _choice(
            "--measure", "match balanced closeness", "The measure of quality, if not as the data suggest"
        ),
        _choice("--weights", "quadratic linear", "For weighted kappa"),
        _choice("--policy", "majority median dawid-skene", "How the panel's votes decide an item"),
        click.option("--tie-break", metavar="RULE", help="first-in-list, escalate or extra-judge:NAME."),
        click.option(
            "--positive", metavar="LABEL", help="The label that a high score means, and a pass rate counts."
        ),
        click.option(
            "--threshold",
            multiple=True,
            metavar="JUDGE=X",
            help="Where a judge's scores turn positive; by default fitted.",
        ),
        _choice("--truth-sampling", "by-class random", "How the items with a truth were chosen"),
        click.option("--epsilon", metavar="X", help="A person's allowed advantage over a model (0.2)."),
        click.option("--before", metavar="NAME", help="The judge that is the earlier of two versions."),
        click.option("--after", metavar="NAME", help="The judge that is the later version."),
        click.option(
            "--margin", metavar="X", help="How much worse a cheaper policy or a new version may score (0.05)."
        ),
        _choice(
            "--layout",
            "long wide raters counts",
            "A row a vote, a column a judge, a row a rater, or a column a label",
        ),
        click.option(
            "--header-pattern", metavar="PATTERN", help="How headers are made, such as '{judge}_{criterion}'."
        ),
        _choice("--labels-by", "answer position", "What a label names, where the order is swapped"),
        click.option(
            "--accept", multiple=True, metavar="CODE", help="Dismiss a doubt about the reading; repeatable."
        ),
        _names("--missing", "Words that stand for a blank, such as NA."),
        click.option(
            "--map",
            multiple=True,
            metavar="FROM=TO",
            help="Rename a label; with nothing after =, the vote is failed. Repeat it for each.",
        ),
        _choice("--invalid", "error failed", "What a label off the scale is"),
        click.option(
            "--sheet", multiple=True, metavar="NAME", help="The workbook's sheet; repeat it to join several."
        ),
        *(_column(part, holds) for part, holds in _COLUMNS.items()),
        click.option(
            "--pair-columns", metavar="A,B", help="The columns with the two systems that are compared."
        ),
        click.option(
            "--length-column",
            metavar="HEADER",
            help="The column with the answer or its length; A,B for a pair.",
        ),
        click.option(
            "--system-families",
            multiple=True,
            metavar="NAME=FAMILY,...",
            help="The systems' and judges' families.",
        ),
    ]
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def options_of(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were passed, as the options of the Python function."""
    from site_builder.commands.report.options import version_pair

    options = {name: value for name, value in flags.items() if value not in (None, ())}
    for name in ("judges", "humans", "labels", "missing", "system_families", "accept"):
        if name in options:
            options[name] = ",".join(options[name])
    if "before" in options or "after" in options:
        options["compare"] = [version_pair(options.pop("before", None), options.pop("after", None))]
    columns = {part: options.pop(f"column_{part}") for part in _COLUMNS if f"column_{part}" in options}
    for part, flag in (("pair", "pair_columns"), ("length", "length_column")):
        if flag in options:
            columns[part] = [name.strip() for name in options.pop(flag).split(",")]
    return {**options, "columns": columns} if columns else options
