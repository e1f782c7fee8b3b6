import json

import pytest

from tests.docs.pages import blocks

VOTES = """\
item,judge,label,failure_mode
q17,truth,fail,F3
q17,a,pass,
q17,b,fail,F3
q42,truth,fail,F3
q42,a,pass,
q42,b,pass,
"""


def test_from_traces_to_a_corrected_rate(follow, write, tmp_path):
    header = blocks("labelling.md", "csv")[0].splitlines()[0]
    # Half of the answers are right, and the judge passes three in four.
    rows = [f"t{i},Is {i} even?,It is.,{'fail' if i % 4 == 3 else 'pass'}" for i in range(400)]
    write("traces.csv", "\n".join([header, *rows]))
    follow("labelling.md", but=["build"])
    folder = "content/ensembles/traces/labelled"
    drawn = [each["item"] for each in json.loads((tmp_path / folder / "draw.json").read_bytes())["items"]]
    labels = [f"{item},{'fail' if int(item[1:]) % 2 else 'pass'}" for item in drawn]
    write(f"{folder}/rater-1.csv", "\n".join(["item,label", *labels]))
    follow("labelling.md", but=["add", "label"])
    results = json.loads((tmp_path / "public/results.json").read_bytes())
    rate = results["ensembles"]["traces"]["judges"]["gpt"]["corrected_rate"]
    assert rate["value"] == pytest.approx(0.5, abs=0.2)


def test_the_review_page(follow, judgeboard, write, tmp_path):
    def panel():
        results = json.loads((tmp_path / "public/results.json").read_text("utf-8"))
        found = results["ensembles"]["traces"]["panel"]
        return found["ties"], found["unresolved"], found["match"]["value"]

    def pages():
        return "".join(page.read_text("utf-8") for page in tmp_path.glob("public/ensembles/traces/*.html"))

    write("traces.csv", VOTES)
    follow("labelling.md")
    assert "2 items to label" in (tmp_path / "sample.html").read_text("utf-8")
    for site in "public", "private":
        review = (tmp_path / site / "ensembles/traces/review.html").read_text("utf-8")
        assert "1 tie to rule on and 1 suspect label to recheck" in review
    assert panel() == (1, 1, 0)
    assert "to look at again" in pages()
    assert "hidden until ruled" in pages()

    write("content/ensembles/traces/rulings/ana.csv", blocks("formats/ensembles.md", "csv")[0])
    assert judgeboard("build", "--strict").exit_code == 0
    assert panel() == (1, 0, 0.5)
    assert "corrected one" in pages()
    assert "to look at again" not in pages()
