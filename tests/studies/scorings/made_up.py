"""Small made-up scorings, and a stand-in for `run` that records scripted answers."""

import json

from site_builder.auditors import load_auditors
from site_builder.core.problems import Problems
from site_builder.records import Record, format_record
from site_builder.studies import scorings
from site_builder.studies.summary import Context

THIRD = {"rule": "third-judge", "judge": "third", "iqr_at_least": 1.5}
SPREAD = {"rule": "spread", "judge": "third", "spread_at_least": 2}
SETTINGS = {"title": "Made up", "criteria": ["a"], "scale": [0, 10], "high": "high", "low": "low", "floor": 5}


def rows(item, high, low=None, third=(), criterion="a"):
    """A score a run for each judge. The low judge agrees unless given; None is no row; "" is failed."""
    by_judge = {"high": high, "low": high if low is None else low, "third": third}
    return [
        f"{item},{judge},{run},{criterion},{score}"
        for judge, scores in by_judge.items()
        for run, score in enumerate(scores, 1)
        if score is not None
    ]


def write_scoring(write, lines=None, *, extra_columns="", **settings):
    write("content/site.yaml", "title: Board")
    if lines is not None:
        write(
            "content/scorings/s/scores.csv",
            "\n".join([f"item,judge,run,criterion,label{extra_columns}", *lines]),
        )
    text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in {**SETTINGS, **settings}.items())
    return write("content/scorings/s/scoring.yaml", text).parent


def context_of(folder, private=False):
    path, problems = folder.parents[1] / "auditors.yaml", Problems()
    return Context(load_auditors(path if path.exists() else None, problems, private=private), problems)


def load(folder):
    return scorings.load(folder, context_of(folder))


def result_of(folder):
    return scorings.evaluate(load(folder))


def by_id(folder):
    return {candidate.id: candidate for candidate in load(folder).candidates}


def live_auditors(write, *names):
    """Chat models that no test calls: their answers are recorded by `record`."""
    chat = {"base_url": "http://127.0.0.1:9/v1", "model": "none"}
    write("content/auditors.yaml", json.dumps({name: {"kind": "model", "chat": chat} for name in names}))


def record(folder, requests, answer, auditors, time="2026-07-01T10:00:00Z"):
    """Append `answer(request)` for each request. An answer that is text is recorded as it stands."""
    (folder / "runs").mkdir(exist_ok=True)
    with (folder / "runs" / "calls.jsonl").open("ab") as file:
        for request in requests:
            reply = answer(request)
            call = {name: getattr(request, name) for name in ("auditor", "subject", "step", "run")}
            digest = request.hash(auditors.connection(request.auditor))
            reply = reply if isinstance(reply, str) else json.dumps(reply)
            file.write(
                format_record(Record(format=1, hash=digest, time=time, reply=reply, cost_usd=0.01, **call))
            )
