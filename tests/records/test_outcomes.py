from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from site_builder.auditors import Auditor, Auditors
from site_builder.core.problems import Problems
from site_builder.core.values import Spend
from site_builder.records import Choice, Fields, Outcome, Record, Request, Usage, format_record, read_records

AUDITORS = Auditors({"j": Auditor.model_validate({"command": ["agent"]})})
REQUEST = Request("j", "a", "vote", Fields({"label": Choice(["pass", "fail"])}), {"text": "x"})
PASS, FAIL = '{"label": "pass"}', '{"label": "fail"}'


def line(request=REQUEST, time="2026-01-01T00:00:00Z", **fields):
    about = {"auditor": request.auditor, "subject": request.subject, "step": request.step, "run": request.run}
    digest = request.hash(AUDITORS.connection("j"))
    return format_record(Record(format=1, hash=digest, time=time, **about, **fields))


@pytest.fixture
def recorded(write):
    return lambda *lines: read_records(
        write("runs/j.jsonl", b"".join(lines)).parents[1], AUDITORS, Problems()
    )


def test_the_four_outcomes(recorded):
    files = [[], [line(error="HTTP 500")], [line(reply="pass")], [line(error="HTTP 500"), line(reply=PASS)]]
    outcomes = [recorded(*lines).outcome(REQUEST) for lines in files]
    assert [outcome.status for outcome in outcomes] == ["not_asked", "failed", "unusable", "answered"]
    assert [outcome.value for outcome in outcomes] == [{}, {}, {}, {"label": "pass"}]
    assert outcomes[2].raw == "pass"
    assert "500" not in outcomes[1].reason


def test_a_stale_reply_is_no_answer_and_was_still_paid_for(recorded):
    records, changed = recorded(line(reply=PASS, cost_usd=0.25)), replace(REQUEST, input={"text": "y"})
    assert (records.outcome(changed).status, records.outcome(changed).stale) == ("not_asked", True)
    assert not records.outcome(replace(REQUEST, subject="new")).stale
    assert (records.stale([changed]), records.stale([REQUEST])) == ({"j": 1}, {})
    assert records.charged_usd == Decimal("0.25")


def test_of_two_replies_the_earlier_counts_and_both_are_charged(recorded):
    later = line(reply=FAIL, cost_usd=0.1, time="2026-01-02T00:00:00Z")
    records = recorded(later, line(reply=PASS, cost_usd=0.2), line(error="lost", unknown_usd=0.4))
    assert records.outcome(REQUEST).value == {"label": "pass"}
    assert records.charged_usd == Decimal("0.7")


def test_records_of_an_auditor_who_is_gone_get_a_warning(write, tmp_path):
    write("runs/old.jsonl", line(replace(REQUEST, auditor="old"), reply=PASS) * 2)
    read_records(tmp_path, AUDITORS, problems := Problems())
    assert [(problem.severity, problem.location.line) for problem in problems] == [("warning", 1)]


def test_a_misnamed_file_of_records_gets_a_warning(write, tmp_path):
    for name in ("j.json", ".lock", "README.md"):
        write(f"runs/{name}", line(reply=PASS))
    read_records(tmp_path, AUDITORS, problems := Problems())
    assert [problem.location.file[-7:] for problem in problems.warnings] == ["/j.json"]


def test_usage_keeps_the_unknown_apart_from_zero():
    assert Usage.of([Outcome("failed")]) == Usage(failed=1)
    known = Outcome("answered", cost_usd=0.5, input_tokens=10, output_tokens=2)
    usage = Usage.of([known, Outcome("unusable", reason="empty"), Outcome("not_asked", stale=True)])
    assert (usage.input_tokens, usage.tokens_complete, usage.spend) == (10, False, Spend(0.5, False))
    assert (usage.replies, usage.missing, usage.stale, usage.reasons) == (2, 1, 1, (("empty", 1),))


@pytest.mark.parametrize("latencies", [[7], [1, 9], [5, 1, 100, 3, 8, 2, 40]])
def test_latencies_agree_with_numpy(latencies):
    usage = Usage.of(Outcome("answered", latency_ms=latency) for latency in latencies)
    expected = [np.mean(latencies), *np.percentile(latencies, [50, 95])]
    assert [usage.latency_ms, usage.latency_p50_ms, usage.latency_p95_ms] == pytest.approx(expected)


def test_git_conflict_markers_are_named(write, tmp_path):
    write("runs/j.jsonl", b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> b\n" % (line(reply=PASS), line(reply=FAIL)))
    read_records(tmp_path, AUDITORS, problems := Problems())
    assert [p.location.line for p in problems if "git conflict marker" in str(p)] == [1, 3, 5]
