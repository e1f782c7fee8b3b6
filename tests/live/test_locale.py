"""`run` where the locale knows only ASCII."""

import json
import os
import subprocess
import sys

from site_builder.studies.proposals.front_matter import AXES
from tests.conftest import ASCII
from tests.live.fakes import Answer, completion, program
from tests.studies.proposals.cards import write_card

ITEM = {"id": "ü1", "text": "日本語 😀"}
REPLY = json.dumps({"rationale": "schön", "label": "gültig", **dict.fromkeys(AXES, 0)}, ensure_ascii=False)


def test_every_text_arrives_whole_and_no_call_is_repeated_under_another_locale(serve, study, write):
    model, agent = serve(completion(REPLY)), serve(Answer(REPLY))
    echo = program(
        "import json, os, sys\n"
        "label = os.fsencode(sys.argv[1]).decode()\n"
        "print(json.dumps({'rationale': json.load(sys.stdin)['text'], 'label': label}, ensure_ascii=False))"
    )
    echo["command"]["argv"].append("gültig")
    auditors = {"modèle": model.chat(), "代理": {"http": agent.url}, "prüfer": echo}
    made = study(auditors, labels=["gültig", "ungültig"])
    write("content/ensembles/s/items.jsonl", json.dumps(ITEM, ensure_ascii=False))
    review = "{filter: modèle, floor: 9, advocates: [modèle, 代理], council: [modèle, 代理]}"
    write("content/site.yaml", f"title: Test\nreview: {review}")
    write_card(write, os.fsdecode("änderung".encode()), title="Änderung")

    def run(settings):
        command = [sys.executable, "-m", "site_builder", "run", "--project", made.root]
        return subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stderr

    assert run(ASCII).count(b"1 answered") == 4
    assert (model.seen[0].prompt, agent.seen[0].body) == (ITEM["text"], ITEM)
    said = {record["auditor"]: json.loads(record["reply"])["rationale"] for record in made.records()}
    assert said == {"modèle": "schön", "代理": "schön", "prüfer": ITEM["text"]}
    assert b"Nothing to ask" in run({"PYTHONUTF8": "1"})
