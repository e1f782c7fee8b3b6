"""The forest plot beside the verdict, which shows the few estimates that the verdict rests on."""

from __future__ import annotations

from dataclasses import replace

from site_builder.core.phrasing import counted, listed, number
from site_builder.site.axis import Axis
from site_builder.site.ensembles.judges import decider, in_order
from site_builder.site.forest import Forest, ForestRow
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.comparison import Comparison
from site_builder.studies.ensembles.figures.pairs import closest_pairs, farthest_pairs, primary_kappa


def picture(result: EnsembleResult) -> Forest | None:
    if (leading := result.leading) and leading.score_after:
        return _of_change(result, leading)
    if result.only_versions:
        return None
    plot = _of_scores(result) if result.panel.score.value is not None else _of_agreement(result)
    return plot if plot.rows else None


def _of_change(result: EnsembleResult, comparison: Comparison) -> Forest:
    rows = [
        ForestRow(f"{word}: {version.name}", score, strong=word == "After")
        for word, version, score in (
            ("Before", comparison.before, comparison.score_before),
            ("After", comparison.after, comparison.score_after),
        )
        if score
    ]
    return _against_baseline(result, rows, comparison.difference.n)


def _of_scores(result: EnsembleResult) -> Forest:
    """A plot of the scores of the recommended and current policies, and of the best and worst judge."""
    panel, in_use, choice = result.panel, result.advice.findings.in_use, result.advice.choice
    pick = choice.pick if choice and choice.pick and choice.pick.policy != in_use else None
    rows = {}
    if pick and choice:
        word = "Best guess" if choice.status == "provisional" else "Recommended"
        rows[pick.policy] = ForestRow(f"{word}: {_short_name(pick.policy)}", pick.score, strong=True)
    name = in_use.judges[0].name if len(result.votes.panel) == 1 else f"The {decider(result)}"
    rows[in_use] = ForestRow(name, panel.score, strong=pick is None)
    ranked = [judge for judge in in_order(result) if result.standing_by_id[judge.identity.id].rank]
    named = list(zip(("Highest", "Lowest"), ranked[:1] + ranked[1:][-1:], strict=False))
    # A pick is provisional because of its rivals, so the nearest is shown.
    if pick and choice and choice.status == "provisional" and pick.policy.rule == "single" and ranked:
        rivals = [judge for judge in ranked if judge.identity != pick.policy.judges[0]]
        if len(rivals) > 1 and (rivals[0].score.value or 0) <= (pick.score.value or 0):
            named[0] = ("Next best", rivals[0])
    for word, judge in named:
        row = ForestRow(f"{word}: {judge.identity.name}", judge.score)
        rows.setdefault(Policy("single", (judge.identity,)), row)
    plot = _against_baseline(result, list(rows.values()), panel.score.n)
    if panel.unresolved and panel.measure.name == "match":
        return replace(plot, note=f"{plot.note} An unresolved item counts as a miss.".strip())
    return plot


def _against_baseline(result: EnsembleResult, rows: list[ForestRow], items: int) -> Forest:
    baseline = result.panel.baseline
    return Forest(
        f"{result.panel.measure.title} against the truth, on {counted(items, 'item')}",
        Axis(shares=True, thresholds=(baseline.score.value or 0,) if baseline else ()),
        [row for row in rows if row.estimate.value is not None],
        f"The dashed line is the baseline: always answering “{baseline.label}”." if baseline else "",
    )


def _short_name(policy: Policy) -> str:
    return policy.judges[0].name if policy.rule == "single" else f"{policy.rule} of {len(policy.members)}"


def _of_agreement(result: EnsembleResult) -> Forest:
    """A plot of agreement in the panel, among human judges, and in the most and least agreeing pairs."""
    panel, votes, edges = result.panel, result.votes, result.about.bands.edges
    rows = [ForestRow(f"The panel of {len(votes.panel):,}", panel.banded, strong=True)]
    if panel.people and panel.people is not panel.agreement:
        among = panel.people.alpha if votes.scale.graded else panel.people.fleiss
        rows.append(ForestRow(f"The {len(votes.humans):,} people", among))
    if len(result.pairs) > 1:
        for word, find in (("most", closest_pairs), ("least", farthest_pairs)):
            found = find(result.pairs.items(), votes.scale, 1)
            rows += [
                ForestRow(f"The pair that agrees {word}", primary_kappa(pair, votes.scale))
                for _, pair in found
            ]
    rows = [row for row in rows if row.estimate.value is not None]
    return Forest(
        f"Agreement beyond chance, on {counted(panel.banded.n, 'item')}",
        Axis.fitting((row.estimate for row in rows), edges),
        rows,
        f"The dashed lines are the edges of the bands, at {listed(map(number, sorted(edges)))}."
        if edges
        else "",
    )
