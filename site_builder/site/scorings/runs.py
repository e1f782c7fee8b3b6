"""The pages that show every score of each candidate, in ranking order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import counted
from site_builder.site import addresses
from site_builder.site.page import Page, breadcrumbs
from site_builder.site.scorings.downloads import tiebreak_in_words
from site_builder.site.scorings.tables import decision
from site_builder.studies.scorings import Candidate, ScoringResult

# As many as the ranking table shows. The other candidates are only in the CSV.
_MAX_CANDIDATES = 500
_CANDIDATES_PER_PAGE = 25
_BYTES_PER_PAGE = 1_000_000
_MARKUP_BYTES_PER_SCORE = 150
_MAX_TEXT_LENGTH = 2_000


@dataclass(frozen=True)
class RunPages:
    """A scoring's candidates, split into `groups` that each fit on one page."""

    result: ScoringResult
    groups: Sequence[Sequence[Candidate]]

    @classmethod
    def of(cls, result: ScoringResult) -> RunPages:
        groups: list[list[Candidate]] = []
        bytes_left = 0
        for candidate in result.ranking[:_MAX_CANDIDATES]:
            size = _size(candidate)
            if not groups or size > bytes_left or len(groups[-1]) == _CANDIDATES_PER_PAGE:
                groups.append([])
                bytes_left = _BYTES_PER_PAGE
            groups[-1].append(candidate)
            bytes_left -= size
        return cls(result, groups)

    def path(self, index: int) -> str:
        return addresses.study_page("scorings", self.result.summary.id, f"runs-{index + 1}.html")

    @property
    def paths(self) -> dict[str, str]:
        """The page and anchor of each candidate, by its id."""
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
                "longest": _MAX_TEXT_LENGTH,
                "earlier": self.path(index - 1) if index else None,
                "later": self.path(index + 1) if index + 1 < len(self.groups) else None,
                "folder": addresses.study_page("scorings", summary.id, ""),
                "tiebreak_in_words": tiebreak_in_words,
            }
            title = f"Runs and moves, {shown + 1} to {shown + len(group)}"
            lead = f"Every score of {counted(len(group), 'candidate')}, in the order of the ranking."
            shown += len(group)
            path, parents = self.path(index), breadcrumbs(summary)
            yield Page(
                path, "scorings/runs.html", title, context, lead, summary.title, parents, in_report=False
            )


def _anchor(candidate: Candidate) -> str:
    return f"candidate-{addresses.slug(candidate.id)}"


def _size(candidate: Candidate) -> int:
    """An estimate of the bytes of HTML that a candidate takes."""
    texts = [
        *candidate.text.values(),
        *(m.justification for call in candidate.calls for m in call.marks.values()),
    ]
    return sum(
        _MARKUP_BYTES_PER_SCORE + len(text[:_MAX_TEXT_LENGTH].encode(errors="replace")) for text in texts
    )
