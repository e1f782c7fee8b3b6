"""Judgeboard installed outside the checkout, with no extra, as its users have it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT, absent


@pytest.fixture
def uv():
    return os.environ.get("UV") or shutil.which("uv") or absent("needs uv on PATH")


def run(*command, cwd):
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_and_build_work_from_an_install(uv, source, tmp_path):
    if source == "wheel":
        run(uv, "build", "--out-dir", tmp_path / "dist", cwd=ROOT)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    elif (ROOT / ".git").exists():
        requirement = f"git+{ROOT.as_uri()}"
    else:
        absent("needs a git checkout")
    run(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(uv, "pip", "install", "--python", "env", requirement, cwd=tmp_path)
    command = shutil.which("judgeboard", path=tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin"))
    run(command, "init", "--example", "board", cwd=tmp_path)
    run(command, "build", "--strict", cwd=tmp_path / "board")
    built = tmp_path / "board" / "public"
    baseline = json.loads((built / "results.json").read_bytes())["ensembles"]["baseline"]
    assert baseline["panel"]["fleiss"]["value"] == pytest.approx(0.7458, abs=1e-4)
    assert 'id="fleiss-kappa"' in (built / "methods.html").read_text("utf-8")
    refused = subprocess.run([command, "export", "-o", "board.pdf"], cwd=built.parent, capture_output=True)
    assert refused.returncode == 2
    assert b'pip install ".[pdf]"' in refused.stderr
