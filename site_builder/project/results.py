"""Evaluates a project, and writes the results document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.privacy import without_emails
from site_builder.core.problems import Problems
from site_builder.project import FreePage, Project, SiteSettings, Study
from site_builder.project.kinds import KINDS, kind_of
from site_builder.project.leaderboard import Leaderboard
from site_builder.project.memo import Memo, Same
from site_builder.rubrics import Rubric
from site_builder.studies.proposals import ProposalResult
from site_builder.studies.proposals import evaluate as evaluate_proposals
from site_builder.studies.summary import Check, StudyResult, Summary

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Results:
    """Everything that pages are made from. `unpublished` studies are reported only in the terminal."""

    site: SiteSettings
    content_hash: str
    studies: tuple[StudyResult, ...]
    unpublished: tuple[StudyResult, ...] = ()
    proposals: tuple[ProposalResult, ...] = ()
    rubrics: Mapping[str, Rubric] = field(default_factory=dict)
    pages: tuple[FreePage, ...] = ()
    private: bool = False

    @cached_property
    def leaderboard(self) -> Leaderboard:
        return Leaderboard.of(study.summary for study in self.studies)

    @property
    def summaries(self) -> list[Summary]:
        """The summary of every study, published or not."""
        return [study.summary for study in (*self.studies, *self.unpublished)]

    @property
    def gates(self) -> dict[str, Check]:
        """The pass-or-fail check of each trial that sets `gate: true`, by its proposal's key."""
        return {f"proposals/{proposal.id}": proposal.gate for proposal in self.proposals if proposal.gate}

    def publishable(self, text: str) -> str:
        """`text` as it may be written to an output file: e-mail addresses are replaced, unless private."""
        return text if self.private else without_emails(text, self.site.salt)

    def json(self) -> str:
        """The text of `results.json`."""
        document: dict[str, Any] = {"format": RESULTS_FORMAT}
        for kind in KINDS:
            document[kind] = {s.summary.id: s.document() for s in self.studies if s.summary.kind == kind}
        document["proposals"] = {proposal.id: proposal.document() for proposal in self.proposals}
        document["leaderboard"] = self.leaderboard.document()
        return self.publishable(dump_json(document, indent=1)) + "\n"


def evaluate(project: Project, problems: Problems, memo: Memo | None = None) -> Results:
    """Evaluate every study and trial. Errors, such as a rule that fails when run, are raised together."""
    memo = memo or Memo()
    studies: list[StudyResult] = []
    for key, study in project.studies.items():
        with problems.collect():
            studies += memo.get(f"result of {key}", Same(study), partial(_evaluate, key, study), problems)
    with problems.collect():
        proposals = evaluate_proposals(project.cards, project.studies, problems)
    problems.raise_errors()
    return Results(
        project.settings,
        project.content_hash,
        studies=tuple(study for study in studies if study.summary.publish != "none"),
        unpublished=tuple(study for study in studies if study.summary.publish == "none"),
        proposals=tuple(proposals),
        rubrics=project.rubrics,
        pages=project.pages,
        private=project.auditors.private,
    )


def _evaluate(key: str, study: Study, _: Problems) -> Sequence[StudyResult]:
    return kind_of(key).evaluate(study)
