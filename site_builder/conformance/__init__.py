"""Conformance suites: fixed cases to be answered as a standard says, and a test of those cases."""

from site_builder.conformance.entrants import check_rubric_auditors
from site_builder.conformance.evaluation import evaluate
from site_builder.conformance.grading import Graded, Verdict
from site_builder.conformance.loading import Study, load, requests
from site_builder.conformance.mutation import Finding, Mutations
from site_builder.conformance.results import CaseResult, SuiteResult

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
