import json
import sys

import pytest

from site_builder.core.problems import ContentError, Problems
from site_builder.project import load_project
from site_builder.studies.proposals.front_matter import AXES
from tests.live.fakes import judgeboard
from tests.studies.proposals.cards import BODY, moves, results_of, write_card
from tests.studies.scorings.made_up import live_auditors, record

REVIEW = "title: Board\nreview: {filter: a, floor: 12, advocates: [a, b], council: [b, c]}"


@pytest.fixture
def root(write):
    live_auditors(write, "a", "b", "c")
    write("content/site.yaml", REVIEW)
    return write_card(write, self_score=dict.fromkeys(AXES, 3))


def review(root, last_axis=2, verdicts=("pass", "pass"), time="2026-07-01T10:00:00Z"):
    """Answer every request as `run` would, round by round. Returns the rounds."""

    def answer(request):
        if request.step == "filter":
            return {"reason": "Fair.", **dict.fromkeys(AXES, 2), AXES[-1]: last_axis}
        if request.step.startswith("council"):
            return {"reason": "Heard.", "verdict": verdicts[int(request.step[-1]) - 1]}
        return {"argument": f"I am {request.step}."}

    rounds = []
    while True:
        project = load_project(root, Problems())
        due = [r for r in project.cards[0].review_requests if not any(r in done for done in rounds)]
        if not due:
            return rounds
        record(root / "content/proposals", due, answer, project.auditors, time)
        rounds.append(due)


def test_a_card_at_the_floor_goes_through_three_moves_and_waits_for_a_person(root):
    rounds = review(root)
    assert [[request.auditor for request in due] for due in rounds] == [["a"], ["a", "b"], ["b", "c"]]
    assert rounds[2][0].input["arguments"] == {"for": "I am for.", "against": "I am against."}
    assert "self_score" not in rounds[0][0].input["proposal"]
    card = results_of(root)["card"]
    assert card.status == "council passed"
    assert [(m.name, m.spend and m.spend.usd, [r.text for r in m.remarks]) for m in card.history] == [
        ("meta_council_verdict", 0.02, ["Heard.", "Heard."]),
        ("meta_argument", 0.02, ["I am for.", "I am against."]),
        ("meta_filter_score", 0.01, ["Fair."]),
        ("meta_genesis", None, []),
    ]


def test_under_the_floor_nothing_more_is_asked(root):
    assert len(review(root, last_axis=1)) == 1
    assert results_of(root)["card"].status == "filter rejected"


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        (("pass", "reject"), "council rejected"),
        (("reject", "maybe"), "council rejected"),
        (("pass", "maybe"), "argued"),
    ],
)
def test_both_of_the_council_must_pass_it(root, verdicts, status):
    review(root, verdicts=verdicts)
    card = results_of(root)["card"]
    assert (card.status, "stuck" in card.review_note) == (status, status == "argued")


def test_a_reworded_card_is_reviewed_anew(root, write):
    review(root, last_axis=0)
    card = results_of(write_card(write, body=BODY + "More."))["card"]
    assert (card.status, "earlier form" in card.review_note) == ("proposed", True)


def test_a_persons_decision_outlives_a_change_of_wording_and_reviewers(root, write):
    review(root)
    history = moves("meta_genesis", "review passed")
    with pytest.raises(ContentError, match="dated before the recorded meta_council_verdict"):
        results_of(write_card(write, history=history))
    history[1]["at"] = "2026-06-30 23:00"
    card = results_of(write_card(write, history=history))["card"]
    assert (card.status, len(card.history), card.review_note) == ("accepted", 5, "")
    write("content/site.yaml", REVIEW.replace("floor: 12", "floor: 18").replace("[b, c]", "[a, c]"))
    card = results_of(write_card(write, body=BODY + "More.", history=history))["card"]
    assert (card.status, len(card.history), "has changed" in card.review_note) == ("accepted", 5, True)
    assert load_project(root, Problems()).cards[0].review_requests == ()


def test_a_person_cannot_accept_what_the_council_rejected(root, write):
    review(root, verdicts=("pass", "reject"))
    history = [*moves("meta_genesis"), {"at": "2026-07-02", "move": "review", "outcome": "passed"}]
    with pytest.raises(ContentError, match="review is out of order, since the card is 'council rejected'"):
        results_of(write_card(write, history=history))


def test_a_card_with_its_own_moves_is_not_reviewed(root, write):
    write_card(write, history=moves("meta_genesis", "meta_filter_score rejected"))
    assert review(root) == []


def test_a_reviewer_must_be_live(root, write):
    write("content/site.yaml", REVIEW.replace("filter: a", "filter: aa"))
    with pytest.raises(
        ContentError, match=r"site.yaml:2: the reviewer 'aa' is no live auditor; did you mean 'a'"
    ):
        results_of(root)


@pytest.mark.parametrize(
    ("again", "status"), [({"last_axis": 0}, "filter"), ({"verdicts": ("pass", "reject")}, "council")]
)
def test_the_pass_of_an_earlier_wording_does_not_undo_a_rejection(root, write, again, status):
    review(root)
    write_card(write, body=BODY + "More.")
    review(root, time="2026-07-01T11:00:00Z", **again)
    history = [*moves("meta_genesis"), {"at": "2026-07-02", "move": "review", "outcome": "passed"}]
    with pytest.raises(ContentError, match=f"since the card is '{status} rejected'"):
        results_of(write_card(write, body=BODY + "More.", history=history))


@pytest.fixture
def agents(root, write):
    """Reviewers who pass every card, at a dollar a call."""
    said = {"reason": "So.", "argument": "So.", "verdict": "pass", **dict.fromkeys(AXES, 2)}
    agent = {
        "command": {"argv": [sys.executable, "-S", "-c", f"print({json.dumps(said)!r})"], "price_per_call": 1}
    }
    write("content/auditors.yaml", json.dumps(dict.fromkeys("abc", agent)))


def test_a_pilot_reviews_the_first_cards_only(root, write, agents):
    write_card(write, "a-closed-one", history=moves("meta_genesis", "meta_filter_score rejected"))
    for name in ("second", "third"):
        write_card(write, name)
    pilot = "run", "--project", root, "--limit", 2
    assert "In all: 2 calls" in judgeboard(*pilot, "--dry-run").stderr
    assert judgeboard(*pilot).exit_code == 0
    assert "every call within --limit 2 is recorded" in judgeboard(*pilot).stderr
    statuses = [results_of(root)[name].status for name in ("card", "second", "third")]
    assert statuses == ["council passed", "council passed", "proposed"]


def test_run_takes_a_card_through_its_review_once(root, agents):
    assert judgeboard("run", "--project", root, "--budget=4").exit_code == 3
    assert results_of(root)["card"].status == "argued"
    assert [judgeboard("run", "--project", root, "card").exit_code for _ in range(2)] == [0, 0]
    card = results_of(root)["card"]
    assert (card.status, [move.spend.usd for move in card.history[:3]]) == ("council passed", [2, 2, 1])
    assert (
        sum(len(path.read_bytes().splitlines()) for path in root.glob("content/proposals/runs/*.jsonl")) == 5
    )
