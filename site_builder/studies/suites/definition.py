"""The schema of `suite.yaml`, and its test cases in parsed form."""

from __future__ import annotations

import hashlib
import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator

from site_builder.core.documents import Document, Model, Number, Text, validate
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.rubrics import Credit
from site_builder.studies.suites.expectations import Expectation, Tolerance, met, read_expectation
from site_builder.studies.summary import Publish


def _parse_share(value: object) -> object:
    if isinstance(value, str) and (found := re.fullmatch(r"(\d{1,3}(?:\.\d{1,9})?) ?(%?)", value.strip())):
        value = Decimal(found[1]) / (100 if found[2] else 1)
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not 0 < value <= 1:
        raise ValueError("this is no share of the cases; write it as 0.7 or as 70%")
    return value


class CaseSpec(Model):
    id: Annotated[Text, Field(min_length=1)]
    description: Text | None = None
    note: Text | None = None
    input: Any
    expected: dict[str, Any] = Field(min_length=1)


class SuiteFile(Model):
    title: Text | None = None
    version: Text = ""
    description: Text = ""
    credit: Credit | None = None
    standard: Text | None = None
    rubric: Text | None = None
    reference: Text | None = None
    auditors: list[Text] = Field(default_factory=list)
    threshold: Annotated[Decimal, BeforeValidator(_parse_share)] = Decimal("0.7")
    tolerances: dict[str, Annotated[Tolerance, PlainValidator(Tolerance.read)]] = Field(default_factory=dict)
    prompt: Text | None = None
    show_rubric: bool = True
    budget_usd: Annotated[Number, Field(ge=0)] | None = None
    publish: Publish = "evidence"
    tests: list[CaseSpec] = Field(min_length=1)

    # Descriptive keys found in published suites. The first three may supply the standard's name.
    name: Text | None = None
    purpose: Text = ""
    rubric_version_tested: Text | None = None
    rubric_versions_historically_tested: Any = None
    effective_date: Any = None
    license: Any = None
    how_to_run: Any = None
    reporting: Any = None
    changelog: Any = None
    json_schema: Any = Field(None, alias="$schema")


@dataclass(frozen=True)
class Case:
    id: str
    description: str
    note: str
    input: Any
    expectations: tuple[Expectation, ...]
    location: Location

    def passed_by(self, output: Mapping[str, Any]) -> bool:
        return all(met(expectation, output) for expectation in self.expectations)


@dataclass(frozen=True)
class Suite:
    """A parsed suite file. `inputs_hash` covers the id and input of every case."""

    file: SuiteFile
    cases: tuple[Case, ...]
    inputs_hash: str

    @property
    def partial_from(self) -> int:
        """The number of cases that an entrant must pass for the level "partial"."""
        return math.ceil(self.file.threshold * len(self.cases))


def read_suite(document: Document, warnings: Problems) -> Suite:
    """Parse a suite file. Errors are raised together; warnings are added to `warnings`."""
    problems, cases = Problems(), dict[str, Case]()
    file = validate(SuiteFile, document)
    for index, entry in enumerate(file.tests):
        case = _case(entry, file, document, index, problems)
        if (first := cases.setdefault(case.id, case)) is not case:
            message = f"the case {quoted(case.id)} is already given at {first.location}"
            problems.error(case.location, message, "give each case its own id")
    problems.raise_errors()
    fields = dict.fromkeys(expectation.field for case in cases.values() for expectation in case.expectations)
    for field in file.tolerances:
        if field not in fields:
            message = f"no case expects {quoted(field)}, which has a tolerance"
            warnings.warn(document.at("tolerances", field), message, suggest(field, fields))
    return Suite(file, tuple(cases.values()), input_hash({key: case.input for key, case in cases.items()}))


def _case(entry: CaseSpec, file: SuiteFile, document: Document, index: int, problems: Problems) -> Case:
    expectations = []
    for key, value in entry.expected.items():
        try:
            expectations.append(read_expectation(key, value, file.tolerances))
        except ValueError as error:
            problems.error(document.at("tests", index, "expected", key), *str(error).rsplit("; ", 1))
    if entry.input is None:
        problems.error(document.at("tests", index, "input"), "'input' is empty", "give what is to be audited")
    location = document.at("tests", index, "id")
    return Case(
        entry.id, entry.description or "", entry.note or "", entry.input, tuple(expectations), location
    )


def input_hash(value: Any) -> str:
    """Hash a JSON value, ignoring key order and number formatting (3.0 hashes as 3)."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), default=_plain_number)
    return hashlib.sha256(text.encode("ascii")).hexdigest()[:32]


def _plain_number(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)
