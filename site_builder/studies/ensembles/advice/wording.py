"""The advice as sentences. What is advised is decided in `choice` and `next_step`."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import counted, figure, interval, listed, number, percent, percent_interval
from site_builder.core.values import Bands, Estimate
from site_builder.studies.ensembles.advice.choice import Choice
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.next_step import MAX_QUICK_REVIEW, Action, Step, fails_baseline
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy
from site_builder.studies.ensembles.figures.alt_test import LOW_ALPHA, AltTests
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.review import Backlog

# If this share of the items is unresolved, say so, since the match counts those items as wrong.
_MANY_OPEN = 0.05

# The steps that are always the only step, each as a whole sentence.
_STEP_SENTENCES: dict[Action, str] = {
    "record_votes": "The next step is to record some votes, with “judgeboard run”.",
    "fix_instructions": (
        "No policy does better, so the next step is to read the misses and mend the instructions."
    ),
    "fix_scoring_instructions": "The next step is to read the widest misses and mend the instructions.",
    "sharpen_rubric": "The next step is to sharpen the rubric until the people agree with each other.",
}
# The steps that complete "The cheapest next step is to", and that have no number in them.
_STEP_PHRASES: dict[Action, str] = {
    "adopt_policy": "adopt the recommended policy",
    "adopt_as_first_pass": "adopt the recommended policy as a first pass, with people deciding what matters",
    "adopt_and_monitor": (
        "adopt the recommended policy and, as it was picked among many, to watch it on new items"
    ),
    "try_costlier_policy": (
        "try a dearer policy, since the recommended one does no better than always giving one answer"
    ),
    "score_sample": "have a person score some of the items",
    "label_all": "give each item a true label",
}


def opening(findings: Findings, steps: Sequence[Step], bands: Bands) -> tuple[str, ...]:
    """The page's first sentences, at most four.

    The first says whether the panel can be trusted, and the last gives the next step. Between them come the
    first two that apply of: the recommended policy, the pass rate, the alt-test, and an alternative policy.
    """
    if not findings.items:
        return ("No judge has voted yet.", next_step(steps))
    choice = findings.choice if findings.panel_size > 1 else None
    middle = [
        recommendation(choice, findings.in_use) if choice else None,
        pass_rate(findings.pass_rates) if findings.pass_rates else None,
        replacement(findings.alt_tests) if findings.alt_tests else None,
        alternative(choice) if choice else None,
    ]
    trust = (
        _of_scores(findings, findings.alpha)
        if findings.choice is None
        else _of_match(findings) or _of_agreement(findings, findings.fleiss, bands)
    )
    return (trust, *[said for said in middle if said][:2], next_step(steps))


def next_step(steps: Sequence[Step]) -> str:
    """The sentence for the result of `next_step.next_steps`."""
    if not steps:
        return "Nothing waits for a person; check again when the judges or the items change."
    if steps[0].action in _STEP_SENTENCES:
        return _STEP_SENTENCES[steps[0].action]
    return f"The cheapest next step is to {', and after that to '.join(map(_step_phrase, steps))}."


def _step_phrase(step: Step) -> str:
    more = counted(step.items or 0, "more item")
    match step.action:
        case "review":
            return _review_phrase(step.backlog)
        case "label_sample":
            return f"give {step.items} items, picked at random, a true label"
        case "label_to_settle_choice":
            return f"label about {more}, which should settle the choice"
        case "label_to_narrow_match":
            return f"label {more}, to know the match within 10 points"
        case "widen_margin" if step.items:
            return f"ask whether a wider margin would do, since settling this one would take about {more}"
        case "widen_margin":
            return "ask whether a wider margin would do, since no number of such items would settle this one"
        case _:
            return _STEP_PHRASES[step.action]


def _review_phrase(backlog: Backlog) -> str:
    suspects = counted(backlog.suspects, "suspect label")
    parts = [f"rule on {backlog.escalated_words}"] if backlog.escalated else []
    if backlog.suspects:
        quick = backlog.suspects <= MAX_QUICK_REVIEW
        parts.append(f"recheck {suspects}" if quick else f"sample the {suspects}")
    return listed(parts)


def _of_match(findings: Findings) -> str | None:
    """The first sentence where there is a truth: the match beside the baseline. Otherwise None."""
    match, baseline, subject = findings.headline, findings.baseline, _subject(findings)
    if baseline is None:
        return None
    right = f"{match.hits:,} of {counted(match.n, 'item')}, or {share_within(match)}"
    helped = f", with {counted(findings.ruled, 'ruling')} by people" if findings.ruled else ""
    does = f"matches the truth on {right}{helped}"
    beside = _other_match(findings) or _left_open(findings)
    constant = f"always answering “{baseline.label}” ({percent(baseline.share.value)}){beside}"
    if findings.beats_baseline:
        return f"The {subject} {does}, clearly better than {constant}."
    if fails_baseline(findings, match):
        return f"The {subject} cannot be trusted on its own: it {does}, no better than {constant}."
    return f"The {subject} {does}, which is not shown to beat {constant}."


def _other_match(findings: Findings) -> str:
    """A clause for the match that is not the headline, where failure modes make the two differ."""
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
    return f"; it leaves {percent(undecided)} undecided, and is right on {share(rest)} of the rest"


def _of_agreement(findings: Findings, fleiss: Estimate, bands: Bands) -> str:
    """The first sentence where there is no truth: the panel's agreement."""
    if fleiss.value is None:
        return f"Without true labels it is unknown how often the {_subject(findings)} is right."
    kappa = f"Fleiss' kappa {figure(fleiss.value, 2, bands.edges)}"
    if fleiss.low is not None and fleiss.high is not None and len(bands.spanned(fleiss.low, fleiss.high)) > 1:
        kappa += ", indicative"
    agreement = f"The judges' agreement is {bands.of(fleiss.value).name} ({kappa})"
    return f"{agreement}, but without true labels it is unknown how often they are right."


def _of_scores(findings: Findings, alpha: Estimate) -> str:
    """The first sentence for a continuous scale: Krippendorff's alpha."""
    if findings.best_scorer:
        judge, with_truth = findings.best_scorer
        best = "" if findings.panel_size == 1 else ", the nearest to it,"
        return f"Against the truth, the scores of {judge.name}{best} have {_alpha(with_truth)}."
    if alpha.value is None:
        return "These scores barely repeat, so exact matches say little about the judges."
    return f"The judges' scores agree with {_alpha(alpha)}."


def _alpha(alpha: Estimate) -> str:
    within = f" ({interval(alpha)})" if alpha.low is not None else ""
    return f"an alpha of {figure(alpha.value)}{within}, where 0 is chance and 1 is perfect"


def _subject(findings: Findings) -> str:
    if findings.panel_size == 1:
        return f"judge {findings.in_use.judges[0].name}"
    return "panel" if len(findings.in_use.judges) == findings.panel_size else "policy in use"


def share(estimate: Estimate) -> str:
    """A rate as a percentage, with one decimal if it is of more than 100 items."""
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


def recommendation(choice: Choice, in_use: Policy) -> str:
    """The sentence that names the recommended policy and says how sure the recommendation is."""
    pick = choice.pick
    if choice.status == "provisional":
        compared = counted(pick.against_panel.n, "labelled item" if 0 < pick.match.n < pick.items else "item")
        does = f"{pick.policy.name}, which {_performance(choice, pick)}"
        return f"The provisional pick is {does}, but {compared} cannot settle the choice."
    if choice.status == "whole_panel":
        stay = _keep_panel(pick.policy, in_use)
        if not any(each.p is not None for each in choice.tested):
            return f"{stay}: its judges share too few items for a cheaper policy to be tested."
        return f"{stay}: no cheaper policy comes within {points(choice.margin)} of it here."
    if choice.finding(pick) == "same":
        return cascade_saving(choice)
    verb = "Keep" if in_use == pick.policy else "Use"
    shown = f"is shown to be at most {points(choice.margin)} worse"
    if (pick.match.low or 0) > (choice.panel.match.high or 1):
        return f"{verb} {pick.policy.name}, which {_performance(choice, pick)}."
    return f"{verb} {pick.policy.name}, which {_performance(choice, pick)}, and {shown}."


def _keep_panel(panel: Policy, in_use: Policy) -> str:
    """The advice to use the whole panel. A cascade of all its judges decides the same, so it is kept."""
    if len(in_use.members) < len(panel.members):
        return "Go back to the whole panel"
    return f"Keep {in_use.name}" if in_use.then else "Keep the whole panel"


def cascade_saving(choice: Choice) -> str:
    """The sentence for a cascade of the whole panel, which gives the same verdicts for less."""
    third = choice.safe.policy.members[-1].name
    less = f"{percent(1 - choice.share(choice.safe))} {'less' if choice.in_dollars else 'fewer calls'}"
    return f"Asking {third} only when the other two disagree always gives the same verdicts, for {less}."


def alternative(choice: Choice) -> str | None:
    """A sentence on one other policy worth considering, or None if there is none."""
    if choice.status == "provisional" and choice.safe is not choice.panel:
        return cascade_saving(choice)
    if choice.status == "shown" and (best := choice.clearly_better):
        return (
            f"For more accuracy, {best.policy.name} matches {share(best.match)} for {_price(choice, best)}."
        )
    if choice.status == "shown" and (contender := choice.contender):
        does = f"{contender.policy.name}, which {_performance(choice, contender)}"
        return f"Cheaper still, but not yet shown to be within the margin, is {does}."
    if choice.status == "shown" and not choice.in_dollars and (rivals := choice.close_rivals):
        names = listed((f"{each.policy.name} ({share(each.score)})" for each in rivals), most=2)
        return (
            f"Real prices could change that, since {names} {'comes' if len(rivals) == 1 else 'come'} close."
        )
    return None


def _performance(choice: Choice, replayed: ReplayedPolicy) -> str:
    """A clause that gives a policy's match and price relative to the whole panel."""
    paired, price = replayed.against_panel, _price(choice, replayed)
    if not choice.has_truth:
        return f"decides {share(replayed.score)} of the items as the panel does, for {price}"
    if paired.lost == paired.gained:
        return f"matches the panel for {price}"
    return f"matches {share(replayed.match)} against the panel's {share(choice.panel.match)}, for {price}"


def _price(choice: Choice, replayed: ReplayedPolicy) -> str:
    return f"{percent(choice.share(replayed))} of the {'spend' if choice.in_dollars else 'calls'}"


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
