"""Doubts: checks on the votes as they were read, for signs that the reader guessed wrongly.

The checks are in `copies`, `unshared`, `off_scale`, `swapped` and `layout`, and `checks` runs them when a
study is loaded. `doubt` spells the option that settles each. While one stands the study gives no advice, and
`withholding` takes the ranks and the meaningless figures out of its result.

A new check returns a `Doubt` or None, is listed in `checks._doubts` and in `settings.DoubtCode`, and must
keep `tests.benchmarks.false_doubts` under its goal.
"""

from site_builder.studies.ensembles.doubts.checks import Doubts, doubts_of
from site_builder.studies.ensembles.doubts.doubt import Doubt

__all__ = ["Doubt", "Doubts", "doubts_of"]
