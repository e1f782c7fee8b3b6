"""The biases that matter, in words."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, figure, listed
from site_builder.studies.ensembles.bias.terms import Bias, Biases, Term

# What a negative and a positive term favour.
_FAVOURED: dict[Term, tuple[str, str]] = {
    "position": ("the answer shown second", "the answer shown first"),
    "length": ("shorter answers", "longer answers"),
    "family": ("other families than its own", "its own family"),
}
_MOST_NAMED = 2


def favoured(bias: Bias) -> str:
    return _FAVOURED[bias.term][(bias.estimate.value or 0) > 0]


def in_short(named: Sequence[Bias]) -> str:
    """The first of the biases, without figures, for the verdict's first line."""
    first, others = named[0], len({bias.judge for bias in named}) - 1
    more = f"; {counted(others, 'more judge')} {'is' if others == 1 else 'are'} biased" * bool(others)
    return f"{first.judge.name} favours {favoured(first)}{more}."


def sentence(named: Sequence[Bias], biases: Biases) -> str:
    """The first two of the biases, with their sizes."""
    by_judge: dict[Identity, list[str]] = {}
    for bias in named[:_MOST_NAMED]:
        by_judge.setdefault(bias.judge, []).append(f"{favoured(bias)} ({_amount(bias, biases)})")
    clauses = listed(f"{judge.name} favours {listed(what)}" for judge, what in by_judge.items())
    rest = len(named) - _MOST_NAMED
    more = f"; the table of biases has {rest:,} more" if rest > 0 else ""
    against = {
        "truth": "Compared with the truth",
        "humans": "Compared with the people",
        None: "Over both orders",
    }
    return f"{against[biases.reference]}, {clauses}{more}."


def _amount(bias: Bias, biases: Biases) -> str:
    size = abs(bias.estimate.value or 0)
    amount = (
        f"{figure(size, 2)} on the scale" if biases.kind == "rating" else f"{figure(100 * size, 0)} points"
    )
    return f"by {amount}{' for each doubling' * (bias.term == 'length')}"
