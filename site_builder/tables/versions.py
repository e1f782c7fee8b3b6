"""Reads two tables as two versions of the same judges, and tags the judges' names with their version."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Problems, quoted, suggest
from site_builder.tables.headers import names_truth
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import ParsedSource
from site_builder.tables.read import Source, parse_sources
from site_builder.tables.spelling import fold


@dataclass(frozen=True)
class Versions:
    """Sources that can be joined into one table, and the judges to compare in it.

    Attributes:
        pairs: The (old version, new version) names of each judge in the joined table.
        originals: Maps each name in `pairs` to the judge's name in its source table.
    """

    sources: tuple[ParsedSource, ...]
    pairs: tuple[tuple[str, str], ...]
    originals: Mapping[str, str]


def read_versions(
    sources: Sequence[Source], tags: tuple[str, str], options: TableOptions, problems: Problems
) -> Versions:
    """Pair the judges of the first two sources. Any further source holds the truth or the items' text.

    Judges are paired by name. If each source has just one judge, those two are paired whatever their names. A
    name found in both sources gets its source's tag appended, as in `grader (old)`.
    """
    old, new, *rest = parse_sources(sources, options, problems)
    before, after = (_judges(each, options) for each in (old, new))
    _check_named(options.judges, {**before, **after}, old)
    for parsed, judges in ((old, before), (new, after)):
        if not judges or any(source.counted for source in parsed):
            hint = "give the two versions first, and any file of true labels after them"
            raise ContentError.at(parsed[0].start, "there is no judge here to compare", hint)
    for parsed in rest:
        if judges := _judges(parsed, options):
            message = f"only two files can be versions, and this one has the votes of {_names(judges)}"
            hint = "name the versions with --before and --after, or the truth with --truth"
            raise ContentError.at(parsed[0].start, message, hint)
    if not (shared := [key for key in before if key in after]):
        if len(before) > 1 or len(after) > 1:
            message = f"no judge is in both files: this has {_names(after)}, and the first {_names(before)}"
            raise ContentError.at(new[0].start, message, "name the versions with --before and --after")
        pair = (*before.values(), *after.values())
        joined = tuple(source for parsed in (old, new, *rest) for source in parsed)
        return Versions(joined, ((pair[0], pair[1]),), {name: name for name in pair})

    for parsed, judges in ((old, before), (new, after)):
        if alone := {key: name for key, name in judges.items() if key not in shared}:
            message = f"only this file has the votes of {_names(alone)}, which are not compared"
            problems.warn(parsed[0].start, message, "give a judge the same name in both files")
    was, now = ({key: f"{before[key]} ({tag})" for key in shared} for tag in tags)
    return Versions(
        (
            *(_renamed(source, was) for source in old),
            *(_renamed(source, now) for source in new),
            *(source for parsed in rest for source in parsed),
        ),
        tuple((was[key], now[key]) for key in shared),
        {names[key]: before[key] for key in shared for names in (was, now)},
    )


def _judges(parsed: Sequence[ParsedSource], options: TableOptions) -> dict[str, str]:
    """The judges that can be compared as versions, by folded name. The truth and people are left out."""
    wanted, others = set(map(fold, options.judges)), set(map(fold, [*options.humans, options.truth or ""]))
    others.update(fold(name) for source in parsed for name in source.humans)
    return {
        fold(name): name
        for source in parsed
        for name in source.votes["judge"].take(source.votes.has_origin("row", "cell")).in_use()
        if fold(name) not in others
        and (fold(name) in wanted if wanted else options.truth is not None or not names_truth(name))
    }


def _check_named(named: Sequence[str], found: Mapping[str, str], first: Sequence[ParsedSource]) -> None:
    for name in named:
        if fold(name) not in found:
            message = f"{quoted(name)}, who is named in 'judges', is no judge in either file"
            raise ContentError.at(first[0].start, message, suggest(name, first[0].votes["judge"].in_use()))


def _names(judges: Mapping[str, str]) -> str:
    return listed(map(quoted, judges.values()), most=6)


def _renamed(source: ParsedSource, names: Mapping[str, str]) -> ParsedSource:
    def rename(name: str) -> str:
        return names.get(fold(name), name)

    votes = source.votes.with_columns(judge=source.votes["judge"].map(rename))
    return replace(source, votes=votes, kinds={rename(name): kind for name, kind in source.kinds.items()})
