"""Finds the scorers: judges who give numbers, such as probabilities, where the truth has two labels.

Scores are not added to the scale of labels. The study turns them into labels with a threshold.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Problems, quoted
from site_builder.tables.column import Column, Mask
from site_builder.tables.model import Remark
from site_builder.tables.options import TableOptions
from site_builder.tables.profiles import Profile
from site_builder.tables.raw import RawVotes
from site_builder.tables.spelling import fold, label_key, number_of
from site_builder.tables.validate.labels import LabelValidator, by_criterion

# Against a truth of 0 and 1, fewer other numbers than this are more likely typing errors than scores.
_MIN_OTHER_NUMBERS = 3


@dataclass(frozen=True, eq=False)
class Scorers:
    """The `rows` that hold numeric scores and, by criterion, the keys of the two labels being predicted."""

    rows: Mask
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)


def find_scorers(raw: RawVotes, truth: Mask, options: TableOptions) -> Scorers:
    """The scorers among the votes. `truth` marks the rows that are true labels."""
    found = Scorers(np.zeros(len(raw), dtype=bool))
    if not (truth.any() or options.threshold):
        return found
    if not any(number_of(label_key(text)) is not None for text in raw["label"].values):
        return found
    named = set(map(fold, options.threshold))
    for criterion, within in by_criterion(raw):
        classes = _two_labels(raw["label"], within, truth, options)
        if not classes or not (named or _may_have_scorers(classes, options)):
            continue
        inferred = _may_have_scorers(classes, options) and (within & truth).any()
        for judge in raw["judge"].take(within & ~truth).in_use():
            rows = within & ~truth & raw["judge"].test(judge.__eq__)
            given = Profile.of(raw["label"].take(rows), options.missing)
            if given.numbers and (
                fold(judge) in named or (inferred and _are_scores(given, classes, options))
            ):
                found.rows[rows] = True
                found.classes[criterion] = classes
    return found


def score_keys(
    raw: RawVotes, rows: Mask, options: TableOptions, problems: Problems, remarks: list[Remark]
) -> tuple[Column, Mask]:
    """The label key of each score in `rows`, and a mask of the votes to keep. A non-number is a failed
    vote.
    """
    as_numbers = options.model_copy(update={"labels": (), "level": "interval", "invalid": "failed"})
    scores = raw.with_columns(label=raw["label"].blanked(~rows))
    keys, kept = LabelValidator(scores, np.zeros(len(raw), bool), as_numbers, problems, remarks).validate()
    # A column also lists values that no cell has any longer, and those need not be numbers.
    return keys.map(lambda key: "" if number_of(key) is None else key), kept


def describe_scorers(raw: RawVotes, scorers: Scorers) -> list[Remark]:
    names = raw["judge"].take(scorers.rows).in_use()
    said = "The numbers of {} are read as scores against two labels."
    return [
        Remark(said.format(counted(len(names), "judge")), said.format(listed(map(quoted, names), most=6)))
    ]


def _two_labels(labels: Column, within: Mask, truth: Mask, options: TableOptions) -> tuple[str, ...]:
    """The keys of the two labels that numeric scores predict, or () if there are not exactly two.

    They come from the truth or, if it has fewer than two, from the declared labels or the non-numeric votes.
    """
    declared = list(map(label_key, options.labels))
    keys = list(Profile.of(labels.take(within & truth), options.missing).counts)
    keys = [key for key in keys if key in declared or not declared]
    if len(keys) < 2:
        used = Profile.of(labels.take(within), options.missing).counts
        keys = declared or list({*keys, *(key for key in used if number_of(key) is None)})
    return tuple(sorted(keys)) if len(keys) == 2 else ()


def _may_have_scorers(classes: Collection[str], options: TableOptions) -> bool:
    """Whether numeric votes may be read as scores, given the two labels `classes` and no `threshold`.

    Two numeric labels may be part of a longer rating scale, so they count only if the options confirm a
    two-label task.
    """
    if any(number_of(key) is None for key in classes):
        return not any(number_of(label_key(label)) is not None for label in options.labels)
    binary = len(options.labels) == 2 or (set(classes) == {"0", "1"} and not options.labels)
    return binary and options.level in (None, "nominal") and label_key(options.positive or "") in classes


def _are_scores(given: Profile, classes: Collection[str], options: TableOptions) -> bool:
    others = [
        count for key, count in given.counts.items() if key not in classes and number_of(key) is not None
    ]
    return 2 * sum(others) > given.size or (len(others) >= _MIN_OTHER_NUMBERS and options.invalid == "error")


def scores_against(truth: Profile, votes: Profile, options: TableOptions) -> bool:
    """Whether `votes` may be numeric scores that predict this two-label `truth`, despite sharing no label."""
    classes = truth.counts.keys()
    has_numbers = any(number_of(key) is not None for key in votes.counts)
    return has_numbers and len(classes) == 2 and _may_have_scorers(classes, options)
