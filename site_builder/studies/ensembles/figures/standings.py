"""The judges' rows on the leaderboard."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import UNKNOWN, counted, figure
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.votes import Votes
from site_builder.studies.summary import Standing, shared_ranks


def measure(votes: Votes) -> str:
    """The name of the figure by which judges are ranked, or "" without a truth."""
    if not votes.has_truth:
        return ""
    return "Alpha with the truth" if votes.scale.continuous else "Match with the truth"


def standings(votes: Votes, judges: Sequence[JudgeFigures]) -> tuple[Standing, ...]:
    """A leaderboard row per judge, best first. Without a truth no judge is ranked."""
    rows = _by_alpha(judges) if votes.scale.continuous else [_by_match(judge) for judge in judges]
    return tuple(sorted(rows, key=lambda row: (row.rank is None, row.rank or 0, row.auditor.id)))


def marks(judge: JudgeFigures) -> tuple[str, ...]:
    """The short caveats to show beside a judge's name."""
    usage = judge.usage
    found = (
        judge.only_on_disputes and "asked only on disputes",
        judge.omits_modes and "verdicts only",
        usage and usage.stale and "stale",
        usage and usage.missing and f"{counted(usage.missing, 'call')} to go",
    )
    return tuple(mark for mark in found if isinstance(mark, str))


def _by_match(judge: JudgeFigures) -> Standing:
    match, rank = judge.match, judge.rank
    scored = match.value is not None
    return Standing(
        judge.identity,
        "recorded",
        match.value,
        f"{match.hits:,}/{match.n:,}" if scored else UNKNOWN,
        match.n if scored else judge.votes,
        rank=rank.rank if rank else None,
        rank_low=rank.low if rank else None,
        rank_high=rank.high if rank else None,
        rate=match if scored else None,
        spend=judge.spend,
        marks=marks(judge),
    )


def _by_alpha(judges: Sequence[JudgeFigures]) -> list[Standing]:
    """Rows ranked by alpha with the truth, for a continuous scale, on which an exact match is luck."""
    ranked = [judge for judge in judges if judge.alpha.value is not None and not judge.only_on_disputes]
    ranks = shared_ranks({judge.identity.id: judge.alpha.value for judge in ranked})
    return [
        Standing(
            judge.identity,
            "recorded",
            judge.alpha.value,
            figure(judge.alpha.value),
            judge.alpha.n or judge.votes,
            ranks.get(judge.identity.id),
            spend=judge.spend,
            marks=marks(judge),
        )
        for judge in judges
    ]
