import pytest

from site_builder.core.problems import ContentError
from tests.studies.proposals.cards import moves, results_of, write_card

ROAD = ["meta_genesis", "meta_filter_score passed", "meta_argument", "meta_council_verdict passed"]


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        (ROAD[:1], "proposed"),
        ([ROAD[0], "meta_filter_score rejected"], "filter rejected"),
        ([ROAD[0], "meta_filter_score deferred", ROAD[1]], "filter passed"),
        (ROAD[:3], "argued"),
        ([*ROAD[:3], "meta_council_verdict rejected"], "council rejected"),
        (ROAD, "council passed"),
        ([*ROAD, "review deferred"], "deferred"),
        ([*ROAD, "review rejected"], "rejected"),
        ([*ROAD, "review accepted"], "accepted"),
        ([*ROAD, "review deferred", "review passed"], "accepted"),
        ([*ROAD, "review passed", "shipped"], "shipped"),
        ([*ROAD, "review passed", "shipped", "reverted"], "reverted"),
    ],
)
@pytest.mark.parametrize("direction", [1, -1])
def test_the_status_follows_from_the_history(write, steps, status, direction):
    card = results_of(write_card(write, history=moves(*steps)[::direction]))["card"]
    assert card.document() == {"status": status, "trial": None}
    assert [move.name for move in card.history] == [step.split()[0] for step in reversed(steps)]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["meta_argument"], "card.md:5: meta_argument is out of order.*the next move is meta_genesis"),
        ([ROAD[0], "meta_argument"], "card.md:6: meta_argument is out of order"),
        ([ROAD[0], "review passed"], "card.md:6: review is out of order"),
        ([ROAD[0], "meta_filter_score rejected", "meta_argument"], "card.md:7: .*no move follows that"),
        ([*ROAD, "shipped"], "card.md:9: shipped is out of order.*the next move is review"),
        ([ROAD[0], "meta_filter_score"], "card.md:6: meta_filter_score has no outcome"),
        (["meta_genesis passed"], "card.md:5: meta_genesis decides nothing"),
        (["genesis"], "did you mean 'meta_genesis'"),
    ],
)
def test_a_move_out_of_order_is_an_error(write, steps, message):
    with pytest.raises(ContentError, match=message):
        results_of(write_card(write, history=moves(*steps)))


def test_times_run_forward_in_utc(write):
    history = moves(*ROAD[:2])
    history[1]["at"] = "2026-06-01T10:00+02:00"
    with pytest.raises(ContentError, match="dated before meta_genesis"):
        results_of(write_card(write, history=history))
    history[1]["at"] = "2026-06-01"
    assert results_of(write_card(write, history=history))["card"].status == "filter passed"


def test_the_date_cannot_contradict_the_history(write):
    with pytest.raises(ContentError, match="not that of meta_genesis"):
        results_of(write_card(write, date="2026-05-01", history=moves(ROAD[0])))


def test_the_date_may_be_that_of_the_writers_own_zone(write):
    history = [{"at": "2026-06-01T00:30+02:00", "move": "meta_genesis"}]
    assert results_of(write_card(write, date="2026-06-01", history=history))["card"].status == "proposed"


def test_only_a_person_accepts(write):
    write("content/auditors.yaml", "bot: {kind: model}")
    history = moves(*ROAD, "review passed")
    history[-1]["by"] = "bot"
    with pytest.raises(ContentError, match="only a person reviews"):
        results_of(write_card(write, history=history))
