"""Other tools' exports."""

import json
import shutil
from pathlib import Path

from site_builder import report
from tests.conftest import ROOT


def seeds(folder):
    exports = ROOT.parent / "shared" / "exports"
    for name in ("promptfoo/results-nested.json", "label-studio/export.json", "label-studio/export.csv"):
        path = Path(shutil.copyfile(exports / name, folder / Path(name).name))
        yield path, lambda path=path: report(path)
    log = json.loads((exports / "inspect/panel.json").read_bytes())
    (path := folder / "log.json").write_text(json.dumps({**log, "samples": log["samples"][:2]}), "utf-8")
    yield path, lambda: report(path)
