"""Deciding what the team should do next. `wording.next_step` turns the result into a sentence."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.review import MAX_QUICK_REVIEW, Backlog

# With this many labels, the interval of a rate is at most ten points either way.
_FIRST_LABELS = 100
# A forecast of more than this many times the items at hand is too rough to quote, or to ask for.
_FAR_MORE = 10

Action = Literal[
    "record_votes",
    "read_flips",
    "fix_instructions",
    "fix_failed_votes",
    "sharpen_rubric",
    "review",
    "adopt_policy",
    "adopt_as_first_pass",
    "adopt_and_monitor",
    "complete_votes",
    "label_all",
    "label_sample",
    "label_other_kinds",
    "label_rare_kind",
    "label_to_beat_constant",
    "label_to_settle_choice",
    "label_to_narrow_match",
    "widen_margin",
]


@dataclass(frozen=True)
class Step:
    """One thing for the team to do.

    `items` is the number of items to label. If `action` is "widen_margin", it is the number that would settle
    the choice at the present margin, or None if no number is enough. `backlog` counts the items that wait for
    a "review" step. `commands` are the shell commands that sample the items to label.
    """

    action: Action
    items: int | None = None
    backlog: Backlog = field(default_factory=Backlog)
    commands: tuple[str, ...] = field(default=(), compare=False)


def next_steps(findings: Findings) -> tuple[Step, ...]:
    """At most two steps, in the order in which to take them. Empty if there is nothing to do."""
    if blocker := _blocker(findings):
        return (blocker,)
    label, switch, backlog = _labelling_step(findings), _policy_step(findings), findings.backlog
    label = label and _with_commands(label, findings)
    pick = findings.choice.pick if findings.choice else None
    if switch and pick and not pick.unresolved:  # Adopting it leaves nothing to rule on.
        backlog = replace(backlog, ties=0, unanswered=0)
    review = Step("review", backlog=backlog) if backlog.total else None
    if backlog.total <= MAX_QUICK_REVIEW:
        steps = [review, label or switch]
    else:
        steps = [switch, label] if switch or label else [review]
    return tuple(step for step in steps if step)


def is_far_more(forecast: int, at_hand: int) -> bool:
    return forecast > _FAR_MORE * at_hand


def _with_commands(step: Step, findings: Findings) -> Step:
    """Add to a labelling step the commands that sample its items, if enough items are unlabelled."""
    command, is_first = findings.label_command, step.action in ("label_all", "label_sample")
    if step.action == "widen_margin" or not step.items or step.items > command.unlabelled:
        return step
    # A forecast under clusters counts items from new ones, which a draw from the study need not give.
    return replace(step, commands=command.steps(step.items)) if is_first or not findings.clustered else step


def _blocker(findings: Findings) -> Step | None:
    """The step that fixes a fault which makes all other advice pointless, or None if there is no such
    fault.
    """
    if not findings.items:
        return Step("record_votes")
    if findings.regressed:
        return Step("read_flips")
    no_pick = findings.choice.no_pick if findings.choice else None
    if no_pick == "poor_judges":
        return Step(
            "fix_failed_votes" if len(findings.failing) == findings.panel_size else "fix_instructions"
        )
    if no_pick == "one_true_label":
        return Step("label_other_kinds")
    if findings.alt_tests and findings.alt_tests.people_disagree:
        return Step("sharpen_rubric")
    return None


def _policy_step(findings: Findings) -> Step | None:
    """The step to adopt the recommended policy, if it passes the margin test and is not yet in use."""
    choice = findings.choice
    if choice is None or choice.status != "shown" or (choice.pick and choice.pick.policy == findings.in_use):
        return None
    if findings.in_use.rule == "dawid-skene" and not choice.has_truth:
        return None  # The pick stands in for the majority, which this study chose not to follow.
    if findings.alt_tests and not findings.alt_tests.passed:
        return Step("adopt_as_first_pass")
    weighted = choice.pick is not None and choice.pick.policy.rule == "dawid-skene"
    among_many = choice.shortlisted < findings.panel_size and not weighted
    return Step("adopt_and_monitor" if among_many else "adopt_policy")


def _labelling_step(findings: Findings) -> Step | None:
    """The step to take where the study has too few true labels for firm advice."""
    choice, labelled = findings.choice, findings.match.n
    if choice is None or not choice.has_truth:
        if findings.alt_tests:
            return None
        few = findings.items <= _FIRST_LABELS
        return Step("label_all", findings.items) if few else Step("label_sample", _FIRST_LABELS)
    if (found := choice.recommendation) is None:
        return Step("label_rare_kind" if findings.measure == "balanced" else "label_to_beat_constant")
    if found.pick.finding == "thin":
        return Step("complete_votes")
    if found.status == "provisional":
        if found.more_items and not is_far_more(found.more_items, labelled):
            return Step("label_to_settle_choice", found.more_items)
        if findings.measure == "balanced":
            return Step("label_rare_kind")
        if labelled >= _FIRST_LABELS:
            return Step("widen_margin", found.more_items)
    return Step("label_to_narrow_match", _FIRST_LABELS - labelled) if labelled < _FIRST_LABELS else None
