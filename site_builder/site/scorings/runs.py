"""Each candidate's runs and moves, some to a page, in the order of the ranking."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import counted
from site_builder.site import addresses
from site_builder.site.page import Page, below
from site_builder.site.scorings.tables import decision
from site_builder.studies.scorings import Candidate, ScoringResult

# The ranking shows this many, and the download holds the rest.
_MOST_CANDIDATES = 500
_CANDIDATES_A_PAGE = 25
_BYTES_A_PAGE = 1_000_000
_MARKUP_OF_A_SCORE = 150
_LONGEST_TEXT = 2_000


@dataclass(frozen=True)
class RunPages:
    result: ScoringResult
    groups: Sequence[Sequence[Candidate]]

    @classmethod
    def of(cls, result: ScoringResult) -> RunPages:
        groups: list[list[Candidate]] = []
        room = 0
        for candidate in result.ranking[:_MOST_CANDIDATES]:
            size = _size(candidate)
            if not groups or size > room or len(groups[-1]) == _CANDIDATES_A_PAGE:
                groups.append([])
                room = _BYTES_A_PAGE
            groups[-1].append(candidate)
            room -= size
        return cls(result, groups)

    def path(self, index: int) -> str:
        return addresses.study_page("scorings", self.result.summary.id, f"runs-{index + 1}.html")

    @property
    def paths(self) -> dict[str, str]:
        """Where each candidate is shown."""
        return {
            candidate.id: f"{self.path(index)}#{_anchor(candidate)}"
            for index, group in enumerate(self.groups)
            for candidate in group
        }

    def pages(self) -> Iterator[Page]:
        summary, shown = self.result.summary, 0
        for index, group in enumerate(self.groups):
            context = {
                "result": self.result,
                "candidates": [(c, _anchor(c), decision(c)) for c in group],
                "longest": _LONGEST_TEXT,
                "earlier": self.path(index - 1) if index else None,
                "later": self.path(index + 1) if index + 1 < len(self.groups) else None,
                "scores": addresses.study_page("scorings", summary.id, "scores.csv"),
            }
            title = f"Runs and moves, {shown + 1} to {shown + len(group)}"
            lead = f"Every score of {counted(len(group), 'candidate')}, in the order of the ranking."
            shown += len(group)
            path, parents = self.path(index), below(summary)
            yield Page(
                path, "scorings/runs.html", title, context, lead, summary.title, parents, in_report=False
            )


def _anchor(candidate: Candidate) -> str:
    return f"candidate-{addresses.slug(candidate.id)}"


def _size(candidate: Candidate) -> int:
    texts = [
        *candidate.text.values(),
        *(m.justification for call in candidate.calls for m in call.marks.values()),
    ]
    return sum(_MARKUP_OF_A_SCORE + len(text[:_LONGEST_TEXT].encode(errors="replace")) for text in texts)
