import pytest

from site_builder.commands.add.studies import add
from site_builder.commands.build import build

TABLE = "item,answer,gold,p\n" + "".join(
    f"q{i},Answer number {i} here,{gold},{p}\n"
    for i, (gold, p) in enumerate([("pass", 0.9), ("fail", -0.2)] * 3)
)


@pytest.mark.parametrize("live", [[], ["openai:made-up"]])
def test_an_added_study_keeps_its_scores_and_threshold(write, tmp_path, live):
    options = {"judges": "p", "labels": "pass,fail", "positive": "pass", "threshold": ["p=0.5"]}
    add(tmp_path / "project", [write("votes.csv", TABLE)], options, live=live)
    p = build(tmp_path / "project").results["ensembles"]["votes"]["judges"]["p"]
    assert (p["match"]["value"], p["auc"]["value"], p["threshold"]) == (1, 1, 0.5)
