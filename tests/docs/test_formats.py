import json

from tests.docs.pages import blocks


def test_the_formats_examples_build_together(judgeboard, write):
    judgeboard("init")
    rubric, keywords, outputs, extension = blocks("formats/rubrics.md", "yaml")
    policy, bands, acceptance, live = blocks("formats/ensembles.md", "yaml")
    programs = ("my-model", "model-a", "model-b")
    auditors = [*blocks("formats/auditors.md", "yaml"), "marker: {rubric: essay}"]
    write(
        "content/auditors.yaml", "\n".join([*auditors, *(f"{name}: {{command: [x]}}" for name in programs)])
    )
    write("content/rubrics/essay.yaml", rubric)
    write("content/rubrics/helader-ia-1.6.yaml", extension)
    shop = "inputs: {name: text, description: text, country: text, sources: integer}\n"
    write(
        "content/rubrics/shop.yaml",
        shop + "parts: {a: {weight: 1, rule: craft_words}}\n" + keywords + outputs,
    )
    write("content/suites/essays/suite.yaml", blocks("formats/suites.md", "yaml")[0])
    write("content/ensembles/votes/ensemble.yaml", "title: Votes\n" + policy + bands + acceptance)
    rows = [f"q{i}" + f",{label}" * 5 for i, label in enumerate(["pass", "fail"] * 14)]
    write("content/ensembles/votes/votes.csv", "\n".join(["item,truth,a,b,c,v2", *rows]))
    write("content/ensembles/live/ensemble.yaml", live)
    write("content/ensembles/live/items.jsonl", blocks("formats/ensembles.md", "json")[0])
    write("content/scorings/ideas/scoring.yaml", blocks("formats/scorings.md", "yaml")[0])
    write("content/scorings/ideas/scores.csv", blocks("formats/scorings.md", "csv")[0])
    done = judgeboard("check")
    assert done.exit_code == 0, done.output
    assert "suites/essays\n  pass" in done.stderr
    results = json.loads(judgeboard("build", "--json").stdout)
    assert results["ensembles"]["votes"]["panel"]["band"] == "ship"
    assert list(results["scorings"]["ideas"]["candidates"]) == ["bike-rack"]
