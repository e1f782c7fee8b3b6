"""The advice as sentences. What is advised is decided in `choice` and `next_step`."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import counted, figure, listed, number, percent, percent_interval
from site_builder.core.values import Bands, Estimate
from site_builder.studies.ensembles.advice.choice import Choice, Recommendation
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.next_step import Action, Step, is_far_more
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy
from site_builder.studies.ensembles.figures.alt_test import LOW_ALPHA, AltTests
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.measure import MeasureName
from site_builder.studies.ensembles.review import MAX_QUICK_REVIEW, Backlog

# If this share of the items is unresolved, say so, since the match counts those items as wrong.
_MANY_OPEN = 0.05

# The steps that are always the only step, each completing "The next step is to".
_SOLE_STEPS: dict[Action, str] = {
    "record_votes": "record some votes, with “judgeboard run”",
    "read_flips": "read the items that flipped since the first date, and find the cause",
    "fix_instructions": "read the misses and mend the instructions",
    "fix_failed_votes": "find out why so many votes fail",
    "label_other_kinds": "label some items whose true label is another",
    "sharpen_rubric": "sharpen the rubric until the people agree with each other",
}
# The steps that complete "The cheapest next step is to", and that have no number in them.
_STEP_PHRASES: dict[Action, str] = {
    "adopt_policy": "adopt the recommended policy",
    "adopt_as_first_pass": "adopt the recommended policy as a first pass, with people deciding what matters",
    "adopt_and_monitor": (
        "adopt the recommended policy and, as it was picked among many, to watch it on new items"
    ),
    "complete_votes": "ask that judge about the items that it has not seen",
    "label_rare_kind": "find and label more items whose true label is a rare one",
    "label_to_beat_constant": "label more items",
    "label_all": "give each item a true label",
}
MEASURES: dict[MeasureName, str] = {
    "match": "a match",
    "balanced": "a balanced accuracy",
    "closeness": "a closeness",
}


def opening(findings: Findings, steps: Sequence[Step], bands: Bands) -> tuple[str, ...]:
    """The verdict's sentences, at most four.

    The first says whether the panel can be trusted, and the last gives the next step. Between them come the
    first two that apply of: the recommended policy, the pass rate, the alt-test, and an alternative policy.
    """
    if not findings.items:
        return ("No judge has voted yet.", next_step(steps))
    choice = findings.choice if findings.panel_size > 1 else None
    middle = [
        recommendation(choice, findings.in_use, findings.ruled) if choice else None,
        pass_rate(findings.pass_rates) if findings.pass_rates else None,
        replacement(findings.alt_tests) if findings.alt_tests else None,
        alternative(choice)
        if choice and (choice.has_truth or findings.in_use.rule != "dawid-skene")
        else None,
    ]
    trust = _of_score(findings) or _of_agreement(findings, bands)
    return (trust, *[said for said in middle if said][:2], next_step(steps, clustered=findings.clustered))


def next_step(steps: Sequence[Step], *, clustered: bool = False) -> str:
    """The sentence that states the next `steps`. With `clustered`, more items must be in new clusters."""
    if not steps:
        return "Nothing waits for a person; check again when the judges or the items change."
    if steps[0].action in _SOLE_STEPS:
        return f"The next step is to {task(steps[0])}."
    phrases = (task(step, clustered=clustered) for step in steps)
    return f"The cheapest next step is to {', and after that to '.join(phrases)}{_how(steps[-1])}."


def _how(step: Step) -> str:
    commands = (f"“{command}”" for command in step.commands)
    return ": run " + " with the same file and options, then ".join(commands) if step.commands else ""


def task(step: Step, *, clustered: bool = False) -> str:
    """Describe a step as an imperative phrase, such as "give 50 items, picked at random, a true label"."""
    more = counted(step.items or 0, "more item") + " from new clusters" * clustered
    match step.action:
        case "review":
            return _review_phrase(step.backlog)
        case "label_sample":
            return f"give {step.items} items, picked at random, a true label"
        case "label_to_settle_choice":
            return f"label about {more}, which should settle the choice"
        case "label_to_narrow_match":
            return f"label {more}, to know the score within 10 points"
        case "widen_margin" if step.items:
            return "ask whether a wider margin would do, since settling this one would take far more items"
        case "widen_margin":
            return "ask whether a wider margin would do, since no number of such items would settle this one"
        case _:
            return (_SOLE_STEPS | _STEP_PHRASES)[step.action]


def _review_phrase(backlog: Backlog) -> str:
    suspects = counted(backlog.suspects, "suspect label")
    parts = [f"settle {backlog.differences_words}"] if backlog.differences else []
    parts += [f"rule on {backlog.escalated_words}"] if backlog.escalated else []
    if backlog.suspects:
        quick = backlog.suspects <= MAX_QUICK_REVIEW
        parts.append(f"recheck {suspects}" if quick else f"sample the {suspects}")
    return listed(parts)


def _of_score(findings: Findings) -> str | None:
    """The opening sentence that compares the score with the baseline. None if there is no truth."""
    score, baseline, subject = findings.score, findings.baseline, subject_of(findings)
    if baseline is None or baseline.score.value is None or score.value is None:
        return None
    items = counted(score.n, "item")
    if findings.measure == "match":
        does = f"matches the truth on {score.hits:,} of {items}, or {share_within(score)}"
        beside = _other_match(findings) or _left_open(findings)
    else:
        does = f"has {MEASURES[findings.measure]} of {share_within(score)} against the truth on {items}"
        beside = _left_open(findings) or _lowest_recall(findings)
    does += f", with {counted(findings.ruled, 'ruling')} by people" if findings.ruled else ""
    constant = f"always answering “{baseline.label}” ({percent(baseline.score.value)}){beside}"
    if findings.beats_baseline:
        return f"The {subject} {does}, clearly better than {constant}."
    no_pick = findings.choice.no_pick if findings.choice else None
    if no_pick == "one_true_label":
        return f"The {subject} {does}, but every labelled item is “{baseline.label}”, so that says little."
    if findings.trust == "poor":
        than = "no better than" if score.value <= baseline.score.value else "hardly better than"
        return f"The {subject} cannot be trusted on its own: it {does}, {than} {constant}."
    return f"The {subject} {does}, which is not shown to beat {constant}."


def _lowest_recall(findings: Findings) -> str:
    """A clause for the true label that is found least often, which a balanced accuracy can hide."""
    if findings.measure != "balanced":
        return ""
    label, recall = min(findings.recall.items(), key=lambda entry: (entry[1].value or 0, entry[1].n))
    return f"; it finds {recall.hits:,} of the {counted(recall.n, 'item')} whose truth is “{label}”"


def _other_match(findings: Findings) -> str:
    """A clause with the second match rate, if counting and ignoring failure modes give different rates."""
    if findings.verdict_match == findings.match:
        return ""
    if findings.truth_has_modes:
        return f"; on verdicts alone it matches {share(findings.verdict_match)}"
    return f"; where failure modes split its votes too, it matches {share(findings.match)}"


def _left_open(findings: Findings) -> str:
    """A clause for the share of unresolved items, where it is large."""
    rest = findings.match_when_decided
    undecided = 1 - rest.n / findings.match.n
    if undecided < _MANY_OPEN or rest.value is None:
        return ""
    if findings.measure != "match":
        return f"; it leaves {percent(undecided)} undecided, and those score 0"
    return f"; it leaves {percent(undecided)} undecided, and is right on {share(rest)} of the rest"


def _of_agreement(findings: Findings, bands: Bands) -> str:
    """The first sentence where there is no truth: the panel's agreement, and any judges that often fail."""
    found, failing = findings.agreement, _failed_votes(findings) + _guessing(findings)
    if found.value is None:
        return f"Without true labels it is unknown how often the {subject_of(findings)} is right{failing}."
    name = "Krippendorff's alpha" if findings.graded else "Fleiss' kappa"
    coefficient = f"{name} {figure(found.value, 2, bands.edges)}"
    if found.low is not None and found.high is not None and len(bands.spanned(found.low, found.high)) > 1:
        coefficient += ", indicative"
    agreement = f"The judges' agreement is {bands.of(found.value).name} ({coefficient})"
    return f"{agreement}, but without true labels it is unknown how often they are right{failing}."


def _failed_votes(findings: Findings) -> str:
    if not findings.failing:
        return ""
    (first, worst), *others = findings.failing
    rest = [f"{judge.name} on {percent(failed)}" for judge, failed in others[:2]]
    rest += [f"{counted(len(others) - 2, 'more judge')} on many"] * (len(others) > 2)
    return (
        "; "
        + listed([f"{first.name} gives no usable vote on {percent(worst)} of its items", *rest])
        + _undecided(findings)
    )


def _guessing(findings: Findings) -> str:
    """A clause naming the judges who agree with the others no more than guessing would, or ""."""
    if not (judges := findings.guessing):
        return ""
    names, verb = listed((judge.name for judge in judges), most=3), "agrees" if len(judges) == 1 else "agree"
    return f"; {names} {verb} with the others no more than guessing would"


def _undecided(findings: Findings) -> str:
    undecided = findings.backlog.unanswered / findings.items
    return (
        f", which leaves {percent(undecided)} undecided"
        if undecided >= _MANY_OPEN and findings.panel_size > 1
        else ""
    )


def subject_of(findings: Findings) -> str:
    if findings.panel_size == 1:
        return f"judge {findings.in_use.judges[0].name}"
    if len(findings.in_use.judges) < findings.panel_size:
        return "policy in use"
    subjects = {"median": "panel's median", "dawid-skene": "panel's Dawid-Skene consensus"}
    return subjects.get(findings.in_use.rule, "panel")


def share(estimate: Estimate) -> str:
    """Format a rate as a percentage, with one decimal if it is based on more than 100 items."""
    return percent(estimate.value, _decimals(estimate))


def share_within(estimate: Estimate) -> str:
    """A rate as a percentage, followed by its interval."""
    return f"{share(estimate)} ({percent_interval(estimate, _decimals(estimate))})"


def _decimals(estimate: Estimate) -> int:
    return 1 if estimate.n > 100 else 0


def points(margin: float) -> str:
    """A margin in percentage points, such as "5 points"."""
    amount = number(100 * margin)
    return f"{amount} point{'' if amount == '1' else 's'}"


def forecast(more: int, at_hand: int, noun: str = "item") -> str:
    """A forecast such as "about 90 more items", or "far more items" if over ten times `at_hand`."""
    return f"far more {noun}s" if is_far_more(more, at_hand) else f"about {counted(more, f'more {noun}')}"


def recommendation(choice: Choice, in_use: Policy, ruled: int = 0) -> str:
    """The sentence that names the recommended policy and says how sure that is, or says why there is none.

    `ruled` is the number of people's rulings. The headline score includes them, but the scores here do not.
    """
    if (found := choice.recommendation) is None:
        return _no_pick(choice)
    if in_use.rule == "dawid-skene" and (said := of_unproven_fit(choice, found)):
        return said
    pick, margin = found.pick.replayed, points(choice.margin)
    does = _performance(choice, pick, shown_ahead=found.leads_panel, ruled=ruled)
    if found.status == "provisional":
        return _provisional(choice, found, in_use, does)
    if found.status == "whole_panel":
        stay = keep_panel(pick.policy, in_use)
        if all(
            each.finding == "thin"
            for each in choice.tested
            if not (each.like_panel or each is choice.weighted)
        ):
            return f"{stay}: its judges share too few items for a cheaper policy to be tested."
        return f"{stay}: no cheaper policy is shown to come within {margin} of it."
    if found.pick.like_panel:
        return saving(choice, pick)
    verb = "Keep" if in_use == pick.policy else "Use"
    rivals = [] if found.leads_panel else ["the panel"]
    if choice.references:
        judges = "any other judge" if pick.policy.rule == "single" else "any one judge"
        everyone = choice.references == len(choice.panel.replayed.policy.members)
        rivals.append(judges if everyone else f"{judges} that saw enough items")
    shown = f"at most {margin} worse than {' or '.join(rivals)}" if rivals else "better"
    return f"{verb} {pick.policy.name}, which {does}, and is shown to be {shown}."


def of_unproven_fit(choice: Choice, found: Recommendation) -> str | None:
    """A caution for a study that uses Dawid-Skene without evidence that it beats the majority, or None."""
    if not choice.has_truth:
        return "Dawid-Skene decides the items, but only true labels can show that it beats the majority."
    if found.pick.like_panel and choice.weighted and choice.weighted.finding == "unproven":
        majority = f"which {_scores(choice, choice.panel.replayed)}"
        return f"Dawid-Skene is not shown to beat the panel's majority, {majority}, so prefer the majority."
    return None


def _no_pick(choice: Choice) -> str:
    none = "No judge or policy is recommended"
    if choice.no_pick == "poor_judges":
        return f"{none}: the judges are poor, and none is shown to beat always giving one answer."
    if choice.no_pick == "one_true_label":
        return f"{none}: on these items nothing can beat always giving one answer."
    items = counted(choice.panel.replayed.score.n, "labelled item")
    few = "too few have a rare true label" if choice.measure == "balanced" else "that is too few"
    return f"{none} yet: with {items}, {few} to show that any beats always giving one answer."


def _provisional(choice: Choice, found: Recommendation, in_use: Policy, does: str) -> str:
    pick, whole = found.pick.replayed, choice.panel.replayed
    compared = counted(pick.score.n, "labelled item" if 0 < pick.match.n < pick.items else "item")
    named = f"The provisional pick is {pick.policy.name}"
    if found.pick.finding == "thin":
        seen = f"{pick.score.n:,} of the {counted(whole.score.n, 'labelled item')}"
        return f"{named}, which does best where it was asked, but it saw only {seen}."
    if found.pick is choice.panel and (hardest := found.pick.hardest):
        stay = f"{keep_panel(pick.policy, in_use)} for now: nothing cheaper comes close"
        within = f"within {points(choice.margin)} of {hardest.reference.name}"
        return f"{stay}, but {compared} cannot show that it is {within}."
    return f"{named}, which {does}, but {compared} cannot settle the choice."


def keep_panel(panel: Policy, in_use: Policy) -> str:
    """The phrase that advises using the whole panel, or keeping a cascade that has all of its judges."""
    if in_use.rule == "dawid-skene":
        return "Go back to the whole panel's majority"
    if len(in_use.members) < len(panel.members):
        return "Go back to the whole panel"
    return f"Keep {in_use.name}" if in_use.then else "Keep the whole panel"


def saving(choice: Choice, cascade: ReplayedPolicy) -> str:
    """The sentence for a cascade of the whole panel, which gives the same verdicts for less."""
    third = cascade.policy.members[-1].name
    less = f"{percent(1 - choice.share(cascade))} {'less' if choice.in_dollars else 'fewer calls'}"
    return f"Asking {third} only when the other two disagree always gives the same verdicts, for {less}."


def alternative(choice: Choice) -> str | None:
    """A sentence on one other policy worth considering, or None if there is none."""
    if (found := choice.recommendation) is None:
        return None
    if found.status == "provisional":
        return saving(choice, found.saving.replayed) if found.saving and not found.pick.like_panel else None
    if found.better and found.better is not choice.panel:
        best = found.better.replayed
        return f"For more accuracy, {best.policy.name} {_scores(choice, best)} for {price_of(choice, best)}."
    if found.contender:
        contender = found.contender.replayed
        # Where the panel is behind the pick, doing as well as the panel would say nothing.
        does = (
            f"{contender.policy.name}, which {_performance(choice, contender, shown_ahead=found.leads_panel)}"
        )
        return f"Cheaper, but not yet shown to be within the margin, is {does}."
    if not choice.in_dollars and not found.pick.like_panel and (rivals := choice.close_rivals):
        names = listed((f"{each.policy.name} ({share(each.score)})" for each in rivals), most=2)
        return (
            f"Real prices could change that, since {names} {'comes' if len(rivals) == 1 else 'come'} close."
        )
    return None


def _performance(
    choice: Choice, replayed: ReplayedPolicy, *, shown_ahead: bool = False, ruled: int = 0
) -> str:
    """A clause that gives a policy's score and price relative to the whole panel.

    The best of many equally good policies can beat the panel by luck, so a higher score is quoted only if the
    difference is significant (`shown_ahead`).
    """
    whole, price = choice.panel.replayed, price_of(choice, replayed)
    if not choice.has_truth and choice.measure == "closeness":
        return f"has a closeness of {share(replayed.score)} to the whole panel's decisions, for {price}"
    if not choice.has_truth:
        return f"decides {share(replayed.score)} of the items as the whole panel does, for {price}"
    before = " before rulings" if ruled else ""
    if replayed.policy.rule == "dawid-skene":
        return f"{_scores(choice, replayed)} against their majority's {share(whole.score)}{before}"
    if not shown_ahead and round((replayed.score.value or 0) - (whole.score.value or 0), 12) >= 0:
        return f"does as well here as the whole panel{before}, for {price}"
    return f"{_scores(choice, replayed)} against the whole panel's {share(whole.score)}{before}, for {price}"


def _scores(choice: Choice, replayed: ReplayedPolicy) -> str:
    return f"{'matches' if choice.measure == 'match' else 'scores'} {share(replayed.score)}"


def price_of(choice: Choice, replayed: ReplayedPolicy, whose: str = "the") -> str:
    return f"{percent(choice.share(replayed))} of {whose} {'spend' if choice.in_dollars else 'calls'}"


def pass_rate(rates: PassRates) -> str | None:
    """The sentence on the most precise corrected pass rate, or None if no judge has one."""
    if (rate := rates.most_precise) is None:
        return None
    return (
        f"Corrected for the mistakes of {rate.judge.name}, the true share of “{rates.positive}” is "
        f"{share_within(rate.corrected)}, where its raw votes say {share(rate.raw)}."
    )


def replacement(tests: AltTests) -> str:
    """The sentence on which models pass the alternative annotator test."""
    alpha = f"alpha {figure(tests.alpha.value, 2, [LOW_ALPHA])}"
    if tests.people_disagree:
        agreement = f"hardly agree with each other ({alpha})"
    elif tests.ordered and tests.alpha.value is not None:
        agreement = f"agree with each other at {alpha}"
    else:
        agreement = f"agree with each other {share(tests.agreement)} of the time"
    people = f"these {len(tests.people):,} people"
    if not tests.passed:
        return f"No model is shown fit to replace one of {people}, who {agreement}."
    models = listed((judge.name for judge in tests.passed), most=3)
    passes = (
        f"{models} {'passes' if len(tests.passed) == 1 else 'pass'} the test for replacing one of {people}"
    )
    link = "but that says little, since the people" if tests.people_disagree else "who"
    return f"{passes}, {link} {agreement}."
