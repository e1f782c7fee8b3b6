"""The ranking of systems as sentences, for the verdict and for the Systems page."""

from __future__ import annotations

from collections.abc import Collection

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, figure, listed, percent
from site_builder.core.values import Estimate
from site_builder.studies.ensembles.systems.ranking import Difference, JudgeRanking, SystemRanking


def sentences(ranking: SystemRanking, recommended: Collection[Identity] = ()) -> tuple[str, ...]:
    """Sentences on which system ranks first and on what basis, and on whether single judges agree.

    The judge named as agreeing is the `recommended` one, if only one is recommended. The judge named as
    reversing a pair of systems is also a `recommended` one where possible.
    """
    return tuple(filter(None, (_leader(ranking), _of_judges(ranking, recommended))))


def reference_name(ranking: SystemRanking) -> str:
    return "the people's votes" if ranking.reference == "humans" else "the truth"


def score_name(ranking: SystemRanking) -> str:
    if ranking.kind == "pass_rate":
        return f"share of “{ranking.positive}”"
    return "mean rating" if ranking.kind == "rating" else "strength"


def _basis(ranking: SystemRanking) -> str:
    if ranking.basis == "truth":
        return f"By {reference_name(ranking)}"
    if ranking.basis == "corrected":
        return f"Corrected with {counted(ranking.labelled, 'labelled item')}"
    return "By the judges' unchecked votes"


def _leader(ranking: SystemRanking) -> str:
    ranked, basis, name = ranking.ranked, _basis(ranking), score_name(ranking)
    if not ranked:
        return "No system has a score yet."
    top, lead = ranked[0], ranking.difference
    if lead is None:
        return f"{basis}, the {name} of {top.name} is {_score(ranking, top.score)}; no other system has one."
    unscored = len(ranking.systems) - len(ranked)
    rest = f"; {counted(unscored, 'more system')} could not be ranked" if unscored else ""
    contenders = ranking.contenders
    if len(ranked) == 2:
        if len(contenders) == 1:
            return f"{basis}, {lead.first} is ahead of {lead.second}: {_lead(ranking, lead)}{rest}."
        neither = f"neither {lead.first} nor {lead.second} is shown to be ahead"
        return f"{basis}, {neither}: {_lead(ranking, lead, named=True)}{rest}."
    systems = counted(len(ranked), "system")
    if top.win_chance:
        first = f"is the strongest of {systems}, beating an average one {_share(top.win_chance)} of the time"
    else:
        first = f"has the highest {name} of {systems}, {_score(ranking, top.score)}"
    if len(contenders) == 1:
        clear = top.rank and top.rank.high == 1
        closest = "is clearly ahead of all others" if clear else "no other can be first"
        return f"{basis}, {top.name} {first}, and {closest}{rest}."
    if len(contenders) == len(ranked):
        return f"{basis}, none of the {systems} is shown to be ahead of another{rest}."
    rivals = listed((system.name for system in contenders[1:]), "or", most=3)
    return f"{basis}, {top.name} {first}, but is not shown to be ahead of {rivals}{rest}."


def _lead(ranking: SystemRanking, lead: Difference, *, named: bool = False) -> str:
    if lead.win_chance:
        return f"{lead.first if named else 'it'} wins {_share(lead.win_chance)} of the time, a tie being half"
    whose = f"{lead.first}'s" if named else "its"
    if ranking.kind == "rating":
        return f"{whose} mean rating is higher by {_within(lead.estimate)}"
    return f"{whose} {score_name(ranking)} is higher by {_within(lead.estimate, 100, 1, ' points')}"


def _of_judges(ranking: SystemRanking, recommended: Collection[Identity]) -> str | None:
    """A sentence on which judge ranks the systems best, and on any that clearly misorders them."""
    tested = ranking.tested_judges
    if not tested or not ranking.separated_pairs:
        return None
    wrong = [own for own in tested if own.reversals]
    rest = [own for own in tested if not own.reversals]
    best = max(
        rest,
        key=lambda own: ({own.judge} == {*recommended}, own.kept_pairs, own.tau.value or 0),
        default=None,
    )
    said = [_agreement(ranking, best)] if best else []
    if wrong:
        worst = max(wrong, key=lambda own: (own.judge in recommended, len(own.reversals)))
        said.append(_reversals(worst, wrong))
    sentence = "; ".join(said)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _agreement(ranking: SystemRanking, own: JudgeRanking) -> str:
    tau = "" if own.tau.value is None else f" (Kendall's tau {figure(own.tau.value)})"
    if len(ranking.ranked) == 2:
        return f"alone, {own.judge.name} {'finds the same' if own.kept_pairs else 'does not find that'} order"
    pairs = counted(ranking.separated_pairs, "clearly separated pair")
    kept = "all" if own.kept_pairs == ranking.separated_pairs > 1 else f"{own.kept_pairs:,} of"
    return f"alone, {own.judge.name} has {kept} {pairs} in the right order{tau}"


def _reversals(named: JudgeRanking, wrong: list[JudgeRanking]) -> str:
    lead, more = named.reversals[0].by_judge, len(named.reversals) - 1
    said = f"do not rank systems by {named.judge.name}, which wrongly puts {lead.first} above {lead.second}"
    said += f" and reverses {counted(more, 'more pair')}" if more else ""
    if others := [own.judge.name for own in wrong if own is not named]:
        said += f", nor by {listed(others, 'or', most=2)}"
    return said


def _score(ranking: SystemRanking, score: Estimate) -> str:
    return _share(score) if ranking.kind == "pass_rate" else _within(score)


def _share(share: Estimate) -> str:
    within = "" if share.low is None else f" ({percent(share.low)} to {percent(share.high)})"
    return percent(share.value) + within


def _within(estimate: Estimate, factor: int = 1, places: int = 2, unit: str = "") -> str:
    value, low, high = (
        None if x is None else figure(x * factor, places, [0])
        for x in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}{unit}" + (f" ({low} to {high})" if low else "")
