"""The table of the judges' position, length and own-family bias."""

from __future__ import annotations

from dataclasses import replace

from site_builder.core.phrasing import listed
from site_builder.site import cells
from site_builder.site.ensembles.columns import numeric
from site_builder.site.ensembles.judges import MAX_ROWS, in_order
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.bias.terms import TERMS, Bias, Biases, Term
from site_builder.studies.ensembles.bias.wording import favoured

_TITLES: dict[Term, str] = {"position": "Shown first", "length": "Twice as long", "family": "Own family"}
_SCORES = {
    "pass_rate": "the chance of a pass",
    "rating": "the rating",
    "strength": "an answer's chance of winning",
}
_HELD = {
    "truth": "among items with the same truth",
    "humans": "among items that the people scored alike",
    None: "over the items seen in both orders",
}


def bias_table(result: EnsembleResult) -> Table | None:
    """The table of each judge's biases.

    None if no bias could be measured, or if the lengths were only guessed and no bias was found.
    """
    biases = result.biases
    measured = {
        t for own in biases.by_judge.values() for t, bias in own.items() if bias.estimate.value is not None
    }
    if not measured or not (biases.expected or biases.named()):
        return None
    terms = [term for term in TERMS if term in measured]
    rows: list[list[Cell | str]] = [
        [
            cells.auditor(judge.identity),
            *(_cell(own.get(term)) for term in terms),
            _finding(list(own.values())),
        ]
        for judge in in_order(result)
        if (own := biases.by_judge.get(judge.code))
    ]
    columns = [Column("Judge"), *(numeric(_TITLES[term], "bias-terms") for term in terms), Column("Favours")]
    return Table("biases", "What sways each judge?", columns, rows, _note(biases, terms), limit=MAX_ROWS)


def _cell(bias: Bias | None) -> Cell:
    if bias is None:
        return cells.absent("none here")
    cell = cells.coefficient(bias.estimate, 2)
    return replace(cell, text=f"+{cell.text}") if (bias.estimate.value or 0) >= 0.005 else cell


def _finding(own: list[Bias]) -> Cell:
    if named := [bias for bias in own if bias.matters]:
        note = "or real quality" * any(bias.doubtful for bias in named)
        return cells.status(listed(map(favoured, named)), "warn", note)
    if slight := [favoured(bias) for bias in own if bias.significant]:
        return Cell(listed(slight), note="only slightly")
    return Cell("nothing shown") if any(bias.estimate.value is not None for bias in own) else cells.absent()


def _note(biases: Biases, terms: list[Term]) -> str:
    said = [f"The change in {_SCORES[biases.kind]}, {_HELD[biases.reference]}, with its 95% interval."]
    if "length" in terms:
        said.append(f"Lengths come from {listed(f'“{header}”' for header in biases.length_from)}.")
    named = {bias.term for bias in biases.named()}
    if "position" in named:
        said.append("Asking in both orders and averaging cancels a preference for a position.")
    if named - {"position"}:
        said.append("If the reference is noisy, real quality can look like a bias for length or family.")
    return " ".join(said)
