"""Repeated scoring: rank candidates by the scores of two judges over several runs.

One judge argues for high scores and the other for low ones. A third judge may break their ties.
"""

from site_builder.studies.scorings.candidates import Call, Candidate, Cell, Mark, Run
from site_builder.studies.scorings.histogram import Bin
from site_builder.studies.scorings.judges import JudgeStats, TieBreakStats
from site_builder.studies.scorings.result import ScoringResult, evaluate
from site_builder.studies.scorings.study import Scoring, load, requests, with_settings

__all__ = [
    "Bin",
    "Call",
    "Candidate",
    "Cell",
    "JudgeStats",
    "Mark",
    "Run",
    "Scoring",
    "ScoringResult",
    "TieBreakStats",
    "evaluate",
    "load",
    "requests",
    "with_settings",
]
