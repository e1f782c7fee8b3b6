import json

import pytest

from site_builder.core.problems import ContentError
from site_builder.records import Record, format_record
from site_builder.studies import ensembles
from tests.studies.ensembles.studies import context_of, folder

SETTINGS = "title: T\njudges: [a, b]\nlabels: [pass, fail]\nprompt: 'Is {{ answer }} right?'\n"
ITEMS = (
    '{"id": "q1", "answer": "4", "truth": "pass", "slice": "planted-right"}\n'
    '{"id": "q2", "answer": "5", "Truth": "fail", "failure_mode": "planted-slip"}\n'
)


class Live:
    """A live study whose calls a test answers by writing their records."""

    def __init__(self, write, settings=SETTINGS, votes=None):
        self.path = folder(write, settings, votes, items_jsonl=ITEMS)
        chats = {name: {"chat": {"base_url": "http://127.0.0.1:9/v1", "model": name}} for name in "abc"}
        self.context = context_of(**chats)

    def load(self):
        return ensembles.load(self.path, self.context)

    def result(self):
        return ensembles.evaluate(self.load())[0]

    def open(self):
        return [
            f"{c.request.auditor}:{c.request.subject}" for c in self.load().calls if not c.outcome.replied
        ]

    def answer(self, **replies):
        """`a_q1="pass"` gives a label, a dict is a whole reply, and None a call that got none."""
        requests = {f"{each.auditor}_{each.subject}": each for each in ensembles.requests(self.load())[::-1]}
        (self.path / "runs").mkdir(exist_ok=True)
        with (self.path / "runs/calls.jsonl").open("ab") as file:
            for key, reply in replies.items():
                file.write(format_record(self._record(requests[key], reply)))

    def _record(self, request, reply):
        text = json.dumps(reply if isinstance(reply, dict) else {"rationale": "Because.", "label": reply})
        came = {"error": "refused"} if reply is None else {"reply": text, "cost_usd": 0.5, "input_tokens": 7}
        return Record(
            format=1,
            auditor=request.auditor,
            subject=request.subject,
            step=request.step,
            run=request.run,
            hash=request.hash(self.context.auditors.connection(request.auditor)),
            time="2026-01-01T00:00:00Z",
            **came,
        )


def test_a_fresh_study_asks_every_judge_about_every_item_and_never_tells_the_truth(write):
    live = Live(write)
    requests = ensembles.requests(live.load())
    assert live.open() == ["a:q1", "b:q1", "a:q2", "b:q2"]
    assert (requests[2].prompt, requests[2].input) == ("Is 5 right?", {"id": "q2", "answer": "5"})
    assert "planted" not in repr(requests)
    found = live.result()
    assert (found.document()["items"], found.document()["panel"]["match"]["value"]) == (0, None)
    assert [need.says for need in found.summary.needs] == ["4 calls to make with “judgeboard run”"]


def test_an_unusable_reply_is_a_failed_vote_and_no_reply_is_no_vote(write):
    live = Live(write)
    live.answer(a_q1="pass", a_q2="maybe", b_q1=None, b_q2="fail")
    a, b = live.result().judges
    assert (a.failed, a.match.n, a.spend.usd, a.usage.input_tokens) == (1, 2, 1, 14)
    assert (b.failed, b.match.n, b.usage.failed) == (0, 1, 1)
    assert live.open() == ["b:q1"]


def test_an_extra_judge_is_asked_only_about_ties_and_is_not_ranked(write):
    live = Live(write, SETTINGS + "tie_break: extra-judge:c")
    live.answer(a_q1="pass", b_q1="pass", a_q2="pass", b_q2="fail")
    assert live.open() == ["c:q2"]
    live.answer(c_q2="fail")
    found = live.result()
    assert (live.open(), found.panel.decision.match.value, found.panel.spend.usd) == ([], 1, 2.5)
    assert [row.rank for row in found.summary.standings if row.auditor.id == "c"] == [None]


def test_a_cascade_waits_for_both_of_its_first_judges(write):
    live = Live(write, SETTINGS.replace("[a, b]", "[a, b, c]") + "policy: {rule: cascade, then: c}")
    live.answer(a_q1="pass", b_q1="pass", a_q2="pass")
    assert live.open() == ["b:q2"]
    live.answer(b_q2="unreadable")
    assert live.open() == ["c:q2"]


def test_a_changed_prompt_makes_records_stale_and_no_votes(write):
    live = Live(write)
    live.answer(a_q1="pass")
    write("study/ensemble.yaml", SETTINGS.replace("right", "wrong"))
    found = live.result()
    assert found.document()["items"] == 0
    assert found.summary.needs[0].says.startswith("1 stale record")
    assert "stale" in found.summary.standings[0].marks


def test_failure_modes_and_runs_are_asked_for(write):
    live = Live(write, SETTINGS + "failure_modes: [planted-slip]\nruns: 2")
    assert [each.run for each in ensembles.requests(live.load())] == [1, 1, 2, 2] * 2
    live.answer(a_q2={"label": "fail", "failure_mode": "planted-slip"})
    assert live.result().evidence.items([0])[0].votes[0].label == "fail (planted-slip)"


def test_a_vote_in_a_table_is_not_asked_for_and_may_not_also_be_recorded(write):
    live = Live(write)
    live.answer(a_q1="pass")
    write("study/votes.csv", "item,judge,label\nq1,b,pass\n")
    assert live.open() == ["a:q2", "b:q2"]
    write("study/votes.csv", "item,judge,label\nq1,a,pass\n")
    with pytest.raises(ContentError, match=r"votes\.csv:2"):
        live.load()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("answer", "truth", "no judge may see"),
        ("answer", "answr", r"items\.jsonl:1: .*did you mean 'answer'"),
        ("labels: [pass, fail]", "", "no 'labels'"),
        ("prompt", "date", "no 'prompt'"),
    ],
)
def test_what_a_live_study_lacks_is_named(write, old, new, says):
    with pytest.raises(ContentError, match=says):
        Live(write, SETTINGS.replace(old, new)).load()
