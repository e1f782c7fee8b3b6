"""Fuzzes one of our parsers with hypothesis: `python -m tests.fuzz TARGET [MINUTES]`. Needs POSIX.

Sound files are damaged in a few places. Each must then give a result or a located error: no other
exception, and no hang. An input that fails is saved, to become a test.
"""

import json
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from site_builder import ContentError, report
from site_builder.problems import Problems
from site_builder.project import load_project
from site_builder.results import evaluate
from site_builder.starting import start_project, start_study
from tests.conftest import ROOT

HANG_SECONDS = 10
TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.){0,40}"|[\w.]+|.', re.DOTALL)
ODD = [
    *b"null true NaN -1 0 1.5 1e99 1e-99 99999999999999999999 [] {} [[]] [null] {a:1} *a &a".split(),
    *b"| > - # ; , : ( ) / + \\".split(),
    *b'"" "x" {"a":null} {{ {% truth UNKNOWN 2026-13-01 . 1,5 not in known round count _before'.split(),
    *(b"", b" ", b"\n", b"\t", b"\r", b'"', b"'", b"\0", b"\xff", b"\xef\xbb\xbf", "İ²\u2028".encode()),
]
TABLES = {
    "long.csv": "item,judge,label,run,cost_usd,slice\n"
    "1,a,2,1,0.1,s\n1,b,3,1,,s\n1,truth,2,,,s\n2,a,1,1,0.2,t\n2,b,,2,0,t\n",
    "wide.csv": "Round 2;;\nid;question;gold;a;b\n"
    '1;"Why; so?";yes;yes;no\n2;How?;no;no;no\n3;Who?;yes;;yes\n',
    "rows.jsonl": '{"item": 1, "judge": "a", "label": true}\n{"item": 1, "judge": "b", "label": false}\n',
    "rows.json": '[{"id": 1, "a": 0.5, "b": 1.5}, {"id": 2, "a": 2, "b": null}, {"id": 3, "a": 2, "b": 2}]',
}


def build(root):
    return evaluate(load_project(root, Problems()), Problems()).json()


def starters(folder, kinds):
    for kind in kinds:
        start_project(folder / kind, example=False, github=False)
        for path in start_study(folder / kind, kind, "x"):
            file = folder / kind / path
            file.write_bytes(re.sub(rb"(?m)^ *# .*\n", b"", file.read_bytes()))
            yield file, lambda root=folder / kind: build(root)


def documents(folder):
    yield from starters(folder, ["drill", "suite", "rubric", "ensemble", "scoring", "proposal"])


def rules(folder):
    from site_builder.expressions import Undefined, parse_rule
    from site_builder.problems import Location

    names = {"x": 0.5, "n": 3, "gap": None, "name": "Ab", "things": [{"type": "a"}, {}]}

    def run(path):
        try:
            text = path.read_bytes().decode(errors="replace")
            parse_rule(text, Location("rule"), names, aggregates={"count": sum_of}, row_names=["y"]).evaluate(
                names, [{"y": 1}]
            )
        except Undefined:
            pass

    def sum_of(values):
        return values.count(True)

    texts = [
        "round(clamp(log10(n) / sqrt(x), 0, 1) * 4.5, 2) >= max(1, -n) and not known(gap)",
        "any(lower(t['type']) in name + 'a' for t in things if known(t['type'])) or count(y > x) == 1",
        "sum([floor(x), ceil(x), abs(n)]) if things[0] != null else min([1.5, 2])",
    ]
    for number, text in enumerate(texts):
        (path := folder / f"{number}.txt").write_text(text, "utf-8")
        yield path, lambda path=path: run(path)


def tables(folder):
    for name, text in TABLES.items():
        (path := folder / name).write_text(text, "utf-8")
        yield path, lambda path=path: report(path)


def importers(folder):
    exports = ROOT.parent / "shared" / "exports"
    for name in ("promptfoo/results-nested.json", "label-studio/export.json", "label-studio/export.csv"):
        path = Path(shutil.copyfile(exports / name, folder / Path(name).name))
        yield path, lambda path=path: report(path)
    log = json.loads((exports / "inspect/panel.json").read_bytes())
    (path := folder / "log.json").write_text(json.dumps({**log, "samples": log["samples"][:2]}), "utf-8")
    yield path, lambda: report(path)


def records(folder):
    """Two items of the example's live ensemble, and their records."""
    content, source = folder / "content", ROOT / "content"
    study = shutil.copytree(source / "ensembles/answer-grading", content / "ensembles/live")
    (content / "site.yaml").write_text("title: Fuzz", "utf-8")
    auditors = re.sub(r"(?m)^ +rubric: .*\n", "", (source / "auditors.yaml").read_text("utf-8"))
    (content / "auditors.yaml").write_text(auditors, "utf-8")
    for path in study.rglob("*.jsonl"):
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:2]))
    for path in study.glob("runs/*.jsonl"):
        yield path, lambda: build(folder)


TARGETS = {target.__name__: target for target in (documents, rules, tables, importers, records)}


def damaged(data, sound):
    tokens = TOKEN.findall(sound)
    places = st.sampled_from([n for n, token in enumerate(tokens) if len(token) > 1]) | st.integers(
        0, len(tokens) - 1
    )
    for _ in range(data.draw(st.integers(1, 3))):
        place, other = data.draw(places), tokens[data.draw(places)]
        tokens[place] = data.draw(st.sampled_from([b"", tokens[place]])) + data.draw(
            st.sampled_from(ODD) | st.just(other)
        )
    return b"".join(tokens)


def hung(*_):
    raise TimeoutError(f"no answer in {HANG_SECONDS} s of CPU")


class Fuzzer:
    def __init__(self, target):
        self.folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-"))
        self.files = [(path, path.read_bytes(), run) for path, run in TARGETS[target](self.folder)]
        self.inputs, self.refused, self.faults = 0, 0, set()

    def try_one(self, data):
        path, sound, run = data.draw(st.sampled_from(self.files))
        path.write_bytes(damaged(data, sound))
        self.inputs += 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            try:
                run()
            except ContentError as error:
                self.refused += 1
                assert all(problem.location for problem in error.problems), f"no location: {error}"
        except Exception as error:
            self._keep(error, path)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            path.write_bytes(sound)

    def _keep(self, error, path):
        frames = traceback.extract_tb(error.__traceback__)
        last = next((frame for frame in reversed(frames) if "site_builder" in frame.filename), frames[-1])
        if (fault := (type(error), last.filename, last.lineno)) not in self.faults:
            self.faults.add(fault)
            kept = shutil.copyfile(path, self.folder / f"fault-{len(self.faults)}-{path.name}")
            print(f"{kept}: {error!r:.300} at {last.filename}:{last.lineno}", flush=True)


def main(target, minutes="10"):
    signal.signal(signal.SIGPROF, hung)
    fuzzer = Fuzzer(target)
    batch = settings(max_examples=200, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    while time.process_time() < float(minutes) * 60:
        seed(time.time_ns())(batch(given(st.data())(lambda data: fuzzer.try_one(data))))()
    print(f"{target}: {fuzzer.inputs:,} inputs, {fuzzer.refused:,} refused, {len(fuzzer.faults)} faults")
    return len(fuzzer.faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
