"""Deciding what the team should do next. `wording.next_step` turns the result into a sentence."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.figures.alt_test import LOW_ALPHA
from site_builder.studies.ensembles.review import Backlog

# The most items that a person can review in one sitting. A longer review is not a cheap step.
MAX_QUICK_REVIEW = 50
# With this many labels, the interval of a rate is at most ten points either way.
_FIRST_LABELS = 100
# A team is not asked for more new labels than this, or than it already has if that is more.
_MAX_NEW_LABELS = 5000

Action = Literal[
    "record_votes",
    "fix_instructions",
    "fix_scoring_instructions",
    "sharpen_rubric",
    "review",
    "adopt_policy",
    "adopt_as_first_pass",
    "adopt_and_monitor",
    "try_costlier_policy",
    "score_sample",
    "label_all",
    "label_sample",
    "label_to_settle_choice",
    "label_to_narrow_match",
    "widen_margin",
]


@dataclass(frozen=True)
class Step:
    """One thing for the team to do.

    `items` is the number of items to label. For `widen_margin` it is the number that the present margin
    would need, or None if no number is enough. `backlog` is the work of a `review`.
    """

    action: Action
    items: int | None = None
    backlog: Backlog = field(default_factory=Backlog)


def next_steps(findings: Findings) -> tuple[Step, ...]:
    """At most two steps, in the order in which to take them. Empty if there is nothing to do."""
    if blocker := _blocker(findings):
        return (blocker,)
    review = Step("review", backlog=findings.backlog) if findings.backlog.total else None
    label, switch = _labelling_step(findings), _policy_step(findings)
    if findings.backlog.total <= MAX_QUICK_REVIEW:
        steps = [review, label or switch]
    else:
        steps = [switch, label] if switch or label else [review]
    return tuple(step for step in steps if step)


def fails_baseline(findings: Findings, match: Estimate) -> bool:
    """Whether `match` is no better than always giving the most common true label.

    On few items, the whole interval must be at or below the baseline. On many, the estimate is enough.
    """
    baseline = (findings.baseline.share.value or 0) if findings.baseline else 1
    seen = match.value if match.n >= _FIRST_LABELS else match.high
    return seen is not None and seen <= baseline < 1


def _blocker(findings: Findings) -> Step | None:
    """The step for a fault that makes more labels or a cheaper policy pointless until it is fixed."""
    if not findings.items:
        return Step("record_votes")
    tested = findings.choice.tested if findings.choice else ()
    matches = [findings.headline, *(each.replayed.match for each in tested if each.finding != "thin")]
    if all(fails_baseline(findings, match) for match in matches):
        return Step("fix_instructions")
    if findings.best_scorer and (findings.best_scorer[1].value or 0) < LOW_ALPHA:
        return Step("fix_scoring_instructions")
    if findings.alt_tests and findings.alt_tests.people_disagree:
        return Step("sharpen_rubric")
    return None


def _policy_step(findings: Findings) -> Step | None:
    """The step to take where a policy other than the one in use is shown to be within the margin."""
    choice = findings.choice
    if choice is None or choice.status != "shown" or choice.pick.policy == findings.in_use:
        return None
    if fails_baseline(findings, choice.pick.match):
        return Step("try_costlier_policy")
    if findings.alt_tests and not findings.alt_tests.passed:
        return Step("adopt_as_first_pass")
    return Step("adopt_and_monitor" if choice.shortlisted < findings.panel_size else "adopt_policy")


def _labelling_step(findings: Findings) -> Step | None:
    """The step to take where the study has too few true labels for firm advice."""
    choice, labelled = findings.choice, findings.match.n
    if choice is None:
        return None if labelled or findings.alt_tests else Step("score_sample")
    if not choice.has_truth:
        if findings.alt_tests:
            return None
        few = findings.items <= _FIRST_LABELS
        return Step("label_all", findings.items) if few else Step("label_sample", _FIRST_LABELS)
    if choice.status == "provisional":
        more = choice.more_items
        feasible = more and more <= max(_MAX_NEW_LABELS, labelled)
        return Step("label_to_settle_choice" if feasible else "widen_margin", more)
    return Step("label_to_narrow_match", _FIRST_LABELS - labelled) if labelled < _FIRST_LABELS else None
