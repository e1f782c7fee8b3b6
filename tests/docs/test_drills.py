from tests.docs.pages import blocks


def test_drills(follow, judgeboard, write, tmp_path):
    judgeboard("init")
    follow("formats/drills.md", but=["--auditor"])
    for path in (tmp_path / "content/drills/triage").rglob("*.csv"):
        path.unlink()
    write("content/drills/triage/drill.yaml", blocks("formats/drills.md", "yaml")[0])
    write("content/drills/triage/attempts/rater-1.csv", blocks("formats/drills.md", "csv")[0])
    follow("formats/drills.md", but=["new", "--worksheet"])
    assert "rater-1" in (tmp_path / "rater-1.html").read_text("utf-8")
