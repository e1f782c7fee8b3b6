from dataclasses import replace

import pytest

from site_builder.auditors import Auditor, Auditors, Identity
from site_builder.project.leaderboard import Leaderboard
from site_builder.site.leaderboard import leaderboard_page
from site_builder.studies.summary import Standing, Summary


def row(name, rank, passed, *, demonstration=False, **rest):
    who = Identity(name, name, demonstration=demonstration)
    found = Standing(who, "recorded", passed, f"{passed}/9", 9, rank, rank, rank, value=passed)
    return replace(found, nothing_right=not passed, **rest)


REFERENCE, DEMONSTRATION = row("ref", 1, 9, is_reference=True), row("demo", 1, 9, demonstration=True)
NO_RANGE = {"rank_low": None, "rank_high": None}


@pytest.mark.parametrize(
    ("rows", "leaders", "clear", "verdict"),
    [
        ([row("a", 1, 8), row("b", 2, 7)], ["a"], True, "a leads with 8/9."),
        ([row("a", 1, 8, **NO_RANGE), row("b", 2, 7, **NO_RANGE)], ["a"], False, "cannot rule out b"),
        ([REFERENCE, row("a", 2, 8), row("b", 3, 7)], ["a"], True, "Apart from the reference, a leads"),
        ([REFERENCE, row("a", 1, 9)], ["a"], False, "a is the only ranked entrant"),
        (
            [DEMONSTRATION, row("a", 2, 8, rank_high=3), row("b", 3, 7, rank_low=2)],
            ["a"],
            False,
            "rule out b",
        ),
        ([REFERENCE, DEMONSTRATION], [], False, "but the reference and a demonstration"),
        ([row("a", 1, 0), row("b", 1, 0)], [], False, "Nobody leads"),
        ([REFERENCE, row("a", 2, 0)], [], False, "Nobody leads"),
    ],
)
def test_who_is_called_the_leader(rows, leaders, clear, verdict):
    leaderboard = Leaderboard.of([Summary("suites", "s", "S", "", standings=tuple(rows))])
    (board,) = leaderboard.boards
    assert ([each.auditor.id for each in board.leaders], board.has_clear_leader) == (leaders, clear)
    assert verdict in leaderboard_page(leaderboard).context["views"][0].verdict


LISTED = Auditors({"ana": Auditor(kind="human"), "hidden": Auditor(kind="human", anonymous=True)})
PERSON = Identity("human1", "human1", "human")


@pytest.mark.parametrize(
    ("kind", "ids", "who", "entrants"),
    [
        ("ensembles", "ab", [PERSON, PERSON], 2),
        ("ensembles", ["a/tone", "a/facts"], [PERSON, PERSON], 1),
        ("ensembles", "ab", [LISTED.identity("ana"), LISTED.identity("ANA")], 1),
        ("ensembles", "ab", [LISTED.identity("hidden"), LISTED.identity("Hidden")], 1),
        ("ensembles", "ab", [LISTED.identity("gpt"), LISTED.identity("gpt")], 1),
        ("drills", "ab", [LISTED.identity("bo"), LISTED.identity("bo")], 2),
        ("drills", "ab", [LISTED.identity("ana"), LISTED.identity("ana", anonymous=True)], 2),
    ],
)
def test_who_is_one_auditor_across_studies(kind, ids, who, entrants):
    studies = [
        Summary(kind, name, name, "", standings=(replace(row("", 1, 9), auditor=each),))
        for name, each in zip(ids, who, strict=True)
    ]
    leaderboard = Leaderboard.of(studies)
    assert len(leaderboard.entrants) == entrants
    assert [entry["auditor"] for entry in leaderboard.document()] == [each.id for each in who]
