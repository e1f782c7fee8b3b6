"""Ensemble baselines: how far a panel of judges agrees, how often it is right, and what it costs.

A study's votes make one trip: `loading` and `study` read them, `criteria` turns them into `Ballots`,
`deciding` gives each item a label, and `evaluation` gathers the figures into a result for each criterion.
"""

from site_builder.studies.ensembles.evaluation import evaluate
from site_builder.studies.ensembles.outcomes import ItemOutcome, outcomes
from site_builder.studies.ensembles.result import EnsembleResult
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.study import Ensemble, load, read_table, requests, study_of, with_settings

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
