"""The tables by slice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.core.values import Estimate
from site_builder.site import cells
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, brief, counted_items, numeric
from site_builder.site.ensembles.item_sets import items_link
from site_builder.site.ensembles.judges import MAX_ROWS, in_order
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.pairs import primary_kappa
from site_builder.studies.ensembles.figures.slices import SliceFigures

# As many columns of figures as fit across a sheet of paper.
_MAX_COLUMNS = 6
_MAX_CELLS = 600


def slice_tables(result: EnsembleResult) -> list[Table]:
    slices, votes, edges = result.slices.largest, result.votes, result.about.bands.edges
    if not slices:
        return []
    tables, judges = [_of_panel(result)], in_order(result)
    kappa = "weighted kappa" if votes.scale.ordered else "kappa"
    if votes.has_truth and not votes.scale.continuous and len(judges) > 1:
        grid = {j.code: [_rate(part.matches[j.code]) for part in slices] for j in judges}
        named = [(cells.auditor(j.identity), grid[j.code]) for j in judges]
        tables += _by_slice("slice-match", "Each judge's match, by slice", "Judge", named, slices)
    if votes.has_truth and slices[0].kappas:
        named = [
            (cells.auditor(j.identity), [brief(s.kappas[j.code], 2, edges) for s in slices]) for j in judges
        ]
        tables += _by_slice(
            "slice-kappa", f"Each judge's {kappa} with the truth, by slice", "Judge", named, slices
        )
    named = [
        (
            Cell(" and ".join(votes.judges[judge].name for judge in pair)),
            [brief(primary_kappa(part.pairs[pair], votes.scale), 2, edges) for part in slices],
        )
        for pair in slices[0].pairs
    ]
    return [*tables, *_by_slice("slice-pairs", f"Each pair's {kappa}, by slice", "Pair", named, slices)]


def _name(part: SliceFigures) -> str:
    return part.name or "(no slice)"


def _rate(match: Estimate) -> Cell:
    return cells.rate(match) if match.n else cells.absent("no votes")


def _of_panel(result: EnsembleResult) -> Table:
    votes, slices, edges = result.votes, result.slices, result.about.bands.edges
    nominal, several = not votes.scale.continuous, len(votes.panel) > 1
    matched = votes.has_truth and nominal
    kappas = Axis.fitting((part.agreement.fleiss for part in slices.largest), edges)
    fields: Fields[SliceFigures] = Fields(
        Field(Column("Slice"), _name),
        Field(numeric("Items"), lambda s: counted_items(s.items, items_link(result, slice=s.name))),
        Field(numeric("Match", "match-rate"), lambda s: _rate(s.match), matched),
        Field(Column("95% interval", axis=Axis(shares=True)), lambda s: cells.plot(s.match), matched),
        Field(
            numeric("Fleiss' kappa", "fleiss-kappa"),
            lambda s: brief(s.agreement.fleiss, 2, edges),
            nominal and several,
        ),
        Field(
            Column("95% interval", axis=kappas),
            lambda s: cells.plot(s.agreement.fleiss),
            nominal and several and not matched,
        ),
        Field(numeric("Alpha", "krippendorffs-alpha"), lambda s: brief(s.agreement.alpha), several),
        Field(numeric("AC1", "ac1"), lambda s: brief(s.agreement.ac1), nominal and several),
        Field(
            numeric("Ties"),
            lambda s: counted_items(s.ties, items_link(result, show="tie", slice=s.name)),
            nominal and result.panel.ties > 0,
        ),
        Field(
            numeric("Unresolved"),
            lambda s: counted_items(s.unresolved, items_link(result, show="unresolved", slice=s.name)),
            nominal and result.panel.unresolved > 0,
        ),
    )
    notes = [f"The {len(slices.largest)} largest of {slices.count:,} slices."] * (
        slices.count > len(slices.largest)
    )
    if several and any(part.agreement.alpha.value is None for part in slices.largest):
        notes.append("A figure is undefined where all votes give one label, or no item has two.")
    return Table(
        "slices", "The panel, by slice", fields.columns, fields.rows(slices.largest), " ".join(notes)
    )


def _by_slice(
    name: str,
    caption: str,
    subject: str,
    named: Sequence[tuple[Cell, list[Cell]]],
    slices: Sequence[SliceFigures],
) -> Iterator[Table]:
    """Tables of one figure by slice, for each entry of `named`. `subject` is the header for those entries.

    The shorter of `named` and `slices` forms the columns, which are split over several tables if too many.
    """
    down = [(cell, figures) for cell, figures in named]
    across = [_name(part) for part in slices]
    if len(named) < len(slices):
        down = [(Cell(title), [figures[index] for _, figures in named]) for index, title in enumerate(across)]
        subject, across = "Slice", [cell.text for cell, _ in named]
    starts = range(0, len(across), _MAX_COLUMNS)
    for start in starts:
        part = slice(start, start + _MAX_COLUMNS)
        table = Table(
            name,
            caption,
            [Column(subject), *map(numeric, across[part])],
            [[cell, *figures[part]] for cell, figures in down],
            limit=min(MAX_ROWS, _MAX_CELLS // len(across)),
        )
        number = start // _MAX_COLUMNS + 1
        numbered = replace(table, name=f"{name}-{number}", caption=f"{caption} ({number} of {len(starts)})")
        yield numbered if len(starts) > 1 else table
