import json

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


def test_labelling(follow, judgeboard, write, tmp_path):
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

    write("content/ensembles/traces/rulings/ana.csv", blocks("labelling.md", "csv")[0])
    assert judgeboard("build", "--strict").exit_code == 0
    assert panel() == (1, 0, 0.5)
    assert "corrected one" in pages()
    assert "to look at again" not in pages()
