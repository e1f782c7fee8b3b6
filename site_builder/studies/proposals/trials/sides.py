"""Each kind of study that can be tried, as a figure-by-figure account of what it makes of its items."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal

from site_builder.core.documents import Document
from site_builder.core.values import Spend
from site_builder.records import Request
from site_builder.studies import ensembles, scorings

State = Literal["ready", "waiting", "failed", "absent"]
_TO_A_PERSON = "sent to a person"


@dataclass(frozen=True)
class Side:
    """One item under one set of settings.

    It is `waiting` while a call that it needs is not recorded, `failed` if it can never have a result,
    and `absent` if its table lacks a score. `costs` are keyed so that a call that both sides make
    cancels out, priced or not.
    """

    figures: Mapping[str, Any]
    decision: str | None
    truth: str | None
    costs: Mapping[object, Spend]
    state: State = "ready"
    failed_calls: int = 0


@dataclass(frozen=True)
class Kind:
    """`names` are the figures that rules may read, and `measures` those whose change is always shown.

    `in_effect` gives a study's settings in a form that is equal wherever they do the same.
    """

    item: str
    names: tuple[str, ...]
    measures: Mapping[str, str]
    sides: Callable[[Any], dict[str, Side]]
    with_settings: Callable[[Any, Document], Any]
    in_effect: Callable[[Any], object]
    requests: Callable[[Any], Sequence[Request]]


def _exact(spend: Spend) -> float | None:
    return spend.usd if spend.complete else None


def _costs(candidate: scorings.Candidate, judges: Mapping[str, str]) -> dict[object, Spend]:
    return {
        (run, call.role, judges[call.role], tuple(call.marks.items()), call.spend): call.spend
        for run, call in candidate.numbered_calls
        if call.made
    }


@lru_cache(maxsize=4096)
def _run_sd(*totals: Decimal) -> Decimal | None:
    """The exact standard deviation is slow, and a short scale gives the same totals again and again."""
    return statistics.stdev(totals) if len(totals) > 1 else None


def _candidate_side(candidate: scorings.Candidate, judges: Mapping[str, str]) -> Side:
    totals = [run.total for run in candidate.runs if run.total is not None]
    costs, tiebreaks = _costs(candidate, judges), candidate.tiebreaks
    figures = {
        **{name: getattr(candidate, name) for name in _CANDIDATE_FIGURES},
        "run_sd": _run_sd(*sorted(totals)),
        "runs": len(candidate.runs),
        "tiebreak_fired": bool(tiebreaks),
        "tiebreaks": len(tiebreaks),
        "disputed": len({cell.criterion for run in candidate.runs for cell in run.cells if cell.disputed}),
        "calls": len(costs),
        "cost_usd": _exact(Spend.total(costs.values())),
    }
    words = {True: "promoted", False: "killed", None: None}
    failed = sum(call.status == "failed" for call in tiebreaks)
    decision, truth = words[candidate.promoted], words[candidate.truth]
    return Side(figures, decision, truth, costs, _state(candidate), failed)


def _state(candidate: scorings.Candidate) -> State:
    statuses = {call.status for run in candidate.runs for call in (run.high, run.low)}
    if "failed" in statuses:
        return "failed"
    if "absent" in statuses:
        return "absent"
    unrecorded = any(call.status in ("waiting", "absent") for call in candidate.calls)
    return "waiting" if unrecorded else "ready"


def _item_side(outcome: ensembles.ItemOutcome, study: ensembles.Ensemble) -> Side:
    figures = {
        **{name: getattr(outcome, name) for name in _ITEM_FIGURES},
        "cost_usd": _exact(outcome.spend),
    }
    settings = study.settings
    asked = (
        frozenset(settings.judges),
        settings.policy,
        settings.prompt,
        outcome.tied and settings.extra_judge,
    )
    costs: dict[object, Spend] = {(asked, outcome.calls, outcome.spend): outcome.spend}
    decision = _TO_A_PERSON if outcome.label is None else outcome.label
    return Side(figures, decision, outcome.truth, costs, "waiting" if outcome.pending else "ready")


def _scoring_sides(study: scorings.Scoring) -> dict[str, Side]:
    judges = {str(role): judge for role, judge in study.settings.judges.items()}
    return {candidate.id: _candidate_side(candidate, judges) for candidate in study.candidates}


def _ensemble_sides(study: ensembles.Ensemble) -> dict[str, Side]:
    sides = {outcome.item: _item_side(outcome, study) for outcome in ensembles.outcomes(study)}
    # An item that nobody has answered yet has no outcome, and still belongs to the study.
    if len(study.criteria) == 1 and not study.criteria[0].name:
        due = dict.fromkeys(request.subject for request in ensembles.requests(study))
        waiting = Side({}, None, None, {}, "waiting")
        return {**{item: sides.get(item, waiting) for item in due}, **sides}
    return sides


def _scoring_in_effect(study: scorings.Scoring) -> object:
    return {**dict(study.settings), "tie_break": study.settings.active_tie_break, "fast": None}


def _ensemble_in_effect(study: ensembles.Ensemble) -> object:
    settings = study.settings
    return {**dict(settings), "tie_break": (settings.tie_rule, settings.extra_judge)}


_CANDIDATE_FIGURES = (
    *("composite", "median", "iqr", "penalty", "rank", "promoted", "right"),
    *("tiebreak_used", "tiebreak_total", "tiebroken_median"),
)
_ITEM_FIGURES = ("label", "verdict", "right", "tied", "escalated", "calls")

KINDS = {
    "scorings": Kind(
        "candidate",
        (
            *_CANDIDATE_FIGURES,
            "run_sd",
            "runs",
            "tiebreak_fired",
            "tiebreaks",
            "disputed",
            "calls",
            "cost_usd",
        ),
        {"composite": "Composite", "iqr": "IQR of run totals", "promoted": "Promoted", "right": "Right"},
        _scoring_sides,
        scorings.with_settings,
        _scoring_in_effect,
        scorings.requests,
    ),
    "ensembles": Kind(
        "item",
        (*_ITEM_FIGURES, "cost_usd"),
        {"right": "Right", "escalated": "Sent to a person", "calls": "Calls an item"},
        _ensemble_sides,
        ensembles.with_settings,
        _ensemble_in_effect,
        ensembles.requests,
    ),
}
