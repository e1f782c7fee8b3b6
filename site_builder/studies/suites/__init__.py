"""Conformance suites: fixed test cases that check whether an auditor follows a standard.

`load` reads the cases and each entrant's answers. `evaluate` grades the entrants and, if the reference
auditor is a rubric, tests the suite itself by planting faults in that rubric (mutation testing).
"""

from site_builder.studies.suites.grading import CaseVerdict, EntrantResult
from site_builder.studies.suites.loading import LoadedSuite, check_rubric_auditors, load, requests
from site_builder.studies.suites.mutation import FaultResult, MutationResult
from site_builder.studies.suites.result import CaseResult, SuiteResult, evaluate

__all__ = [
    "CaseResult",
    "CaseVerdict",
    "EntrantResult",
    "FaultResult",
    "LoadedSuite",
    "MutationResult",
    "SuiteResult",
    "check_rubric_auditors",
    "evaluate",
    "load",
    "requests",
]
