"""A suite's result: all that its pages, badges and reports may show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.auditors import Identity
from site_builder.rubrics import Credit, Rubric
from site_builder.studies.suites.expectations import Expectation
from site_builder.studies.suites.grading import Graded
from site_builder.studies.suites.mutation import Mutations
from site_builder.studies.summary import Summary


@dataclass(frozen=True)
class CaseResult:
    """Under `publish: figures` a case keeps only its id and its hash."""

    id: str
    input_hash: str
    failed_by_all: bool
    description: str = ""
    note: str = ""
    input: Any = None
    expectations: tuple[Expectation, ...] = ()

    def expected(self, field: str) -> str:
        """All that the case asks of one field, in words."""
        return " and ".join(str(one) for one in self.expectations if one.field == field)


@dataclass(frozen=True)
class SuiteResult:
    """`entrants` stand best first, and the stale ones last. `waiting` are listed, but not yet asked.

    `compared` are the fields, with their margins, in which entrants are compared with the reference.
    """

    summary: Summary
    description: str
    credit: Credit | None
    version: str
    inputs_hash: str
    standard: str
    rubric: Rubric | None
    partial_from: int
    compared: Mapping[str, Decimal]
    cases: tuple[CaseResult, ...]
    entrants: tuple[Graded, ...]
    waiting: tuple[Identity, ...]
    mutations: Mutations | None

    @property
    def claim(self) -> str:
        """The one sentence that a full pass earns."""
        return f"Tested against {self.standard} conformance suite"

    @property
    def reference(self) -> Graded | None:
        return next((entrant for entrant in self.entrants if entrant.is_reference), None)

    def document(self) -> dict[str, Any]:
        return {
            "version": self.version,
            "inputs_hash": self.inputs_hash,
            "auditors": {entrant.auditor.id: entrant.document() for entrant in self.entrants},
            "mutations": self.mutations.document() if self.mutations else None,
        }

    def report(self, entrant: Graded) -> dict[str, Any]:
        """An entrant's `conformance_report`, which it may publish or send to the standard's keeper."""
        auditor, hashes = entrant.auditor, {case.id: case.input_hash for case in self.cases}
        return {
            "type": "conformance_report",
            "format": 1,
            "standard": self.standard,
            "suite": {"id": self.summary.id, "version": self.version, "inputs_hash": self.inputs_hash},
            "auditor": {
                key: getattr(auditor, key) for key in ("id", "name", "kind", "family", "demonstration")
            },
            "source": entrant.source,
            "pinned": entrant.pinned,
            **entrant.document(),
            "claim": self.claim if entrant.level == "full" else None,
            "cases": [
                {
                    "id": case,
                    "input_hash": hashes[case],
                    "status": verdict.status,
                    "wrong": list(verdict.wrong),
                }
                for case, verdict in entrant.verdicts.items()
            ],
        }
