"""`judgeboard audit`: one JSON object scored by a rubric. It also serves as a command auditor."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from site_builder.cli.terminal import print_json, say, say_problems
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest

if TYPE_CHECKING:
    from site_builder.core.documents import Document
    from site_builder.rubrics import Audit, Rubric

_PROJECT_RUBRICS = Path("content", "rubrics")


@click.command("audit")
@click.argument("rubric", type=click.Path(path_type=Path))
@click.argument("source", metavar="[INPUT]", default="-", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--explain", is_flag=True, help="Show each part's points, and every cap that applied.")
def command(rubric: Path, source: Path, explain: bool) -> None:
    """Score one JSON object by a rubric, and print JSON.

    RUBRIC is a file, or the id of one in content/rubrics. INPUT is a file, by default standard input.
    """
    from site_builder.core.documents import dump_json
    from site_builder.rubrics import EXPLANATION, explanation, load_rubric

    problems = Problems()
    with problems.collect():
        loaded = load_rubric(_rubric_file(rubric), problems)
    if problems.errors and source == Path("-"):
        problems.raise_errors()
    with problems.collect():
        document = _read(source, problems)
    problems.raise_errors()
    done = _audited(loaded, document, problems)
    say_problems(problems)
    if explain:
        say("\n".join(_working(done)))
    print_json(
        dump_json({**done.output, EXPLANATION: explanation(done)} if explain else done.output, indent=2)
    )


def _audited(rubric: Rubric, document: Document, problems: Problems) -> Audit:
    from site_builder.rubrics import Subject, Unscorable, audit, near_misses

    given = document.value
    for path, message, hint in near_misses(rubric.inputs, given) if isinstance(given, dict) else ():
        problems.warn(document.at(*path), message, hint)
    try:
        return audit(rubric, Subject(rubric, given))
    except Unscorable as error:
        found = [Problem(document.at(*path), message, hint) for path, message, hint in error.complaints]
        raise ContentError(*found, *problems) from None


def _rubric_file(given: Path) -> Path:
    from site_builder.core.documents import find_document
    from site_builder.rubrics import rubric_ids

    if given.exists():
        return given
    known = rubric_ids(_PROJECT_RUBRICS)
    if str(given) in known and (found := find_document(_PROJECT_RUBRICS, str(given))):
        return found
    hint = suggest(given.stem, known) if known else "give the path of a rubric file"
    raise ContentError.at(None, f"there is no rubric {quoted(given, 200)}", hint)


def _read(source: Path, problems: Problems) -> Document:
    from site_builder.core.documents import parse_json, read_text, text_of

    if source != Path("-"):
        return parse_json(read_text(source, problems), Location.of(source))
    start = Location("<stdin>")
    text = (
        "" if sys.stdin is None or sys.stdin.isatty() else text_of(sys.stdin.buffer.read(), start, problems)
    )
    if not text.strip():
        raise ContentError.at(start, "there is no input", "name a JSON file, or pipe an object in")
    return parse_json(text, start)


def _working(done: Audit) -> list[str]:
    from site_builder.core.phrasing import figure, number
    from site_builder.rubrics import explain_part, explain_score

    width = max(len(earned.part.name) for earned in done.parts)
    parts = [
        f"  {e.part.name:<{width}}  {figure(e.points):>6} of {number(e.part.weight):<3}  "
        + explain_part(done, e)
        for e in done.parts
    ]
    return [done.rubric.title, *parts, *explain_score(done)]
