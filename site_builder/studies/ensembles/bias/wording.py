"""The biases that matter, in words."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import counted, figure, listed
from site_builder.studies.ensembles.bias.terms import Bias, Biases, Term

# What a negative and a positive term favour.
_FAVOURED: dict[Term, tuple[str, str]] = {
    "position": ("the second answer", "the first answer"),
    "length": ("shorter answers", "longer answers"),
    "family": ("other families than its own", "its own family"),
}
_MOST_NAMED = 2


def favoured(bias: Bias) -> str:
    return _FAVOURED[bias.term][(bias.estimate.value or 0) > 0]


def _favours(bias: Bias) -> str:
    return "may favour" if bias.doubtful else "favours"


def in_short(named: Sequence[Bias]) -> str:
    """Describe the first bias without figures and count the other biased judges, for the verdict."""
    first, others = named[0], len({bias.judge for bias in named}) - 1
    verb = "may be" if any(bias.doubtful for bias in named) else "is" if others == 1 else "are"
    more = f"; {counted(others, 'more judge')} {verb} biased" * bool(others)
    return f"{first.judge.name} {_favours(first)} {favoured(first)}{more}."


def sentence(named: Sequence[Bias], biases: Biases) -> str:
    """A sentence that describes the first two biases in `named`, with their sizes."""
    by_subject: dict[str, list[str]] = {}
    for bias in named[:_MOST_NAMED]:
        subject = f"{bias.judge.name} {_favours(bias)}"
        by_subject.setdefault(subject, []).append(f"{favoured(bias)} ({_amount(bias, biases)})")
    clauses = listed(f"{subject} {listed(what)}" for subject, what in by_subject.items())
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
