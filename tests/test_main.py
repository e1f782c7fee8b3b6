import json
import os
import subprocess
import sys

from tests.conftest import ASCII


def test_names_of_files_keep_their_letters_in_an_ascii_locale(project, write):
    write(f"content/ensembles/{os.fsdecode('größe'.encode())}/votes.csv", "item,a,b\nq1,x,x\nq2,y,x")
    write(f"content/ensembles/{os.fsdecode('größe'.encode())}/ensemble.yaml", "title: Größe")
    command = [sys.executable, "-m", "site_builder", "build", project, "--json"]
    done = subprocess.run(command, env=os.environ | ASCII, capture_output=True, check=True)
    assert list(json.loads(done.stdout)["ensembles"]) == ["größe", "votes"]
