from tests.docs.pages import blocks


def test_raters(follow, write, tmp_path):
    follow("raters.md", but=["--auditor"])
    assert (tmp_path / "worksheet.html").is_file()
    write("content/drills/triage/drill.yaml", blocks("formats/drills.md", "yaml")[0])
    write("content/drills/triage/attempts/rater-1.csv", blocks("formats/drills.md", "csv")[0])
    follow("raters.md", but=["init", "new", "--worksheet"])
    assert "rater-1" in (tmp_path / "rater-1.html").read_text("utf-8")
