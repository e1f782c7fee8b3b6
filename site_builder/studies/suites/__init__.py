"""Conformance suites: fixed cases to be answered as a standard says, and a test of those cases."""

from site_builder.studies.suites.entrants import check_rubric_auditors
from site_builder.studies.suites.evaluation import evaluate
from site_builder.studies.suites.grading import Graded, Verdict
from site_builder.studies.suites.loading import Study, load, requests
from site_builder.studies.suites.mutation import Finding, Mutations
from site_builder.studies.suites.results import CaseResult, SuiteResult

__all__ = [
    "CaseResult",
    "Finding",
    "Graded",
    "Mutations",
    "Study",
    "SuiteResult",
    "Verdict",
    "check_rubric_auditors",
    "evaluate",
    "load",
    "requests",
]
