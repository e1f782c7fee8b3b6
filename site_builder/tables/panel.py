"""Whose votes are kept."""

from collections.abc import Callable, Collection, Sequence

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.tables import limits
from site_builder.tables.ballots import Ballots
from site_builder.tables.column import combined, first_of_each
from site_builder.tables.options import TableOptions
from site_builder.tables.spelling import fold, number_of, tidy
from site_builder.tables.table import Remark

Locate = Callable[..., Location | None]


def choose_judges(
    present: Sequence[str],
    truths: Collection[str],
    options: TableOptions,
    problems: Problems,
    *,
    keep: Collection[str],
    awaited: Collection[str],
    at: Locate,
) -> list[str]:
    """The table's judges, in order, from those who are `present` in it or are `awaited`."""
    known = {fold(name): tidy(name) for name in (*present, *awaited)}
    for key, names in (("judges", options.judges), ("humans", options.humans)):
        for place, name in enumerate(names):
            if fold(name) not in known and fold(name) not in map(fold, truths):
                message = f"{quoted(name)}, who is named in {key!r}, has no vote"
                problems.error(at(key, place), message, suggest(name, present))
    wanted = [*options.judges, *options.humans, *keep] if options.judges else known
    judges = list(dict.fromkeys(known[fold(name)] for name in wanted if fold(name) in known))
    if len(judges) > limits.MAX_JUDGES:
        raise limits.too_many_judges(at())
    return judges


def panel_remarks(judges: Sequence[str], present: Sequence[str], votes: int, items: int) -> list[Remark]:
    judges = [name for name in judges if name in present]
    said = f"{counted(votes, 'vote')} on {counted(items, 'item')} by {counted(len(judges), 'judge')}"
    found = [Remark(f"{said}.", f"{said}: {listed(map(quoted, judges), most=10)}.")] if judges else []
    if others := [name for name in present if name not in judges]:
        said = f"Left out, since the judges are named: {counted(len(others), 'other judge')}"
        found.append(Remark(f"{said}.", f"{said} ({listed(map(quoted, others), most=6)})."))
    return found


def note_strangers(votes: Ballots, problems: Problems) -> None:
    """Warn of a judge who shares no label with the rest, as when one writes yes and no for pass and fail."""
    words = votes["label"].test(lambda key: key and number_of(key) is None)
    if not words.any():
        return
    pairs = votes.take(first_of_each(combined(votes["criterion"], votes["judge"], votes["label"])))
    used: dict[str, dict[str, set[str]]] = {}
    for criterion, judge, label in zip(
        *(pairs[part].cells() for part in ("criterion", "judge", "label")), strict=True
    ):
        used.setdefault(criterion, {}).setdefault(judge, set()).update([label] if label else [])
    for by_judge in used.values():
        for judge, labels in by_judge.items():
            others = [theirs for name, theirs in by_judge.items() if name != judge and theirs]
            if len(labels) > 1 and others and all(map(labels.isdisjoint, others)):
                shown = listed(map(quoted, sorted(labels)), most=3)
                message = f"{quoted(judge)} uses {shown}, and no other judge does, so they can never agree"
                row = pairs["judge"].test(judge.__eq__).argmax()
                problems.warn(pairs.location(row), message, "write all votes in the same labels")
                break
