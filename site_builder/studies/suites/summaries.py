"""A suite in brief: its conclusion, its board, its check, and what waits for a person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from site_builder.auditors import Identity
from site_builder.core.phrasing import UNKNOWN, counted, listed
from site_builder.core.problems import Location
from site_builder.core.values import Spend
from site_builder.studies.suites.grading import Graded
from site_builder.studies.suites.mutation import Mutations
from site_builder.studies.suites.results import CaseResult
from site_builder.studies.summary import Check, Need, Standing, shared_ranks


def conclusion(entrants: Sequence[Graded], cases: int, mutations: Mutations | None) -> str:
    sentence = _levels([entrant for entrant in entrants if not entrant.stale], cases)
    if any(entrant.is_reference and entrant.level != "full" for entrant in entrants):
        return f"The reference does not pass in full, so mend the suite or the reference first. {sentence}"
    if mutations is None or not mutations.total:
        return sentence
    planted = f"{counted(mutations.total, 'fault')} planted in the reference rubric"
    if mutations.missed:
        return f"{sentence} The suite misses {len(mutations.missed):,} of {planted}."
    return f"{sentence} The suite catches all {planted}."


def _levels(current: Sequence[Graded], cases: int) -> str:
    every_case = "the one case" if cases == 1 else f"all {cases:,} cases"
    if not current:
        return f"Nobody has a current result on {'its one case' if cases == 1 else f'its {cases:,} cases'}."
    full = [_named(entrant) for entrant in current if entrant.level == "full"]
    if not full:
        return f"No entrant passes {every_case}; the best result is {current[0].passed:,}."
    opening = f"{listed(full, most=3)} {'passes' if len(full) == 1 else 'pass'} {every_case}"
    partial, others = sum(entrant.level == "partial" for entrant in current), len(current) - len(full)
    rest = [f"{partial} {'conforms' if partial == 1 else 'conform'} in part"] if partial else []
    if none := others - partial:
        rest.append(f"{none} {'does' if none == 1 else 'do'} not conform")
    if others == 1:
        return f"{opening}; the other entrant {rest[0].removeprefix('1 ')}."
    return f"{opening}; of the {others} other entrants, {listed(rest)}." if rest else f"{opening}."


def _named(entrant: Graded) -> str:
    return entrant.auditor.name + (" (self-reported)" if entrant.source == "self_reported" else "")


def standings(entrants: Sequence[Graded]) -> tuple[Standing, ...]:
    ranks = shared_ranks({entrant.auditor.id: entrant.passed for entrant in entrants if not entrant.stale})
    return tuple(
        Standing(
            auditor=entrant.auditor,
            source=entrant.source,
            score=None if entrant.stale else entrant.passed,
            shown=UNKNOWN if entrant.stale else f"{entrant.passed}/{entrant.total}",
            n=entrant.total,
            rank=(rank := ranks.get(entrant.auditor.id)),
            rank_low=rank,
            rank_high=rank,
            level=None if entrant.stale else entrant.level,
            spend=_spend(entrant),
            marks=entrant.marks,
            note=f"not {listed(entrant.failed, most=10)}" if entrant.level == "partial" else "",
        )
        for entrant in entrants
    )


def _spend(entrant: Graded) -> Spend:
    if entrant.source == "computed":
        return Spend(0.0, complete=True)
    return entrant.usage.spend if entrant.usage else Spend()


def reference_check(auditor: Identity, entrants: Sequence[Graded], location: Location) -> Check:
    says = f"the reference auditor {auditor.id} passes every case"
    reference = next((entrant for entrant in entrants if entrant.is_reference), None)
    if reference is None or reference.stale:
        remedy = "hand them in again" if reference and not reference.usage else "run asks for them"
        return Check(says, False, f"it has no current answers; {remedy}", location)
    detail = f"{reference.passed} of {reference.total}"
    if reference.failed:
        faults = [f"{case} ({_fault(reference, case)})" for case in reference.failed]
        detail += f"; not {listed(faults, most=10)}"
    return Check(says, not reference.failed, detail, location)


def _fault(entrant: Graded, case: str) -> str:
    verdict = entrant.verdicts[case]
    return f"wrong {listed(verdict.wrong)}" if verdict.wrong else verdict.reason or verdict.status


def needs(
    entrants: Sequence[Graded],
    waiting: Sequence[Identity],
    cases: Sequence[CaseResult],
    mutations: Mutations | None,
) -> Iterator[Need]:
    if hopeless := [case.id for case in cases if case.failed_by_all]:
        says = f"Every entrant fails {listed(hopeless, most=3)}: check what is expected there."
        yield Need(says, "index.html#cases")
    if stale := [entrant.auditor.name for entrant in entrants if entrant.stale]:
        yield Need(
            f"The answers of {listed(stale, most=3)} are stale, and not ranked.", "index.html#entrants"
        )
    unasked = [entrant.auditor for entrant in entrants if "incomplete" in entrant.marks]
    if names := [auditor.name for auditor in (*waiting, *unasked)]:
        yield Need(f"Cases are still to be put to {listed(names, most=3)}: use run.", "index.html#entrants")
    if mutations and mutations.missed:
        missed = f"{len(mutations.missed):,} of the {mutations.total:,}"
        yield Need(f"No case catches {missed} faults planted in the rubric.", "index.html#faults")
