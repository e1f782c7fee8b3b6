"""A suite's overview and tabs: the ranking, the results per case, and the faults that the suite misses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import listed
from site_builder.records import Usage
from site_builder.site import cells
from site_builder.site.addresses import rubric_page
from site_builder.site.overview import Layout, first_rows
from site_builder.site.suites import paths, wording
from site_builder.site.suites.verdict import verdict
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.suites import CaseVerdict, EntrantResult, FaultResult, SuiteResult
from site_builder.studies.suites.grading import Status

_ENTRANTS_PER_TABLE = 6
_MAX_CELLS = 4_000
_MAX_NAMED = 100
_FIRST_NAMED = 2
_SOURCES = {"computed": "computed", "recorded": "recorded", "self_reported": "handed in"}

# The kinds of fault, most serious first: an untested rule matters more than an untested clause.
_ASPECTS = {
    "weight": "The weight of",
    "boost": "The worth of",
    "cap": "The presence of",
    "cap value": "The value of",
    "lift": "The lift of",
    "keywords": "Among keywords",
    "tier": "The start of",
    "condition": "The condition of",
}
_REMEDIES = (
    "Tighten: the fault changes that case's output, but within what the case allows."
    " Add a case: it changes the output of none."
)


def layout(result: SuiteResult) -> Layout:
    entrants = _entrants_table(result, _MAX_NAMED)
    first = first_rows(_entrants_table(result, _FIRST_NAMED))
    is_cut = first.shown < first.count or first.rows != entrants.rows
    header = {"suite_version": result.version, "inputs_hash": result.inputs_hash}
    context = {
        "result": result,
        "claimants": [entrant for entrant in result.entrants if entrant.level == "full"],
        "entrants": entrants,
        "first_entrants": first,
        "matrices": list(_matrices(result)),
        "failed_by_all": [case.id for case in result.cases if case.failed_by_all],
        "calls": _calls_table(result.entrants),
        "faults": _fault_tables(result) if result.mutations else None,
        "rubric_page": rubric_page(result.rubric.id) if result.rubric else None,
        "inputs_file": paths.inputs_file(result),
        "header": dump_json({**header, "name": "Your agent", "kind": "program"}),
        "first_answer": f'{{"id": {dump_json(result.cases[0].id)}, "output": {{…}}}}',
    }
    tabs = {"Entrants": "entrants.html"} if is_cut else {}
    tabs["Cases"] = "cases.html"
    if result.mutations:
        tabs["Testing the suite"] = "faults.html"
    return Layout(result.summary, verdict(result), tabs | {"How to enter": "entering.html"}, context)


def _entrants_table(result: SuiteResult, most: int) -> Table:
    """The ranking table, which also lists each entrant's cases not passed.

    It names up to `most` cases per outcome for an entrant with a partial pass, and only a few for the others.
    """
    near = [Column("Near the reference", True, "near-the-reference")] if result.compared else []
    columns = [
        Column("Rank", numeric=True),
        Column("Entrant"),
        Column("Passed", numeric=True),
        Column("Level", term="conformance-level"),
        *near,
        Column("Cases not passed", term="case-outcome", wide=True),
    ]
    rows = [
        [
            cells.absent("unranked") if standing.rank is None else cells.count(standing.rank),
            cells.auditor(entrant.auditor, entrant.marks),
            cells.absent()
            if entrant.stale
            else Cell(standing.shown, entrant.passed, _SOURCES[entrant.source]),
            cells.status(*wording.level(entrant)),
            *([wording.nearness_cell(entrant)] if near else []),
            Cell(
                wording.shortfall(entrant, most if entrant.level == "partial" else _FIRST_NAMED) or "None.",
                whole=wording.shortfall(entrant, None),
            ),
        ]
        for entrant, standing in zip(result.entrants, result.summary.standings, strict=True)
    ]
    note = (
        f"Near the reference: {wording.margins(result)} of its answer. It changes no level." if near else ""
    )
    return Table(
        "ranking", "Entrants, by cases passed", columns, rows, note, "Nobody has entered yet.", heading=1
    )


def _matrices(result: SuiteResult) -> Iterator[Table]:
    """Yield the cases-by-entrants table, split by columns so that each piece fits a printed page."""
    entrants = result.entrants
    limit = max(10, min(500, _MAX_CELLS // max(len(entrants), 1)))
    cases = list(result.cases)
    if len(cases) > limit:
        cases.sort(key=lambda case: sum(e.verdicts[case.id].status == "passed" for e in entrants))
    for start in range(0, len(entrants) or 1, _ENTRANTS_PER_TABLE):
        group = entrants[start : start + _ENTRANTS_PER_TABLE]
        rows = [
            [
                Cell(
                    case.id,
                    path=paths.case_page(result, case.id),
                    marks=("every entrant fails",) if case.failed_by_all else (),
                ),
                *(_outcome_cell((v := e.verdicts[case.id]).status, v.stale, v.wrong) for e in group),
            ]
            for case in cases
        ]
        columns = [Column("Case"), *(Column(entrant.auditor.name) for entrant in group)]
        caption = "Each entrant on each case"
        if len(entrants) > _ENTRANTS_PER_TABLE:
            caption += f" (entrants {start + 1} to {start + len(group)})"
        note = "Under a failed case stand the fields that were wrong."
        yield Table(f"outcomes-{start // _ENTRANTS_PER_TABLE + 1}", caption, columns, rows, note, limit=limit)


@lru_cache(maxsize=1024)
def _outcome_cell(status: Status, stale: bool, wrong: tuple[str, ...]) -> Cell:
    """The cell for one case's outcome. Cached, as a large suite has 100,000 cells but few distinct ones."""
    return wording.verdict_cell(CaseVerdict(status, stale=stale), listed(wrong, most=2))


def _calls_table(entrants: Sequence[EntrantResult]) -> Table | None:
    titles = ["Replies", "Unusable", "No reply", "Tokens in", "Tokens out", "Spend", "Mean latency"]
    columns = [Column("Entrant"), *(Column(title, numeric=True) for title in titles)]
    rows = [[cells.auditor(entrant.auditor), *_usage(entrant.usage)] for entrant in entrants if entrant.usage]
    return Table("calls", "Recorded calls", columns, rows) if rows else None


def _usage(usage: Usage) -> list[Cell]:
    tokens = [
        cells.count(count) if usage.tokens_complete or count is None else Cell(f"at least {count:,}")
        for count in (usage.input_tokens, usage.output_tokens)
    ]
    counts = map(cells.count, (usage.replies, usage.unusable, usage.failed))
    return [*counts, *tokens, cells.spend(usage.spend), cells.milliseconds(usage.latency_ms)]


@dataclass(frozen=True)
class FaultTables:
    """The mutation test's tables.

    `untested` maps a heading such as "The weight of" to the rules that have a missed fault of that kind.
    """

    untested: dict[str, str]
    aspects: list[str]
    missed: Table
    harmless: Table
    caught: Table


def _fault_tables(result: SuiteResult) -> FaultTables:
    assert result.mutations is not None
    missed = sorted(result.mutations.missed, key=lambda tested: list(_ASPECTS).index(tested.aspect))
    aspects = list(dict.fromkeys(tested.aspect for tested in missed))
    untested = {
        _ASPECTS[aspect]: listed(
            dict.fromkeys(tested.rule for tested in missed if tested.aspect == aspect), most=12
        )
        for aspect in aspects
    }
    fault, kind = Column("Fault", wide=True), Column("Kind")
    missed_rows = [
        Row([tested.says, tested.aspect, _remedy(tested)], facets={"kind": tested.aspect})
        for tested in missed
    ]
    harmless_rows = [[tested.says, tested.harmless_because] for tested in result.mutations.harmless]
    caught_rows: list[list[Cell | str]] = [
        [tested.says, tested.aspect, Cell(tested.caught_by, path=paths.case_page(result, tested.caught_by))]
        for tested in result.mutations.caught
        if tested.caught_by
    ]
    return FaultTables(
        untested,
        list(aspects),
        Table(
            "missed",
            "Faults that no case catches",
            [fault, kind, Column("To catch it", wide=True)],
            missed_rows,
            _REMEDIES,
        ),
        Table(
            "harmless",
            "Faults that cannot change any output",
            [fault, Column("Why", wide=True)],
            harmless_rows,
        ),
        Table("caught", "Faults that a case catches", [fault, kind, Column("First caught by")], caught_rows),
    )


def _remedy(finding: FaultResult) -> str:
    if not finding.changes:
        return "Add a case"
    return f"Tighten {listed(finding.changes, 'or', most=1)}"
