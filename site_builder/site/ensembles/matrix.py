"""The kappa matrix as it is drawn: its cells, shades, legend and blocks for print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from site_builder.auditors import Identity
from site_builder.core.phrasing import figure
from site_builder.core.values import Bands, settled
from site_builder.site.ensembles.agreement import band_ranges
from site_builder.site.ensembles.item_sets import pair_link
from site_builder.site.table import Column, CsvData, Table, Value
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.pairs import MAX_UNCLUSTERED_JUDGES, kappa_between

# As many columns as fit across a sheet of paper beside the judges' names.
_NAMED_IN_PRINT = 6
_NUMBERED_IN_PRINT = 18
_SHADES = 4


@dataclass(frozen=True)
class Matrix:
    """The kappa matrix, ready for its template.

    Attributes:
        codes: The judge code of each row and column.
        numbered: Whether columns are headed by numbers, because names would not fit.
        rows: Each cell as (text, CSS class, link to the items on which the pair differs).
        blocks: The ranges of columns that are printed together.
        legend: Each CSS class with its meaning.
    """

    title: str
    codes: tuple[int, ...]
    judges: tuple[Identity, ...]
    numbered: bool
    rows: tuple[tuple[tuple[str, str, str], ...], ...]
    blocks: tuple[range, ...]
    legend: tuple[tuple[str, str], ...]
    download: Table

    @property
    def has_gaps(self) -> bool:
        return any(shade == "none" for row in self.rows for _, shade, _ in row)


def kappa_matrix(result: EnsembleResult, codes: Sequence[int], *, compact: bool = False) -> Matrix:
    """Lay out the matrix for these judges. A `compact` one numbers its columns to fit half a page."""
    numbered = compact or len(codes) > MAX_UNCLUSTERED_JUDGES
    title = "Weighted kappa" if result.votes.scale.ordered else "Cohen's kappa"
    rows = tuple(tuple(_cell(result, a, b, numbered) for b in codes) for a in codes)
    width = ceil(len(codes) / ceil(len(codes) / (_NUMBERED_IN_PRINT if numbered else _NAMED_IN_PRINT)))
    return Matrix(
        title,
        tuple(codes),
        tuple(result.votes.judges[code] for code in codes),
        numbered,
        rows,
        tuple(range(start, min(start + width, len(codes))) for start in range(0, len(codes), width)),
        _legend(result.about.bands),
        _download(result, title, result.matrix_order),
    )


def _cell(result: EnsembleResult, first: int, second: int, numbered: bool) -> tuple[str, str, str]:
    if first == second:
        return "", "self", ""
    pair, kappa = (
        result.pairs.get((min(first, second), max(first, second))),
        kappa_between(result.pairs, result.votes.scale, first, second),
    )
    path = pair_link(result, first, second, show="disputed") if pair and pair.n else ""
    if kappa is None:
        return "n/a" if numbered else "undefined", "none", path
    # Rounding down onto a band's edge keeps the value in its band, so it needs no extra digits.
    limits = (Decimal(0), Decimal(1), *result.about.bands.edges)
    edges = [edge for edge in limits if edge > settled(kappa) or edge * 100 % 1]
    text = figure(kappa, 2, edges)
    return text.replace("0.", ".", 1) if numbered else text, shade(kappa, result.about.bands), path


def shade(kappa: float, bands: Bands) -> str:
    """A cell's CSS class: `k0` below zero, and `k1` to `k4` from the lowest band to the highest."""
    return "k0" if settled(kappa) < 0 else _band_shade(bands.bands.index(bands.of(kappa)), len(bands.bands))


def _band_shade(index: int, count: int) -> str:
    return f"k{_SHADES - round(index * (_SHADES - 1) / max(count - 1, 1))}"


def _legend(bands: Bands) -> tuple[tuple[str, str], ...]:
    named = zip(bands.bands, band_ranges(bands), strict=True)
    entries = [
        (_band_shade(i, len(bands.bands)), f"{band.name}, {span}") for i, (band, span) in enumerate(named)
    ]
    return (*entries, ("k0", "below 0"))


def _download(result: EnsembleResult, title: str, codes: Sequence[int]) -> Table:
    names = [result.votes.judges[code].name for code in codes]

    def rows() -> list[list[Value]]:
        return [
            [name, *(kappa_between(result.pairs, result.votes.scale, a, b) for b in codes)]
            for name, a in zip(names, codes, strict=True)
        ]

    return Table(
        "kappa-matrix",
        f"{title} of each pair",
        [Column("Judge")],
        [],
        csv_data=CsvData(len(codes), ["Judge", *names], rows),
    )
