"""The doubt about labels that are probably codes or words for a failed vote."""

from __future__ import annotations

import re

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.tables.spelling import is_missing_code, label_key, number_of

_FAILURE = re.compile(
    r"((api|http|json|llm|judge|grader|model|parse|parsing|server) ?)?(err|error|failed|failure)( \d+)?"
    r"|(error|exception|traceback)\b.*:.*|exception|failed to .*|(could not|unable to) parse.*"
    r"|(ratelimit|timeout|connection|value|jsondecode)error\b.*|time ?out|timed out|rate limit(ed)?"
    r"|unparse?able|unparsed|malformed|garbage|invalid( (output|response|json|format))?|no (response|reply)"
)
# Beside one of these, the word is the other side of a real question.
_OPPOSITES = {
    "error": {"no error", "noerror", "not error", "warning", "warn", "success"},
    "failed": {"passed", "succeeded", "success", "successful", "completed"},
    "failure": {"success", "no failure"},
    "invalid": {"valid"},
    "malformed": {"well formed"},
}
_MAX_RENAMES = 12
# With fewer votes on the scale, a gap in it may be chance.
_MIN_VOTES_FOR_GAP = 30
_MIN_SUSPECT_VOTES = 3
# How far, from the usual vote towards a suspect value, others may rate its items for it to be unrelated.
_MAX_PULL = 0.25


def off_scale_label(votes: Votes, wording: Wording) -> Doubt | None:
    """A doubt if some labels look like failure codes, such as -1 or `error`. None if labels are declared."""
    if wording.settings.labels:
        return None
    repeated = votes.scale.verdict_of[wording.criterion.repeats.label]
    given = np.r_[votes.verdict, repeated, votes.true_verdict]
    counts = np.bincount(given + 1, minlength=len(votes.scale.verdicts) + 1)[1:]
    if votes.scale.values:
        values = np.array(votes.scale.values)
        words = np.zeros(len(values), dtype=bool)
    else:
        keys = [label_key(verdict) for verdict in votes.scale.verdicts]
        values = np.array([number_of(key) for key in keys], dtype=float)
        words = _failure_words(votes, keys)
        if wording.settings.level is None:
            words |= _words_among_numbers(votes, values, counts) | _code_among_words(votes, values, counts)
    numbers = (counts > 0) & ~np.isnan(values)
    off = words | _below(votes, values, numbers, counts) | _above(votes, values, numbers, counts)
    if not off.any():
        return None
    labels = [
        votes.scale.verdicts[code] for code in sorted(np.flatnonzero(off), key=lambda code: -counts[code])
    ]
    one, cells = len(labels) == 1, counted(int(counts[off].sum()), "time")
    finding = (
        f"The label{'' if one else 's'} {wording.labels(labels)}, given {cells}, "
        f"{'lies' if one else 'lie'} apart from the scale and may stand for a failed vote"
    )
    renames = [(label, "") for label in labels] if len(labels) <= _MAX_RENAMES else [("FROM", "")]
    remedy = f"count such votes as failed with {wording.mapping(renames)}"
    if len(labels) > 1 or not (_FAILURE.fullmatch(_plain(labels[0])) or numbers[off].all()):
        remedy += " (where a real label is meant, give it in place of the blank)"
    return wording.doubt("off_scale_label", finding, remedy)


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", label.casefold()).strip("[]<>()!. ")


def _failure_words(votes: Votes, keys: list[str]) -> Mask:
    """A mask of the labels that mean a failed vote, unless the truth uses them or they seem real verdicts."""
    words = [_plain(key) for key in keys]
    found = np.array(
        [bool(_FAILURE.fullmatch(word)) and _OPPOSITES.get(word, set()).isdisjoint(words) for word in words],
        bool,
    )
    found[votes.true_verdict[votes.truth != NONE]] = False
    if len(words) == 2 and _all_judges_gave(votes, found):
        found[:] = False
    return found


def _all_judges_gave(votes: Votes, labels: Mask) -> bool:
    return len(np.unique(votes.judge[_marked(labels, votes.verdict)])) == len(votes.judges)


def _words_among_numbers(votes: Votes, values: Floats, counts: Codes) -> Mask:
    """A mask of the rare words on a numeric scale that come from judges who also give numbers."""
    words, stray = np.isnan(values) & (counts > 0), np.zeros(len(values), dtype=bool)
    if np.count_nonzero(~np.isnan(values)) < 3:
        return stray
    numeric = np.isin(votes.judge, np.unique(votes.judge[_marked(~words, votes.verdict)]))
    given = votes.verdict[numeric & _marked(words, votes.verdict)]
    if 4 * len(given) < numeric.sum():
        stray[given] = True
        stray[votes.true_verdict[votes.truth != NONE]] = False
    return stray


def _code_among_words(votes: Votes, values: Floats, counts: Codes) -> Mask:
    """A mask of a code such as -1 or 99 that is the only number among words, and is not in the truth."""
    found: Mask = ~np.isnan(values) & (counts > 0)
    numbers = values[found].tolist()
    is_code = len(numbers) == 1 and (numbers[0] == -1 or is_missing_code(numbers[0]))
    found[votes.true_verdict[votes.truth != NONE]] = False
    return found & (is_code and np.count_nonzero(counts) > 2)


def _below(votes: Votes, values: Floats, numbers: Mask, counts: Codes) -> Mask:
    """A mask of the negative labels that seem to be failure codes and not the low end of the scale."""
    low, none = numbers & (values < 0), np.zeros(len(values), dtype=bool)
    negative, rest = values[low], values[numbers & ~low]
    if not len(negative) or len(rest) < 2 or 2 * counts[low].sum() > counts[numbers].sum():
        return none
    if len(negative) <= 3 and all(is_missing_code(v) or v < -3 * rest.max() for v in negative.tolist()):
        return low
    if negative.min() != -1:
        return none
    if len(negative) == 1 and rest.min() > 0 and rest.max() > 2:
        return low
    # From here on, -1 could be the low end of a scale around 0.
    if counts[low].sum() < _MIN_SUSPECT_VOTES or not _is_unrelated(votes, values, low):
        return none
    if rest.max() <= 1:
        # Only a truth that is never negative tells against a scale from -1 to 1.
        truth = votes.true_verdict[votes.truth != NONE]
        is_score = len(negative) == 1 and len(rest) > 5
        return low if is_score or (len(truth) >= _MIN_VOTES_FOR_GAP and not low[truth].any()) else none
    # A mean of several tries with a -1 among them can land anywhere below the other judges' scale.
    under_one: Mask = numbers & (values < 1)
    return under_one if len(negative) > 1 and not _all_judges_gave(votes, under_one) else low


def _above(votes: Votes, values: Floats, numbers: Mask, counts: Codes) -> Mask:
    """A mask of the labels that lie far above the rest of the scale, and seem to be failure codes."""
    codes = np.flatnonzero(numbers & (values >= 0))
    codes = codes[np.argsort(values[codes])]
    ordered, below = values[codes], np.cumsum(counts[codes])
    top, following = ordered[1:-1], ordered[2:]
    gaps = (following - top >= np.maximum(top - ordered[:1], 3)) & (following >= 1.75 * top)
    for last in (np.flatnonzero(gaps & (2 * below[1:-1] > counts[codes].sum())) + 1).tolist():
        high: Mask = numbers & (values > ordered[last])
        if all(is_missing_code(value) for value in values[high].tolist()) or (
            below[last] >= _MIN_VOTES_FOR_GAP and _is_unrelated(votes, values, high)
        ):
            return high
    return np.zeros(len(values), dtype=bool)


def _is_unrelated(votes: Votes, values: Floats, suspect: Mask) -> bool:
    """Whether the items that got a `suspect` value got roughly average ratings from the other raters.

    If so, the value is probably a failure code: other raters would tend to share a real extreme rating.
    """
    size = len(votes.items)
    item, verdict = np.r_[votes.item, np.arange(size)], np.r_[votes.verdict, votes.true_verdict]
    usable = _marked(~np.isnan(values), verdict)
    item, value, marked = item[usable], values[verdict[usable]], suspect[verdict[usable]]
    others = np.bincount(item, minlength=size)[item[marked]] - 1
    if not others.any() or marked.all():
        return False
    beside = (np.bincount(item, value, size)[item[marked]] - value[marked]).sum() / others.sum()
    usual = value[~marked].mean()
    return bool((beside - usual) / (value[marked].mean() - usual) < _MAX_PULL)


def _marked(labels: Mask, verdicts: Codes) -> Mask:
    """Whether each of `verdicts` is among `labels`. NONE is not."""
    marked: Mask = np.append(labels, False)[verdicts]
    return marked
