"""Against a real chat server. Its verdicts vary between builds, so only the protocol is asserted."""

import json
import os

import yaml

from tests.conftest import absent
from tests.live.fakes import Study, judgeboard

TABLE = """\
id,question,answer,truth
a,What is 2 + 2?,4,pass
b,What colour is grass?,Purple,fail
c,What is the capital of France?,Paris,pass
"""


def test_a_baseline_from_a_table_of_items_to_the_built_page(write, tmp_path):
    url = os.environ.get("JUDGEBOARD_TEST_MODEL_URL") or absent("needs JUDGEBOARD_TEST_MODEL_URL")
    chat = {"base_url": url, "model": "smollm2-135m", "price": 0, "max_text_length": 60, "timeout": 600}
    write("content/site.yaml", "title: Real")
    write("content/auditors.yaml", yaml.safe_dump({name: {"kind": "model", "chat": chat} for name in "xy"}))
    table = write("s.csv", TABLE)
    added = judgeboard("add", table, "--project", tmp_path, "--labels=pass,fail", "--judge=x", "--judge=y")
    assert added.exit_code == 0, added.stderr

    built = judgeboard("build", tmp_path, "--run", "--json")
    assert built.exit_code == 0, built.stderr
    records = Study(tmp_path).records()
    assert sorted(record["auditor"] + record["subject"] for record in records) == [
        "xa",
        "xb",
        "xc",
        "ya",
        "yb",
        "yc",
    ]
    for record in records:
        assert json.loads(record["reply"])["label"] in ("pass", "fail")
        assert min(record["input_tokens"], record["output_tokens"], record["latency_ms"]) > 0
    for judge in json.loads(built.stdout)["ensembles"]["s"]["judges"].values():
        assert (judge["match"]["n"], judge["failed"], judge["cost_usd"]) == (3, 0, 0)
    page = (tmp_path / "public/ensembles/s/judges.html").read_text(encoding="utf-8")
    assert "Tokens in" in page
    assert not [
        file for file in (tmp_path / "public").rglob("*.html") if url in file.read_text(encoding="utf-8")
    ]
    assert "Nothing to ask" in Study(tmp_path).run().stderr
