"""Conformance suites: fixed cases to be answered as a standard says, and a test of those cases."""

from site_builder.studies.suites.grading import CaseVerdict, EntrantResult
from site_builder.studies.suites.loading import Study, check_rubric_auditors, load, requests
from site_builder.studies.suites.mutation import FaultResult, MutationResult
from site_builder.studies.suites.result import CaseResult, SuiteResult, evaluate

__all__ = [
    "CaseResult",
    "CaseVerdict",
    "EntrantResult",
    "FaultResult",
    "MutationResult",
    "Study",
    "SuiteResult",
    "check_rubric_auditors",
    "evaluate",
    "load",
    "requests",
]
