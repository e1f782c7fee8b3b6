"""Other tools' exports."""

import json
import shutil
from pathlib import Path

from site_builder import report
from tests.conftest import ROOT
from tests.fuzz.tables import member_seeds

EXPORTS = (
    "promptfoo/results-nested.json",
    "label-studio/export.json",
    "label-studio/export.csv",
    "label-studio/multi-min.json",
    "label-studio/peritem.json",
    "label-studio/tax.json",
    "mlflow/traces.jsonl",
    "mlflow/search_traces.csv",
    "deepeval/test_run.json",
    "phoenix/span_annotations.csv",
    "phoenix/span_annotations.json",
    "inspect/panel.eval",
    "inspect/panel-0.3.150.eval",
)


def seeds(folder):
    exports = ROOT.parent / "shared" / "exports"
    for name in EXPORTS:
        path = Path(shutil.copyfile(exports / name, folder / Path(name).name))
        yield path, lambda path=path: report(path)
    log = json.loads((exports / "inspect/panel.json").read_bytes())
    first, second = log.pop("samples")[:2]
    edit = {"value": True, "reason": "UNCHANGED", "provenance": {"author": "reviewer"}}
    next(iter(second["scores"].values()))["history"] = [{"value": "I", "metadata": {}}, edit]
    (path := folder / "log.json").write_text(json.dumps({**log, "samples": [first, second]}), "utf-8")
    yield path, lambda: report(path)
    members = {"header.json": {"eval": log["eval"]}, "samples/1.json": first, "samples/2.json": second}
    packed = {name: json.dumps(value) for name, value in members.items()}
    yield from member_seeds(folder / "repacked.eval", packed, ("header.json", "samples/1.json"))
