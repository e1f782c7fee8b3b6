"""Repeated scoring: two judges argue high and low over several runs, and a third may break their ties."""

from site_builder.studies.scorings.calls import Call, Mark
from site_builder.studies.scorings.candidates import Candidate, Cell, Run
from site_builder.studies.scorings.histogram import Bin
from site_builder.studies.scorings.loading import load
from site_builder.studies.scorings.result import ScoringResult, evaluate
from site_builder.studies.scorings.study import Scoring, requests, with_settings
from site_builder.studies.scorings.uses import JudgeUse, TieBreakUse

__all__ = [
    "Bin",
    "Call",
    "Candidate",
    "Cell",
    "JudgeUse",
    "Mark",
    "Run",
    "Scoring",
    "ScoringResult",
    "TieBreakUse",
    "evaluate",
    "load",
    "requests",
    "with_settings",
]
