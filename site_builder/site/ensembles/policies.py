"""The section on policies: the advice, the plot, the table, and the verdicts that a policy would change."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from site_builder.core.phrasing import counted, percent
from site_builder.site import cells
from site_builder.site.ensembles.item_sets import items_link, policy_key
from site_builder.site.ensembles.policy_plot import WIDE, Frame, Plot, policy_plot
from site_builder.site.page import Fragment
from site_builder.site.table import Cell, Column, CsvData, Row, Table, Tone, Value
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice import wording
from site_builder.studies.ensembles.advice.choice import Choice
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.advice.replay import Flip, Flips, ReplayedPolicy
from site_builder.studies.ensembles.advice.trials import MarginFinding, TestedPolicy
from site_builder.studies.ensembles.measure import TITLES

_ALL_UP_TO = 10
_MAX_ON_THE_FRONTIER = 6
_MAX_VOTES_TO_LINK = 200_000
_FINDINGS: dict[MarginFinding, tuple[str, Tone]] = {
    "same": ("same verdicts", "good"),
    "shown": ("shown", "good"),
    "open": ("not shown", "warn"),
    "short": ("behind here", "bad"),
    "constant": ("not above the baseline", "bad"),
    "thin": ("too few votes", "neutral"),
    "unproven": ("not shown to beat the majority", "neutral"),
}
_CSV_HEADER = (
    *("Rule", "Judges", "Then", "Items", "Match", "Match low", "Match high", "Match n", "Gained", "Lost"),
    *("Spend", "Calls", "Share of the panel's cost", "Latency ms", "To a person", "Flips", "Finding", "p"),
)


def policies_section(result: EnsembleResult, *, paper: bool) -> Fragment | None:
    if (choice := _choice(result)) is None:
        return None
    findings = result.advice.findings
    in_use, flips, pick, found = findings.in_use, findings.flips, choice.pick, choice.recommendation
    whole, more = choice.panel.replayed, found.more_items if found else None
    noun = "labelled item" if choice.has_truth else "item"
    context = {
        "choice": choice,
        "whole": whole,
        "advice": wording.recommendation(choice, in_use, findings.ruled),
        "alternative": wording.alternative(choice),
        "forecast": wording.forecast(more, whole.score.n, noun).capitalize() if more else None,
        "clustered": findings.clustered,
        "offer_weighted": choice.weighted and not choice.has_truth and in_use.rule != "dawid-skene",
        "margin": wording.points(choice.margin),
        "panel_size": len(whole.policy.judges),
        "plot": cost_plot(result, WIDE),
        "policies": _table(result, choice, _policies_to_list(choice, in_use)),
        "flips": _flips_table(flips, choice.has_truth) if flips and not paper else None,
        "setting": _setting(pick.policy) if pick and pick.policy != in_use and pick is not whole else None,
    }
    return Fragment("ensembles/choice_of_policy.html", context)


def cost_plot(result: EnsembleResult, frame: Frame) -> Plot | None:
    if (choice := _choice(result)) is None:
        return None
    singles = [each.replayed for each in choice.tested if each.replayed.policy.rule == "single"]
    singles.sort(key=lambda each: -(each.score.value or 0))
    named = dict.fromkeys([*_in_the_advice(choice), choice.panel.replayed, *singles])
    return policy_plot(choice, list(named), frame)


def linked_policies(result: EnsembleResult) -> list[Policy]:
    """The policies whose counts link to the explorer. A large study links only the recommended one."""
    if (choice := _choice(result)) is None:
        return []
    if len(result.votes.item) > _MAX_VOTES_TO_LINK:
        return [choice.pick.policy] if choice.pick and choice.pick is not choice.panel.replayed else []
    return [each.replayed.policy for each in _policies_to_list(choice, result.advice.findings.in_use)]


def _choice(result: EnsembleResult) -> Choice | None:
    return result.advice.choice if len(result.votes.panel) > 1 else None


def _in_the_advice(choice: Choice) -> list[ReplayedPolicy]:
    found = choice.recommendation
    named = (found.pick, choice.panel, found.saving, found.better, found.contender) if found else ()
    return [each.replayed for each in named if each]


def _policies_to_list(choice: Choice, in_use: Policy) -> list[TestedPolicy]:
    """The policies for the table, cheapest first.

    If there are many, only the single judges, those named in the advice and the best of the Pareto frontier.
    """
    tested = [each for each in choice.tested if each is not choice.panel]
    tested.sort(key=lambda each: (each.replayed.price, -(each.replayed.score.value or 0)))
    if len(tested) <= _ALL_UP_TO:
        return tested
    frontier: list[ReplayedPolicy] = []
    for each in tested:
        best = frontier[-1].score.value or 0 if frontier else 0
        if each.finding not in ("thin", "unproven") and (each.replayed.score.value or 0) > best:
            frontier.append(each.replayed)
    wanted = {in_use, *(each.policy for each in (*_in_the_advice(choice), *frontier[-_MAX_ON_THE_FRONTIER:]))}
    return [
        each
        for each in tested
        if each.replayed.policy in wanted or each.replayed.policy.rule in ("single", "dawid-skene")
    ]


def _table(result: EnsembleResult, choice: Choice, shown: list[TestedPolicy]) -> Table:
    everything = [each for each in choice.tested if each is not choice.panel]
    rows = [_cells(choice, each, result.advice.findings) for each in (*shown, choice.panel)]
    linked = linked_policies(result)
    for row, each in zip(rows, shown, strict=False):
        for column, kind in (("flips", "flip"), ("person", "open")):
            if each.replayed.policy in linked and row[column].value:
                link = items_link(result, show=policy_key(kind, each.replayed.policy))
                row[column] = replace(row[column], path=link)
    score = TITLES[choice.measure] if choice.has_truth else "As the panel"
    columns = {
        "policy": Column("Policy", wide=True),
        "score": Column(score, numeric=True, term="policies"),
        "paired": Column("Gained, lost", numeric=True) if choice.has_truth else None,
        "cost": Column("Spend" if choice.in_dollars else "Calls", numeric=True),
        "latency": None if choice.panel.replayed.latency_ms is None else Column("Latency", numeric=True),
        "person": Column("To a person", numeric=True),
        "flips": Column("Flips", numeric=True),
        "finding": Column(f"Within {wording.points(choice.margin)}?", term="margin"),
    }
    used = {key: column for key, column in columns.items() if column}
    note = "A flip is an item decided otherwise than by the whole panel."
    if choice.has_truth:
        note += " It is gained where the policy scores higher, and lost where the panel does."
    if len(shown) < len(everything):
        note += " Shown here: the single judges, and the best of those that nothing cheaper beats."
    header = [*_CSV_HEADER, "Policy", *[score, f"{score} low", f"{score} high"] * (score != "Match")]
    return Table(
        "policy-table",
        "Policies replayed on the recorded votes, cheapest first",
        list(used.values()),
        [Row([row[key] for key in used], apart=row is rows[-1]) for row in rows],
        note=note,
        csv_data=CsvData(
            len(everything) + 1, header, lambda: (row[: len(header)] for row in _csv_rows(choice, everything))
        ),
    )


def _cells(choice: Choice, tested: TestedPolicy, findings: Findings) -> dict[str, Cell]:
    each, is_panel = tested.replayed, tested is choice.panel
    marks = {"provisional" if choice.status == "provisional" else "recommended": each is choice.pick}
    marks["in use"] = each.policy == findings.in_use
    name = _name(each.policy, is_panel=is_panel)
    note = "before rulings" if findings.ruled and (is_panel or marks["in use"]) else ""
    cost = cells.spend(each.spend) if choice.in_dollars else cells.count(each.calls)
    return {
        "policy": Cell(name, note=note, marks=tuple(mark for mark, applies in marks.items() if applies)),
        "score": cells.rate(each.score),
        "paired": Cell(f"{each.gained:,}, {each.lost:,}", each.gained - each.lost),
        "cost": replace(cost, note=percent(choice.share(each))),
        "latency": cells.milliseconds(each.latency_ms),
        "person": replace(
            cells.count(each.unresolved), note=percent(each.unresolved_share) if each.unresolved else ""
        ),
        "flips": cells.count(each.flips),
        "finding": cells.absent("the reference")
        if is_panel and tested.finding == "same"
        else cells.status(*_FINDINGS[tested.finding]),
    }


def _name(policy: Policy, *, is_panel: bool) -> str:
    if is_panel:
        return f"Whole panel of {len(policy.judges):,}"
    name = policy.name.removeprefix("the ")
    return policy.name if policy.rule == "single" else name[0].upper() + name[1:]


def _csv_rows(choice: Choice, tested: list[TestedPolicy]) -> Iterator[list[Value]]:
    for test in (*tested, choice.panel):
        each, policy, match = test.replayed, test.replayed.policy, test.replayed.match
        spend = cells.spend(each.spend)
        yield [
            "whole panel" if test is choice.panel else policy.rule,
            "; ".join(judge.name for judge in policy.judges),
            policy.then.name if policy.then else None,
            *(each.items, match.value, match.low, match.high, match.n),
            *((each.gained, each.lost) if match.n else (None, None)),
            spend.text if spend.value is None else spend.value,
            *(each.calls, choice.share(each), each.latency_ms, each.unresolved, each.flips),
            _FINDINGS[test.finding][0],
            test.p,
            _name(policy, is_panel=test is choice.panel),
            *(each.score.value, each.score.low, each.score.high),
        ]


def _flips_table(flips: Flips, has_truth: bool) -> Table:
    width = 5 if has_truth else 3
    header = ("Item", "Whole panel", "This policy", "Truth", "Effect")[:width]

    def words(flip: Flip) -> tuple[str, ...]:
        labels = (flip.panel or "(to a person)", flip.policy or "(to a person)", flip.truth or "(none)")
        return (flip.item, *labels, flip.effect)[:width]

    caption = f"the {counted(len(flips.items), 'verdict')} that would flip under {flips.policy.name}"
    return Table(
        "flips", caption, [], [], csv_data=CsvData(len(flips.items), header, lambda: map(words, flips.items))
    )


def _setting(policy: Policy) -> str:
    """The line of `ensemble.yaml` that adopts a policy. Names are quoted as JSON, which is valid YAML."""
    if policy.rule == "dawid-skene":
        return "policy: {rule: dawid-skene}"
    judges = json.dumps([judge.id for judge in policy.judges], ensure_ascii=False)
    then = f", then: {json.dumps(policy.then.id, ensure_ascii=False)}" if policy.then else ""
    return f"policy: {{rule: {policy.rule}, judges: {judges}{then}}}"
