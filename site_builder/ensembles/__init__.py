"""Ensemble baselines: how far a panel of judges agrees, how often it is right, and what it costs.

A study's votes make one trip: `loading` and `study` read them, `criteria` turns them into `Ballots`,
`deciding` gives each item a label, and `evaluation` gathers the figures into a result for each criterion.
"""

from site_builder.ensembles.evaluation import evaluate
from site_builder.ensembles.loading import load
from site_builder.ensembles.outcomes import ItemOutcome, outcomes
from site_builder.ensembles.result import EnsembleResult
from site_builder.ensembles.settings import Settings
from site_builder.ensembles.study import Ensemble, read_table, requests, study_of, with_settings

__all__ = [
    "Ensemble",
    "EnsembleResult",
    "ItemOutcome",
    "Settings",
    "evaluate",
    "load",
    "outcomes",
    "read_table",
    "requests",
    "study_of",
    "with_settings",
]
