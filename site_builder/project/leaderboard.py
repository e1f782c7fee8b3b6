"""The co-auditor leaderboard: one board for each study. Scores of different studies are never averaged."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from site_builder.auditors import Identity
from site_builder.studies.summary import Standing, Summary


@dataclass(frozen=True)
class Board:
    """One study's standings: by rank, then by name, with the unranked last."""

    study: Summary
    standings: tuple[Standing, ...]

    @property
    def ranked(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is not None)

    @property
    def leaders(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank == 1)

    @property
    def contenders(self) -> tuple[Standing, ...]:
        """The leaders, and every auditor whose rank range includes first place."""
        return tuple(standing for standing in self.ranked if 1 in (standing.rank, standing.rank_low))


@dataclass(frozen=True)
class Entrant:
    """An auditor with its standing in each study that it entered, by the study's key."""

    identity: Identity
    standings: Mapping[str, Standing]


@dataclass(frozen=True)
class Leaderboard:
    boards: tuple[Board, ...]
    entrants: tuple[Entrant, ...]

    @classmethod
    def of(cls, studies: Iterable[Summary]) -> Leaderboard:
        boards = tuple(
            Board(study, tuple(sorted(study.standings, key=_board_order)))
            for study in studies
            if study.standings
        )
        entered: dict[str, dict[str, Standing]] = {}
        for board in boards:
            for standing in board.standings:
                entered.setdefault(standing.auditor.id, {})[board.study.key] = standing
        entrants = (
            Entrant(next(iter(standings.values())).auditor, standings) for standings in entered.values()
        )
        return cls(boards, tuple(sorted(entrants, key=lambda entrant: _alphabetical(entrant.identity))))

    def document(self) -> list[dict[str, Any]]:
        return [
            {
                "study": board.study.key,
                "auditor": standing.auditor.id,
                "rank": standing.rank,
                "rank_low": standing.rank_low,
                "rank_high": standing.rank_high,
                "score": standing.score,
                "source": standing.source,
            }
            for board in self.boards
            for standing in board.standings
        ]


def _alphabetical(identity: Identity) -> tuple[str, str]:
    return identity.name.casefold(), identity.id


def _board_order(standing: Standing) -> tuple[bool, int, tuple[str, str]]:
    return standing.rank is None, standing.rank or 0, _alphabetical(standing.auditor)
