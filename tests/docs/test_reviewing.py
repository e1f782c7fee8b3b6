import json

from tests.docs.pages import blocks

VOTES = """\
item,judge,label,failure_mode
q17,truth,incorrect,F3
q17,a,correct,
q17,b,incorrect,F3
q42,truth,incorrect,F3
q42,a,correct,
q42,b,correct,
"""


def test_reviewing(follow, judgeboard, write, tmp_path):
    def panel():
        results = json.loads((tmp_path / "public/results.json").read_text("utf-8"))
        found = results["ensembles"]["votes"]["panel"]
        return found["ties"], found["unresolved"], found["match"]["value"]

    write("votes.csv", VOTES)
    follow("reviewing.md")
    for site in "public", "private":
        review = (tmp_path / site / "ensembles/votes/review.html").read_text("utf-8")
        assert "1 tie to rule on and 1 suspect label to recheck" in review
    assert panel() == (1, 1, 0)

    write("content/ensembles/votes/rulings.csv", blocks("reviewing.md", "csv")[0])
    assert judgeboard("build", "--strict").exit_code == 0
    assert panel() == (1, 0, 0.5)
    assert "corrected one" in (tmp_path / "public/ensembles/votes/index.html").read_text("utf-8")
