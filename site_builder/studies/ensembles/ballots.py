"""One criterion's votes as every figure sees them: one vote for each judge and item that met.

The arrays have an entry a vote, never judges by items, so that memory follows the votes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from site_builder.auditors import Identity
from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.scale import NONE, Mask, Scale


@dataclass(frozen=True, eq=False)
class Ballots:
    """Votes sorted by judge and then by item. Judges and items are coded by their place in the tuples.

    `panel` is in the order that breaks ties. `extra` is the judge outside it who is asked about ties.
    `label` and `truth` (an entry an item) hold joint codes, with NONE for a failed vote or no truth.
    `cost` and `latency` hold NaN where unknown, and are None where nothing is known.
    """

    items: Sequence[str]
    judges: tuple[Identity, ...]
    scale: Scale
    panel: tuple[int, ...]
    judge: Codes
    item: Codes
    label: Codes
    truth: Codes
    cost: Floats | None = None
    latency: Floats | None = None
    humans: tuple[int, ...] = ()
    extra: int | None = None

    @cached_property
    def verdict(self) -> Codes:
        return self.scale.verdict_of[self.label] if self.scale.has_modes else self.label

    @cached_property
    def true_verdict(self) -> Codes:
        return self.scale.verdict_of[self.truth]

    @cached_property
    def has_truth(self) -> bool:
        return bool((self.truth != NONE).any())

    @cached_property
    def truth_has_modes(self) -> bool:
        return bool(self.scale.gives_mode[self.truth].any())

    def of(self, judge: int) -> slice:
        """Where a judge's votes stand in the arrays."""
        return slice(self._starts[judge], self._starts[judge + 1])

    def votes_of(self, judges: Iterable[int]) -> Codes:
        """The places of some judges' votes, judge by judge in the order given."""
        kind = np.int32  # Half the memory, and a table never has 2**31 votes.
        runs = [np.arange(self._starts[judge], self._starts[judge + 1], dtype=kind) for judge in judges]
        return np.concatenate(runs) if runs else np.empty(0, dtype=kind)

    def codes(self, *, by_verdict: bool) -> Codes:
        return self.verdict if by_verdict else self.label

    def true_codes(self, *, by_verdict: bool) -> Codes:
        return self.true_verdict if by_verdict else self.truth

    def has_modes(self, judge: int) -> bool:
        return self._with_modes[judge]

    def by_verdict(self, judges: Iterable[int]) -> bool:
        """Whether a group must be compared on verdicts, because one of them never gives failure modes.

        A judge who only ever gave verdicts that take no failure mode has shown nothing of the kind.
        """
        return any(self._omits_modes[judge] for judge in judges)

    def scored_by_verdict(self, judge: int) -> bool:
        """Whether a judge meets the truth on verdicts, because one of the two has no failure modes."""
        return not (self.truth_has_modes and self.has_modes(judge))

    def right(self, judge: int, *, on_verdicts: bool = False) -> Mask:
        """For each vote of a judge, whether it gives the truth. A failed vote, or no truth, is not right."""
        by_verdict, votes = on_verdicts or self.scored_by_verdict(judge), self.of(judge)
        given = self.codes(by_verdict=by_verdict)[votes]
        truth = self.true_codes(by_verdict=by_verdict)[self.item[votes]]
        right: Mask = (given == truth) & (given != NONE)
        return right

    def with_truth(self, truth: Codes) -> Ballots:
        return replace(self, truth=truth)

    @cached_property
    def _starts(self) -> list[int]:
        codes = np.arange(len(self.judges) + 1, dtype=self.judge.dtype)
        return [int(start) for start in np.searchsorted(self.judge, codes)]

    @cached_property
    def _with_modes(self) -> list[bool]:
        return self._uses(self.scale.gives_mode)

    @cached_property
    def _omits_modes(self) -> list[bool]:
        scale = self.scale
        takes_mode = np.isin(scale.verdict_of, scale.verdict_of[scale.gives_mode])
        return [
            used and not moded for used, moded in zip(self._uses(takes_mode), self._with_modes, strict=True)
        ]

    def _uses(self, labels: Mask) -> list[bool]:
        """For each judge, whether it ever gave one of the marked joint labels."""
        if not labels.any():
            return [False] * len(self.judges)
        return [bool(labels[self.label[self.of(judge)]].any()) for judge in range(len(self.judges))]
