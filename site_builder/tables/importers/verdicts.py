"""Gives an export's verdicts one spelling, where its graders write the same verdict as C, true, yes or 1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from site_builder.core.phrasing import listed
from site_builder.core.problems import quoted
from site_builder.tables.model import Given, Item, Remark
from site_builder.tables.options import TableOptions
from site_builder.tables.spelling import fold, label_key, number_of

# Each spelling's labels by their worth, in order of preference. C, P and I are Inspect AI's.
_SPELLINGS = (
    {1.0: "C", 0.5: "P", 0.0: "I"},
    {1.0: "pass", 0.0: "fail"},
    {1.0: "yes", 0.0: "no"},
    {1.0: "true", 0.0: "false"},
    {1.0: "1", 0.5: "0.5", 0.0: "0"},
)
_NUMBERS = len(_SPELLINGS) - 1
# The spelling and the worth of each word. Inspect counts N, for no answer, as incorrect.
_WORDS = {"n": (0, 0.0)} | {
    fold(word): (index, worth)
    for index, spelling in enumerate(_SPELLINGS[:_NUMBERS])
    for worth, word in spelling.items()
}


def verdict(label: str) -> tuple[int, float] | None:
    """Parse a verdict, such as `C`, `yes` or `1`, or return None for any other label.

    Returns the index in `_SPELLINGS` of its vocabulary (such as yes/no), and its value from 0 to 1.
    """
    number = number_of(key := label_key(label))
    return (_NUMBERS, number) if number is not None and 0 <= number <= 1 else _WORDS.get(key)


def with_one_spelling(given: Given, options: TableOptions) -> Given:
    """The export with its verdicts in one spelling, on each criterion where they are mixed.

    Only selected judges whose labels are all verdicts are changed, so a 1 on a five-point scale stays.
    """
    truth, missing = fold(options.truth or ""), {"", *map(label_key, options.missing)}
    chosen = {*map(fold, (*options.judges, *options.humans, *given.humans)), truth}
    used: dict[tuple[str, str], set[str]] = defaultdict(set)
    for vote in given.votes:
        if not options.judges or fold(vote.judge) in chosen:
            used[vote.criterion, vote.judge].add(vote.label or "")
    verdicts = {key: _verdicts(labels, missing) for key, labels in used.items()}
    truths = _verdicts({label for item in given.items for label in _truths(item, truth)}, missing)
    criteria = {criterion for criterion, _ in used}
    renamed: dict[str, dict[str, str]] = {}
    for criterion in criteria:
        voted = {k: v for (name, _), found in verdicts.items() if name == criterion for k, v in found.items()}
        renamed[criterion] = _respelled(voted, truths if len(criteria) == 1 else {}, options.labels)
    changes = sorted({pair for labels in renamed.values() for pair in labels.items()})
    if not changes:
        return given
    votes = [
        replace(vote, label=renamed[vote.criterion].get(vote.label, vote.label))
        if vote.label and verdicts.get((vote.criterion, vote.judge))
        else vote
        for vote in given.votes
    ]
    for_truth = dict(changes) if truths and len(criteria) == 1 else {}
    items = [
        replace(
            item,
            truth=for_truth.get(item.truth, item.truth),
            text={k: for_truth.get(v, v) if fold(k) == truth else v for k, v in item.text.items()},
        )
        for item in given.items
    ]
    said = listed((f"{quoted(old)} as {quoted(new)}" for old, new in changes), most=8)
    remark = Remark(f"The export spells its verdicts in several ways, so these are read as one: {said}.")
    return replace(given, votes=votes, items=items, remarks=[*given.remarks, remark])


def _truths(item: Item, name: str) -> Iterator[str]:
    """The item's truth: the field that the options name, or else the one that the export states."""
    yield from (value for key, value in item.text.items() if fold(key) == name) if name else [item.truth]


def _verdicts(labels: Iterable[str], missing: Collection[str]) -> dict[str, tuple[int, float]]:
    """Each label's `verdict`; empty unless all of them are verdicts."""
    found = {label: verdict(label) for label in labels if label_key(label) not in missing}
    return {label: each for label, each in found.items() if each} if all(found.values()) else {}


def _respelled(
    voted: dict[str, tuple[int, float]], truths: dict[str, tuple[int, float]], declared: Iterable[str]
) -> dict[str, str]:
    """The new spelling of each label that changes."""
    both = voted | truths
    if not voted or len({spelling for spelling, _ in both.values()}) < 2:
        return {}
    worths = {worth for _, worth in both.values()}
    words = {found[1]: label for label in declared if (found := verdict(label))}
    if not worths <= words.keys():
        # Only numbers keep a partial grade between the other two.
        words = _SPELLINGS[min(spelling for spelling, _ in voted.values()) if worths <= {0, 1} else _NUMBERS]
    new = {label: words.get(worth, label) for label, (_, worth) in both.items()}
    return {label: word for label, word in new.items() if label_key(label) != label_key(word)}
