"""The tables of agreement: the panel's coefficients, its bands, and the pairs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from site_builder.core.phrasing import counted, figure
from site_builder.core.values import Bands, Estimate
from site_builder.site import cells
from site_builder.site.addresses import METHODS
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, brief, counted_items, numeric
from site_builder.site.ensembles.item_sets import pair_link
from site_builder.site.table import Cell, Column, CsvData, Row, Table, Value
from site_builder.stats.crowds import MAX_PANEL, MIN_CROWD_ITEMS
from site_builder.stats.pair_agreement import PairAgreement
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.agreement import NO_ORDER
from site_builder.studies.ensembles.figures.pairs import (
    Pair,
    closest_pairs,
    farthest_pairs,
    primary_kappa,
)
from site_builder.studies.ensembles.figures.panel import is_skewed

CROWD_PAIRS = (
    f"With more than {MAX_PANEL} judges, a pair is listed only if it shares {MIN_CROWD_ITEMS} items, "
    f"and where very many do, only among the {MAX_PANEL} busiest judges."
)
_ALL_PAIRS_UP_TO = 15
_AT_EACH_END = 7
_ON_SKEW = " Where one label dominates (skewed), kappa is low although agreement is high: read AC1 beside it."


@dataclass(frozen=True)
class _Measure:
    name: str
    term: str
    among: str
    estimate: Estimate
    banded: bool = False


def _measures(result: EnsembleResult) -> Iterator[_Measure]:
    panel, votes = result.panel, result.votes
    agreement, judges = panel.agreement, counted(len(votes.panel), "judge")
    categories, several = not votes.scale.continuous, len(votes.panel) > 1
    graded = votes.scale.graded
    if several and categories:
        yield _Measure("Fleiss' kappa", "fleiss-kappa", judges, agreement.fleiss, banded=not graded)
        if votes.has_truth:
            name, among = "Fleiss' kappa with the truth", f"{judges} and the truth"
            yield _Measure(name, "fleiss-kappa", among, panel.fleiss_with_truth, banded=not graded)
    if several:
        yield _Measure(
            "Krippendorff's alpha", "krippendorffs-alpha", votes.scale.level, agreement.alpha, banded=graded
        )
    if panel.icc.value is not None:
        yield _Measure("Intraclass correlation", "intraclass-correlation", "ICC(2,1)", panel.icc)
    if several and categories:
        yield _Measure("Gwet's AC1", "ac1", "", agreement.ac1)
        yield _Measure("Plain agreement", "agreement", "share of pairs of votes", agreement.agreement)
    if panel.people and panel.people is not agreement:
        among = f"baseline: {len(votes.humans):,} people"
        if categories:
            yield _Measure(
                "Fleiss' kappa among people", "baselines", among, panel.people.fleiss, banded=not graded
            )
        yield _Measure("Alpha among people", "baselines", among, panel.people.alpha, banded=graded)


def panel_table(result: EnsembleResult, places: int) -> Table | None:
    measures, bands = list(_measures(result)), result.about.bands
    if not measures:
        return None
    banded = any(measure.banded for measure in measures)
    axis = Axis.fitting((measure.estimate for measure in measures), bands.edges)
    fields: Fields[_Measure] = Fields(
        Field(Column("Measure"), lambda m: Cell(m.name, note=m.among, path=f"{METHODS}#{m.term}")),
        Field(numeric("Value"), lambda m: cells.coefficient(m.estimate, places, bands.edges)),
        Field(Column("95% interval", axis=axis), lambda m: cells.plot(m.estimate)),
        Field(Column("Band", term="bands"), lambda m: _band(m.estimate, bands) if m.banded else "", banded),
        Field(numeric("Items"), lambda m: cells.count(m.estimate.n)),
    )
    rows = [Row(fields.row(measure), apart=measure.term == "baselines") for measure in measures]
    note = "The dashed lines are the edges of the bands."
    return Table("panel", "Agreement among the judges", fields.columns, rows, note, sortable=False)


def _band(kappa: Estimate, bands: Bands) -> Cell:
    if kappa.value is None:
        return cells.absent("none")
    wide = kappa.low is not None and kappa.high is not None and len(bands.spanned(kappa.low, kappa.high)) > 1
    return Cell(bands.of(kappa.value).name, note="indicative" if wide else "")


def band_ranges(bands: Bands) -> list[str]:
    """Each band's range of kappa in words, from the highest band down."""
    edges = [figure(edge, 2, [edge]) for edge in bands.edges]
    if not edges:
        return ["any"]
    between = [f"{low} to under {high}" for high, low in pairwise(edges)]
    return [f"{edges[0]} or more", *between, f"under {edges[-1]}"]


def bands_table(result: EnsembleResult) -> Table:
    reading, bands = result.panel.reading, result.about.bands
    rows = []
    for band, kappas in zip(bands.bands, band_ranges(bands), strict=True):
        here, possible = bool(reading and band == reading.band), bool(reading and band in reading.spanned)
        mark = ("this panel",) if here else ("within the interval",) if possible else ()
        rows.append(Row([Cell(band.name, marks=mark), kappas, band.action], apart=here))
    coefficient = "Alpha" if result.votes.scale.graded else "Fleiss' kappa"
    columns = [Column("Band", term="bands"), Column(coefficient), Column("What to do", wide=True)]
    note = "Bands measure agreement, not accuracy: judges can agree and all be wrong."
    return Table("bands", "The bands, and what each calls for", columns, rows, note, sortable=False)


def pair_fields(result: EnsembleResult, shown: list[Pair], places: int = 2) -> list[Field[Pair]]:
    """The columns of a table of pairs, shared by the study's page and an auditor's page."""
    scale, bands = result.votes.scale, result.about.bands
    axis = Axis.fitting((primary_kappa(found, scale) for _, found in shown), bands.edges)
    return [
        Field(numeric("Items"), lambda p: cells.count(p[1].n)),
        Field(numeric("Differ"), lambda p: _differences(result, p), not scale.continuous),
        Field(numeric("Agreement", "agreement"), lambda p: _agreement(p[1]), not scale.continuous),
        Field(numeric("Kappa", "cohens-kappa"), lambda p: _kappa(p[1], bands, places), not scale.continuous),
        Field(
            numeric("Weighted kappa", "weighted-kappa"),
            lambda p: cells.coefficient(p[1].weighted_kappa or NO_ORDER, places, bands.edges),
            scale.ordered,
        ),
        Field(Column("95% interval", axis=axis), lambda p: cells.plot(primary_kappa(p[1], scale))),
        Field(Column("Band", term="bands"), lambda p: _band(primary_kappa(p[1], scale), bands)),
        Field(numeric("AC1", "ac1"), lambda p: brief(p[1].ac1, places), not scale.continuous),
    ]


def _differences(result: EnsembleResult, pair: Pair) -> Cell:
    if (count := _differing(pair[1])) is None:
        return cells.absent("undefined")
    return counted_items(count, pair_link(result, *pair[0], show="disputed"))


def _differing(pair: PairAgreement) -> int | None:
    return None if pair.agreement.value is None else round(pair.n * (1 - pair.agreement.value))


def _agreement(pair: PairAgreement) -> Cell:
    return cells.rate(replace(pair.agreement, hits=None)) if pair.n else cells.absent("undefined")


def _kappa(pair: PairAgreement, bands: Bands, places: int) -> Cell:
    return replace(
        cells.coefficient(pair.kappa, places, bands.edges),
        marks=("skewed",) * is_skewed(pair.agreement, pair.kappa),
    )


def pairs_table(result: EnsembleResult, places: int) -> Table:
    """A table of every pair or, if there are many, of those that agree least and most. The CSV has all."""
    judges, scale, every = result.votes.judges, result.votes.scale, len(result.pairs) <= _ALL_PAIRS_UP_TO
    shown = sorted(result.pairs.items())
    if not every:
        least, most = (find(shown, scale, _AT_EACH_END) for find in (farthest_pairs, closest_pairs))
        shown = list(dict([*least, *reversed(most)]).items())
    fields = Fields(
        Field[Pair](Column("Judge"), lambda p: cells.auditor(judges[p[0][0]])),
        Field[Pair](Column("With"), lambda p: cells.auditor(judges[p[0][1]])),
        *pair_fields(result, shown, places),
    )
    parts = [
        f"{name}{end}"
        for name in ("Agreement", "Kappa", "Weighted kappa", "AC1")
        for end in ("", " low", " high")
    ]
    return Table(
        "pairs",
        "Each pair of judges" if every else "The pairs that agree least, and most",
        fields.columns,
        fields.rows(shown),
        "Over the items that both answered."
        + f" {CROWD_PAIRS}" * result.is_crowd
        + _ON_SKEW * any(is_skewed(pair.agreement, pair.kappa) for _, pair in shown),
        empty=CROWD_PAIRS if result.is_crowd else "No two judges answered the same item.",
        csv_data=None
        if every
        else CsvData(
            len(result.pairs),
            ["Judge", "With", "Items", *parts, "Differ", "Band"],
            lambda: _pair_rows(result),
        ),
    )


def _pair_rows(result: EnsembleResult) -> Iterator[list[Value]]:
    judges = result.votes.judges
    for (first, second), found in sorted(result.pairs.items()):
        estimates = (found.agreement, found.kappa, found.weighted_kappa or NO_ORDER, found.ac1)
        figures = [part for e in estimates for part in (e.value, e.low, e.high)]
        kappa = primary_kappa(found, result.votes.scale).value
        band = None if kappa is None else result.about.bands.of(kappa).name
        yield [judges[first].name, judges[second].name, found.n, *figures, _differing(found), band]
