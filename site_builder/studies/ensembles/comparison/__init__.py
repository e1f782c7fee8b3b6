"""Comparing two versions of a judge on the same items: is the second better, worse or the same?

`version` holds one version's predictions, and `comparison` compares two. `moves` finds the slices and labels
that changed, `declared` makes the comparisons that the settings ask for, and `wording` gives the sentences.
"""

from site_builder.studies.ensembles.comparison.comparison import Comparison, compare
from site_builder.studies.ensembles.comparison.version import Version

__all__ = ["Comparison", "Version", "compare"]
