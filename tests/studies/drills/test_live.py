import json

import pytest

from site_builder.auditors import Auditor, Auditors
from site_builder.core.problems import ContentError
from site_builder.records import Record, format_record
from site_builder.studies import drills
from site_builder.studies.summary import Context
from tests.studies.drills.sample import HEADER, RIGHT, evaluate, keyed, load, sheet

AUDITORS = Auditors({"bot": Auditor(kind="program", command=["bot"]), "desk": Auditor(kind="human")})
ROWS = {name: dict(zip(HEADER.split(",")[1:], row.split(","), strict=True)) for name, row in RIGHT.items()}


def live(**settings):
    return keyed(auditors=["bot"], **settings)


def recorded(root, reply, then=None):
    """The result after `bot` gave this reply, and the drill was perhaps changed."""
    (request,) = drills.requests(load(root, live(), context=Context(AUDITORS)))
    record = Record(
        format=1,
        auditor="bot",
        subject=request.subject,
        step=request.step,
        run=1,
        hash=request.hash(AUDITORS.connection("bot")),
        time="2026-01-01T00:00:00Z",
        reply=reply if isinstance(reply, str) else json.dumps(reply),
        cost_usd=0.5,
    )
    (root / "content/drills/d/runs").mkdir()
    return evaluate(root, then or live(), {"runs/bot.jsonl": format_record(record)}, Context(AUDITORS))


def test_no_key_reaches_a_request(tmp_path):
    other = live(method="The list blends to 55.")
    for one in other["candidates"]:
        one |= {"novelty_scale": one["novelty_scale"] - 1, "novelty_milli": 7, "blend": 3, "short": "hint"}
    first, second = (drills.requests(load(tmp_path, d, context=Context(AUDITORS))) for d in (live(), other))
    assert first == second
    assert {key for one in first[0].input["candidates"] for key in one} == {
        "id",
        "title",
        "content",
        "verified",
        "unmeasured",
    }


def test_a_reply_is_graded_as_a_sheet_is(tmp_path):
    typed = {"actual": 6, "blend": 54, "band": "AGREE", "convergence": False, "unknown": {"pass rate": 0}}
    result = recorded(tmp_path, ROWS | {"list": ROWS["list"] | typed})
    assert result.document()["attempts"]["bot"]["traps"] == ["rounding", "unknown_default"]
    (standing,) = result.summary.standings
    assert (standing.source, standing.score, standing.spend.usd) == ("recorded", 0.25, 0.5)


def test_a_bad_value_in_a_reply_is_a_slip_and_no_error(tmp_path):
    result = recorded(tmp_path, ROWS | {"card": ROWS["card"] | {"novelty": 11, "blend": 91, "band": "good"}})
    assert result.grades[0].mistakes == ("blank", "scale")


@pytest.mark.parametrize("reply", ["I would rather not.", {"other": ROWS["card"]}])
def test_an_unusable_reply_is_failed_and_is_blamed_for_no_trap(tmp_path, reply):
    result = recorded(tmp_path, reply)
    assert result.document()["attempts"] == {"bot": {"passed": False, "exact": False, "traps": []}}
    assert [(one.shown, one.score, one.rank) for one in result.summary.standings] == [("failed", None, None)]


def test_a_changed_worksheet_leaves_the_auditor_waiting(tmp_path):
    result = recorded(tmp_path, ROWS, then=live(description="Another task."))
    assert result.grades == ()
    assert "has changed" in result.summary.needs[0].says


def test_a_changed_key_keeps_the_record(tmp_path):
    assert recorded(tmp_path, ROWS, then=live() | {"ranking": None}).grades[0].passed


def test_an_auditor_is_asked_or_hands_in_but_not_both(tmp_path):
    with pytest.raises(ContentError) as raised:
        load(tmp_path, keyed(auditors=["bot", "desk"]), context=Context(AUDITORS), bot=sheet())
    assert "'desk' cannot be asked" in str(raised.value)
    assert "'bot' is already entered at" in str(raised.value)
