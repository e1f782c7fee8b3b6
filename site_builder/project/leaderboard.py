"""The leaderboard of auditors: one board for each study. Scores of different studies are never averaged."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_builder.auditors import Identity
from site_builder.studies.summary import Standing, Summary
from site_builder.tables.spelling import natural_order


@dataclass(frozen=True)
class Board:
    """One study's standings: by rank, then by name, with the unranked last."""

    study: Summary
    standings: tuple[Standing, ...]

    @cached_property
    def ranked(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is not None)

    @cached_property
    def competitors(self) -> tuple[Standing, ...]:
        """The ranked entrants eligible to win: all except demonstration auditors and the reference."""
        return tuple(s for s in self.ranked if not (s.auditor.demonstration or s.is_reference))

    @cached_property
    def leaders(self) -> tuple[Standing, ...]:
        """The competitors who share the best rank, leaving out any with no right answer."""
        able = [standing for standing in self.competitors if not standing.nothing_right]
        return tuple(standing for standing in able if standing.rank == able[0].rank)

    @cached_property
    def contenders(self) -> tuple[Standing, ...]:
        """The leaders, plus each competitor whose rank interval shows that it could be the best.

        A competitor with no rank interval is always included.
        """
        if not (leaders := self.leaders):
            return ()
        # Those who do not compete may hold the places above the best competitor.
        place = 1 + len(self.ranked) - len(self.competitors)
        place = min(place, *(leader.rank_high or place for leader in leaders))
        leading = {leader.auditor.id for leader in leaders}
        return tuple(s for s in self.competitors if s.auditor.id in leading or (s.rank_low or 1) <= place)

    @property
    def has_clear_leader(self) -> bool:
        return len(self.competitors) > 1 and len(self.contenders) == 1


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
        entered: dict[tuple[str, str], dict[str, Standing]] = {}
        for board in boards:
            for standing in board.standings:
                key = _entrant_key(board.study, standing.auditor)
                if board.study.key in entered.get(key, ()):
                    # Two spellings of one entry in one study are two entrants.
                    key = (standing.auditor.id, board.study.key)
                entered.setdefault(key, {})[board.study.key] = standing
        entrants = (
            Entrant(next(iter(standings.values())).auditor, standings) for standings in entered.values()
        )
        return cls(boards, tuple(sorted(entrants, key=lambda entrant: natural_order(entrant.identity.name))))

    @cached_property
    def entrants_by_id(self) -> dict[str, list[Entrant]]:
        """Map each auditor id to the entrants that use it.

        Different people with the same name share an id. An auditor in `auditors.yaml` has several ids if
        studies spell its name differently.
        """
        found: dict[str, list[Entrant]] = {}
        for entrant in self.entrants:
            for auditor_id in dict.fromkeys(standing.auditor.id for standing in entrant.standings.values()):
                found.setdefault(auditor_id, []).append(entrant)
        return found

    def entrant(self, board: Board, standing: Standing) -> Entrant:
        namesakes = self.entrants_by_id[standing.auditor.id]
        return next(each for each in namesakes if each.standings.get(board.study.key) is standing)

    def document(self) -> list[dict[str, Any]]:
        return [
            {
                "study": board.study.key,
                "auditor": standing.auditor.id,
                "rank": standing.rank,
                "rank_low": standing.rank_low,
                "rank_high": standing.rank_high,
                "score": standing.score,
                "measure": standing.measure,
                "value": standing.value,
                "source": standing.source,
            }
            for board in self.boards
            for standing in board.standings
        ]


def _entrant_key(study: Summary, who: Identity) -> tuple[str, str]:
    """The key that identifies an auditor across studies.

    A person who is not in `auditors.yaml` gets a separate key in each study. In a drill, an auditor of no
    stated kind counts as a person.
    """
    if who.entry is not None:
        return who.entry, ""
    is_person = who.kind == "human" or (who.kind is None and study.kind == "drills")
    return who.id, study.folder if is_person else ""


def _alphabetical(identity: Identity) -> tuple[str, str]:
    return identity.name.casefold(), identity.id


def _board_order(standing: Standing) -> tuple[bool, int, tuple[str, str]]:
    return standing.rank is None, standing.rank or 0, _alphabetical(standing.auditor)
