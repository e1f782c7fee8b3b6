"""The advice on policies, pass rates and people, each in a plain sentence."""

from site_builder.core.phrasing import counted, figure, listed, number, percent, percent_interval
from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.choice import Choice
from site_builder.studies.ensembles.advice.pass_rates import PassRates
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.advice.replacing import LOW_ALPHA, Replacing
from site_builder.studies.ensembles.advice.replay import Replayed


def share(estimate: Estimate) -> str:
    return percent(estimate.value, _places(estimate))


def share_within(estimate: Estimate) -> str:
    return f"{share(estimate)} ({percent_interval(estimate, _places(estimate))})"


def _places(estimate: Estimate) -> int:
    return 1 if estimate.n > 100 else 0


def points(margin: float) -> str:
    amount = number(100 * margin)
    return f"{amount} point{'' if amount == '1' else 's'}"


def recommendation(choice: Choice, in_use: Policy) -> str:
    pick = choice.pick
    if choice.status == "provisional":
        compared = counted(pick.against_panel.n, "labelled item" if 0 < pick.match.n < pick.items else "item")
        does = f"{pick.policy.name}, which {_does(choice, pick)}"
        return f"The provisional pick is {does}, but {compared} cannot settle the choice."
    if choice.status == "whole_panel":
        stay = _stay(pick.policy, in_use)
        if not any(each.p is not None for each in choice.tested):
            return f"{stay}: its judges share too few items for a cheaper policy to be tested."
        return f"{stay}: no cheaper policy comes within {points(choice.margin)} of it here."
    if choice.finding(pick) == "same":
        return sure_saving(choice)
    verb = "Keep" if in_use == pick.policy else "Use"
    shown = f"is shown to be at most {points(choice.margin)} worse"
    if (pick.match.low or 0) > (choice.panel.match.high or 1):
        return f"{verb} {pick.policy.name}, which {_does(choice, pick)}."
    return f"{verb} {pick.policy.name}, which {_does(choice, pick)}, and {shown}."


def _stay(panel: Policy, in_use: Policy) -> str:
    """A cascade of the whole panel decides as the panel does, so asking everyone again would gain nothing."""
    if len(in_use.members) < len(panel.members):
        return "Go back to the whole panel"
    return f"Keep {in_use.name}" if in_use.then else "Keep the whole panel"


def sure_saving(choice: Choice) -> str:
    """For a cascade of the whole panel, which decides as the panel does whatever the votes."""
    third = choice.safe.policy.members[-1].name
    less = f"{percent(1 - choice.share(choice.safe))} {'less' if choice.in_dollars else 'fewer calls'}"
    return f"Asking {third} only when the other two disagree always gives the same verdicts, for {less}."


def aside(choice: Choice) -> str | None:
    """The other policy that someone who takes the recommendation should know of."""
    if choice.status == "provisional" and choice.safe is not choice.panel:
        return sure_saving(choice)
    if choice.status == "shown" and (best := choice.clearly_better):
        return (
            f"For more accuracy, {best.policy.name} matches {share(best.match)} for {_price(choice, best)}."
        )
    if choice.status == "shown" and (contender := choice.contender):
        does = f"{contender.policy.name}, which {_does(choice, contender)}"
        return f"Cheaper still, but not yet shown to be within the margin, is {does}."
    if choice.status == "shown" and not choice.in_dollars and (rivals := choice.close_rivals):
        names = listed((f"{each.policy.name} ({share(each.score)})" for each in rivals), most=2)
        return (
            f"Real prices could change that, since {names} {'comes' if len(rivals) == 1 else 'come'} close."
        )
    return None


def _does(choice: Choice, replayed: Replayed) -> str:
    paired, price = replayed.against_panel, _price(choice, replayed)
    if not choice.has_truth:
        return f"decides {share(replayed.score)} of the items as the panel does, for {price}"
    if paired.lost == paired.gained:
        return f"matches the panel for {price}"
    return f"matches {share(replayed.match)} against the panel's {share(choice.panel.match)}, for {price}"


def _price(choice: Choice, replayed: Replayed) -> str:
    return f"{percent(choice.share(replayed))} of the {'spend' if choice.in_dollars else 'calls'}"


def pass_rate(rates: PassRates) -> str | None:
    if (rate := rates.surest) is None:
        return None
    return (
        f"Corrected for the mistakes of {rate.judge.name}, the true share of “{rates.positive}” is "
        f"{share_within(rate.corrected)}, where its raw votes say {share(rate.raw)}."
    )


def replacement(found: Replacing) -> str:
    alpha = f"alpha {figure(found.alpha.value, 2, [LOW_ALPHA])}"
    if found.people_disagree:
        agreement = f"hardly agree with each other ({alpha})"
    elif found.ordered and found.alpha.value is not None:
        agreement = f"agree with each other at {alpha}"
    else:
        agreement = f"agree with each other {share(found.agreement)} of the time"
    people = f"these {len(found.people):,} people"
    if not found.passed:
        return f"No model is shown fit to replace one of {people}, who {agreement}."
    models = listed((judge.name for judge in found.passed), most=3)
    passes = (
        f"{models} {'passes' if len(found.passed) == 1 else 'pass'} the test for replacing one of {people}"
    )
    link = "but that says little, since the people" if found.people_disagree else "who"
    return f"{passes}, {link} {agreement}."
