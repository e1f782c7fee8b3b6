import json
import os
import subprocess
import sys

from tests.conftest import ASCII


def test_an_ascii_locale_builds_and_gets_a_hint_that_keeps_the_letters_of_file_names(project, write):
    write(f"content/ensembles/{os.fsdecode('größe'.encode())}/votes.csv", "item,a,b\nq1,x,x\nq2,y,x")
    write(f"content/ensembles/{os.fsdecode('größe'.encode())}/ensemble.yaml", "title: Größe")

    def build(settings):
        command = [sys.executable, "-m", "site_builder", "build", project, "--json"]
        return subprocess.run(command, env=os.environ | settings, capture_output=True, check=True)

    assert b"set PYTHONUTF8=1" in build(ASCII).stderr
    hinted = build(ASCII | {"PYTHONUTF8": "1"})
    assert b"PYTHONUTF8" not in hinted.stderr
    assert list(json.loads(hinted.stdout)["ensembles"]) == ["größe", "votes"]
