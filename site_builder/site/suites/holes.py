"""The section on testing the suite: which planted faults its cases miss."""

from dataclasses import dataclass

from site_builder.core.phrasing import listed
from site_builder.site.suites import paths
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.suites import Finding, SuiteResult

# The gravest first: a rule that can go missing matters more than a clause that can.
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


@dataclass(frozen=True)
class Holes:
    """`untested` lists the rules with a missed fault, under what about them is untested."""

    untested: dict[str, str]
    aspects: list[str]
    missed: Table
    harmless: Table
    caught: Table


def holes(result: SuiteResult) -> Holes:
    assert result.mutations is not None
    missed = sorted(result.mutations.missed, key=lambda one: list(_ASPECTS).index(one.aspect))
    aspects = list(dict.fromkeys(one.aspect for one in missed))
    untested = {
        _ASPECTS[aspect]: listed(dict.fromkeys(one.rule for one in missed if one.aspect == aspect), most=12)
        for aspect in aspects
    }
    fault, kind = Column("Fault", wide=True), Column("Kind")
    missed_rows = [Row([one.says, one.aspect, _remedy(one)], facets={"kind": one.aspect}) for one in missed]
    harmless_rows = [[one.says, one.harmless_because] for one in result.mutations.harmless]
    caught_rows: list[list[Cell | str]] = [
        [one.says, one.aspect, Cell(one.caught_by, path=paths.case_page(result, one.caught_by))]
        for one in result.mutations.caught
        if one.caught_by
    ]
    return Holes(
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


def _remedy(finding: Finding) -> str:
    if not finding.changes:
        return "Add a case"
    return f"Tighten {listed(finding.changes, 'or', most=1)}"
