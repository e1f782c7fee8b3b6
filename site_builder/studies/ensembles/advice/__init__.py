"""From figures to a decision: which judges to keep, what that costs, and what a person must settle."""

from site_builder.studies.ensembles.advice.advice import REVIEW_PAGE, Advice, advise
from site_builder.studies.ensembles.advice.rulings import Rulings, read_rulings

__all__ = ["REVIEW_PAGE", "Advice", "Rulings", "advise", "read_rulings"]
