"""The cells of a standing, alike on the leaderboard, the home page and an auditor's page."""

from site_builder.site import addresses, cells
from site_builder.site.table import Cell, Tone
from site_builder.studies.summary import Standing, Summary

_LEVELS: dict[str | None, tuple[str, Tone]] = {
    "full": ("full", "good"),
    "partial": ("partial", "warn"),
    "none": ("not conformant", "bad"),
    "passed": ("passed", "good"),
    "exact": ("exact", "good"),
}


def study_path(study: Summary) -> str:
    return addresses.study_page(study.kind, study.id)


def measure_name(study: Summary) -> str:
    return study.measure[:1].upper() + study.measure[1:] or "Score"


def score_cell(standing: Standing) -> Cell:
    if standing.score is None:
        return cells.absent(standing.shown)
    return cells.rate(standing.rate) if standing.rate else Cell(standing.shown, standing.score)


def rank_cell(standing: Standing) -> Cell:
    return cells.absent("unranked") if standing.rank is None else cells.count(standing.rank)


def rank_range_cell(standing: Standing) -> Cell:
    low, high = standing.rank_low, standing.rank_high
    if low is None or high is None:
        return cells.absent("no range")
    return Cell(str(low) if low == high else f"{low} to {high}")


def level_cell(standing: Standing) -> Cell:
    if standing.level is None:
        return cells.absent("no level")
    return cells.status(*_LEVELS.get(standing.level, (standing.level, "bad")), standing.note)


def source_cell(standing: Standing) -> Cell:
    return Cell(standing.source.replace("_", "-"))


def kind_cell(standing: Standing) -> Cell:
    who = standing.auditor
    return Cell(who.kind or "not stated", note=who.family or "", absent=who.kind is None)
