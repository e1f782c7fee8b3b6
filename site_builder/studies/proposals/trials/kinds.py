"""The kinds of study that support trials, and how each reports its result on an item.

To support trials on another kind, add a `TrialKind` to `KINDS`.
"""

from __future__ import annotations

import statistics
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal

from site_builder.core.documents import Document, Model
from site_builder.core.problems import quoted
from site_builder.core.values import Spend
from site_builder.records import Request
from site_builder.studies import ensembles, scorings

ItemState = Literal["ready", "waiting", "failed", "absent"]
_TO_A_PERSON = "sent to a person"

# The names in a rule whose values are text, even when spelled with digits.
TEXT_FIGURES = ("item", "truth", "label", "verdict")
# The figures of an item that depend on every other item.
RELATIVE_FIGURES = frozenset({"rank"})
# The settings that a trial may not change.
FIXED_KEYS = ("title", "publish", "budget_usd", "truth")
# The settings that contain prompts, which pages never show.
PROMPT_KEYS = ("prompt", "prompts")


@dataclass(frozen=True)
class ItemResult:
    """The result on one item under one set of settings.

    `state` is `waiting` while a call that the item needs is not recorded, `failed` if it can never have a
    result, and `absent` if the table lacks one of its scores. `costs` is keyed by call, so that a call made
    both with and without the change cancels out even if it has no price. `public_id` is set if the item may
    not be published under its own id. Items with the same `cluster` are not independent.
    """

    figures: Mapping[str, Any]
    decision: str | None
    truth: str | None
    costs: Mapping[object, Spend]
    state: ItemState = "ready"
    failed_calls: int = 0
    public_id: str = ""
    cluster: Hashable = None


@dataclass(frozen=True)
class TrialKind:
    """What a trial needs to know about a kind of study.

    `noun` is the word for an item. `names` are the figures that rules may read. `measures` maps the figures
    that are always compared to their display labels. `effective_settings` returns equal values for two
    studies whose settings behave the same.
    """

    noun: str
    names: tuple[str, ...]
    measures: Mapping[str, str]
    item_results: Callable[[Any], dict[str, ItemResult]]
    with_settings: Callable[[Any, Document], Any]
    effective_settings: Callable[[Any], object]
    requests: Callable[[Any], Sequence[Request]]


def _complete_usd(spend: Spend) -> float | None:
    return spend.usd if spend.complete else None


def _costs(candidate: scorings.Candidate, judges: Mapping[str, str]) -> dict[object, Spend]:
    return {
        (run, call.role, judges[call.role], tuple(call.marks.items()), call.spend): call.spend
        for run, call in candidate.numbered_calls
        if call.made
    }


@lru_cache(maxsize=4096)
def _run_sd(*totals: Decimal) -> Decimal | None:
    """The sample standard deviation of run totals. Cached, since it is slow in decimals and totals repeat."""
    return statistics.stdev(totals) if len(totals) > 1 else None


def _candidate_result(
    candidate: scorings.Candidate, judges: Mapping[str, str], public_id: str, has_veto: bool
) -> ItemResult:
    totals = [run.total for run in candidate.runs if run.total is not None]
    costs, tiebreaks = _costs(candidate, judges), candidate.tiebreaks
    figures = {
        **{name: getattr(candidate, name) for name in _CANDIDATE_FIGURES},
        # Nothing vetoes a candidate of a study that has no `kill_if`.
        "vetoed": candidate.vetoed if has_veto else False,
        "run_sd": _run_sd(*sorted(totals)),
        "runs": len(candidate.runs),
        "tiebreak_fired": bool(tiebreaks),
        "tiebreaks": len(tiebreaks),
        "disputed": len({cell.criterion for run in candidate.runs for cell in run.cells if cell.disputed}),
        "calls": len(costs),
        "cost_usd": _complete_usd(Spend.total(costs.values())),
    }
    words = {True: "promoted", False: "killed", None: None}
    failed = sum(call.status == "failed" for call in tiebreaks)
    decision, truth = words[candidate.promoted], words[candidate.truth]
    return ItemResult(figures, decision, truth, costs, _state(candidate), failed, public_id)


def _state(candidate: scorings.Candidate) -> ItemState:
    statuses = {call.status for run in candidate.runs for call in (run.high, run.low)}
    if "failed" in statuses:
        return "failed"
    if "absent" in statuses:
        return "absent"
    unrecorded = any(call.status in ("waiting", "absent") for call in candidate.calls)
    return "waiting" if unrecorded else "ready"


def _item_result(outcome: ensembles.ItemOutcome, study: ensembles.Ensemble) -> ItemResult:
    figures = {
        **{name: getattr(outcome, name) for name in _ITEM_FIGURES},
        "cost_usd": _complete_usd(outcome.spend),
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
    state: ItemState = "waiting" if outcome.pending else "ready"
    public_id = outcome.public_id if study.public_ids else ""
    return ItemResult(
        figures, decision, outcome.truth, costs, state, public_id=public_id, cluster=outcome.cluster
    )


def _scoring_results(study: scorings.Scoring) -> dict[str, ItemResult]:
    judges = {str(role): judge for role, judge in study.settings.judges.items()}
    has_veto = study.settings.kill_if is not None
    return {
        c.id: _candidate_result(c, judges, study.public_ids.get(c.id, ""), has_veto) for c in study.candidates
    }


def _ensemble_results(study: ensembles.Ensemble) -> dict[str, ItemResult]:
    results = {outcome.item: _item_result(outcome, study) for outcome in ensembles.outcomes(study)}
    # An item that nobody has answered yet has no outcome, and still belongs to the study.
    if len(study.criteria) == 1 and not study.criteria[0].name:
        due = dict.fromkeys(call.item_id for call in study.calls)
        waiting = ItemResult({}, None, None, {}, "waiting")
        return {**{item: results.get(item, waiting) for item in due}, **results}
    return results


def _scoring_settings(study: scorings.Scoring) -> object:
    return {**dict(study.settings), "tie_break": study.settings.active_tie_break, "fast": None}


def _ensemble_settings(study: ensembles.Ensemble) -> object:
    settings = study.settings
    return {**dict(settings), "tie_break": (settings.tie_rule, settings.extra_judge)}


_CANDIDATE_FIGURES = (
    *("composite", "median", "iqr", "penalty", "rank", "promoted", "right"),
    *("vetoed", "medians", "mean_spreads"),
    *("tiebreak_used", "tiebreak_total", "tiebroken_median"),
)
_ITEM_FIGURES = ("label", "verdict", "right", "tied", "escalated", "calls")

KINDS = {
    "scorings": TrialKind(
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
        _scoring_results,
        scorings.with_settings,
        _scoring_settings,
        scorings.requests,
    ),
    "ensembles": TrialKind(
        "item",
        (*_ITEM_FIGURES, "cost_usd"),
        {"right": "Right", "escalated": "Sent to a person", "calls": "Calls an item"},
        _ensemble_results,
        ensembles.with_settings,
        _ensemble_settings,
        ensembles.requests,
    ),
}


def kind_of(study_key: str) -> TrialKind | None:
    """The `TrialKind` for a study key such as `scorings/ideas`, or None if that kind has no trials."""
    return KINDS.get(study_key.partition("/")[0])


def require_kind(study_key: str) -> TrialKind:
    """Like `kind_of`, but raise a ValueError that lists the supported kinds instead of returning None."""
    if kind := kind_of(study_key):
        return kind
    names = " or ".join(folder.removesuffix("s") for folder in KINDS)
    examples = " or ".join(f"{folder}/NAME" for folder in KINDS)
    raise ValueError(f"{quoted(study_key)} is no {names}; write {examples}")


def default_settings(change: Mapping[str, Any], settings: Model) -> dict[str, Any]:
    """The default value of each setting in `change`, apart from prompts and required settings."""
    fields, defaults = type(settings).model_fields, {}
    for key, value in change.items():
        if fields[key].is_required() or key in PROMPT_KEYS:
            continue
        # A change to only the threshold is undone by the default threshold, keeping the tie-break.
        own = getattr(settings, key)
        partial = key == "tie_break" and own and isinstance(value, dict) and "rule" not in value
        defaults[key] = default_settings(value, own) if partial else fields[key].default
    return defaults
