"""Ensembles: how far a panel of judges agrees, how often it is right, and what it costs.

`study` reads the files, `criteria` splits the vote table into one `votes.Votes` per criterion, and `voting`
gives each item a label. `figures` measures the judges and the panel, and `advice` says what to do. `rulings`
holds people's decisions on items, and `review` lists the items that still need one.
`labelling` draws a sample for people to label, and reads their labels as the truth.
`history` follows the judges over dates, which live judges get from `rounds`. `evaluation` calls all of
these and returns a `result.EnsembleResult` per criterion, which `site.ensembles` renders.
"""

from site_builder.studies.ensembles.counts import CountsResult
from site_builder.studies.ensembles.evaluation import evaluate
from site_builder.studies.ensembles.outcomes import ItemOutcome, outcomes
from site_builder.studies.ensembles.result import EnsembleResult
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.study import Ensemble, load, read_table, requests, study_of, with_settings

__all__ = [
    "CountsResult",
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
