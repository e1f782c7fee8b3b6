"""Running every check on a study's criteria, and warning of what they find."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from site_builder.core.phrasing import counted
from site_builder.core.problems import Problem, Problems, quoted
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts.copies import (
    counted_truth,
    derived_judge,
    derived_truth,
    identical_judges,
)
from site_builder.studies.ensembles.doubts.doubt import Doubt, Wording
from site_builder.studies.ensembles.doubts.layout import Reread, wrong_layout
from site_builder.studies.ensembles.doubts.off_scale import off_scale_label
from site_builder.studies.ensembles.doubts.swapped import (
    reversed_scores,
    swapped_against_truth,
    swapped_labels,
)
from site_builder.studies.ensembles.doubts.unshared import (
    Unshared,
    find_unshared,
    no_shared_labels,
    uncut_scorers,
)
from site_builder.studies.ensembles.settings import DoubtCode, Settings
from site_builder.studies.summary import Context
from site_builder.tables import Source, TableOptions, VoteTable, read_votes


@dataclass(frozen=True)
class Doubts:
    """One criterion's open doubts, the most fundamental first, and the raters who share no label."""

    standing: tuple[Doubt, ...] = ()
    unshared: Unshared = field(default_factory=Unshared)

    @property
    def opening(self) -> tuple[str, ...]:
        """The sentences that take the place of the advice. The page lists any further doubts below them."""
        if not self.standing:
            return ()
        count = f" ({counted(len(self.standing), 'doubt')})" if len(self.standing) > 1 else ""
        return f"The votes may have been misread{count}, so no advice is given.", self.standing[0].message

    @property
    def task(self) -> str:
        """What a person must do, for the home page."""
        return f"{counted(len(self.standing), 'doubt')} about how the votes were read"


def doubts_of(
    criteria: Sequence[Criterion],
    table: VoteTable,
    sources: Sequence[Source],
    settings: Settings,
    context: Context,
    *,
    in_project: bool,
) -> dict[str, Doubts]:
    """Run the checks, warn of each doubt not dismissed by `accept`, and return those by criterion name."""

    @cache
    def reread(key: str, value: str) -> VoteTable:
        kept = {"sheet": settings.sheet, "missing": settings.missing, "map": settings.map}
        return read_votes(sources, TableOptions.model_validate({**kept, key: value}), Problems())

    found = {}
    shows_text = context.publish(settings.publish) == "evidence"
    for criterion in criteria:
        wording = Wording(criterion, settings, context.auditors, in_project, shows_text)
        found[criterion.name] = _doubts(wording, table, reread, live=in_project and not sources)
        within = f" on {quoted(criterion.name)}" if criterion.name else ""
        for doubt in found[criterion.name].standing:
            # A doubt can be wrong, so it must not stop the strict build of content that built before.
            message = f"doubt{within} ({doubt.code}): {doubt.finding}"
            here = table.location(0).at(1) if len(table) else criterion.uncut[0].location
            context.problems.add(Problem(here, message, doubt.remedy, "warning", advisory=True))
    return found


def _doubts(wording: Wording, table: VoteTable, reread: Reread, *, live: bool) -> Doubts:
    criterion, settings = wording.criterion, wording.settings
    votes, unshared = criterion.votes, Unshared()
    checks: dict[DoubtCode, Callable[[], Doubt | None]]
    if live or not len(votes.item):
        # Nothing was guessed about recorded replies.
        checks = {
            "no_shared_labels": lambda: uncut_scorers(wording),
            "swapped_labels": lambda: reversed_scores(wording),
        }
    elif table.counted:
        checks = {
            "wrong_layout": lambda: wrong_layout(votes, table, reread, wording),
            "derived_truth": lambda: counted_truth(votes, wording),
        }
    else:
        # Labels that are all declared are one scale, however differently the judges use it.
        if "no_shared_labels" not in settings.accept and not settings.labels:
            unshared = find_unshared(votes)
        checks = {
            "wrong_layout": lambda: wrong_layout(votes, table, reread, wording),
            "identical_judges": lambda: identical_judges(votes, wording),
            "off_scale_label": lambda: off_scale_label(votes, wording),
            "no_shared_labels": lambda: uncut_scorers(wording) or no_shared_labels(votes, unshared, wording),
            "swapped_labels": lambda: (
                # Exchanged systems leave nothing to guess about what a label names.
                None
                if table.exchanged
                else reversed_scores(wording)
                or swapped_labels(criterion, wording)
                or swapped_against_truth(table, wording)
            ),
            "derived_judge": lambda: derived_judge(votes, wording),
            "derived_truth": lambda: derived_truth(votes, wording),
        }
    # Versions of one judge are expected to repeat each other.
    accepted = {*settings.accept, *(("identical_judges", "derived_judge") if settings.compare else ())}
    found = (check() for code, check in checks.items() if code not in accepted)
    return Doubts(tuple(filter(None, found)), unshared)
