"""An ensemble's section on an auditor's page: the judges that it agrees with, and its misses."""

from __future__ import annotations

from site_builder.site import cells
from site_builder.site.addresses import slug
from site_builder.site.ensembles.agreement import CROWD_PAIRS, pair_fields
from site_builder.site.ensembles.columns import Field, Fields
from site_builder.site.ensembles.confusions import truth_crosstabs
from site_builder.site.ensembles.logs import misses_table
from site_builder.site.page import Fragment
from site_builder.site.table import Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.pairs import Pair, closest_pairs

_MAX_PARTNERS = 8


def auditor_section(result: EnsembleResult, auditor_id: str) -> Fragment | None:
    """The section for one auditor, or None if it is not a judge in this result."""
    judge = result.judge_by_id.get(auditor_id)
    if judge is None:
        return None
    prefix, scored = f"ensemble-{slug(result.summary.id)}", judge.match.value is not None
    context = {
        "judge": judge,
        "measure": result.panel.measure.title,
        "scale": result.votes.scale,
        "edges": result.about.bands.edges,
        "partners": _partners(result, judge.code, f"{prefix}-partners") if len(result.judges) > 1 else None,
        "confusion": truth_crosstabs(result, [judge.code], f"{prefix}-confusion"),
        "misses": misses_table(result, [judge.code], f"{prefix}-misses") if scored else None,
    }
    return Fragment("ensembles/auditor.html", context)


def _partners(result: EnsembleResult, judge: int, name: str) -> Table:
    met = result.pairs_by_judge.get(judge, [])
    shown = closest_pairs(met, result.votes.scale, _MAX_PARTNERS)
    fields = Fields(
        Field[Pair](Column("With"), lambda p: cells.auditor(result.votes.judges[sum(p[0]) - judge])),
        *pair_fields(result, shown),
    )
    note = (
        f"The closest {len(shown)} of {len(met):,}; the study's page has all."
        if len(met) > len(shown)
        else ""
    )
    empty = CROWD_PAIRS if result.is_crowd else "It answered no item that another judge answered."
    return Table(name, "Whom it agrees with", fields.columns, fields.rows(shown), note, empty)
