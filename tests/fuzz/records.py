"""What `run` recorded."""

import re
import shutil

from tests.conftest import ROOT
from tests.fuzz.projects import build


def seeds(folder):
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
