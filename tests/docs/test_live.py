def test_live_as_far_as_it_goes_without_a_vendor(follow, judgeboard, write, tmp_path):
    from openpyxl import Workbook

    judgeboard("init")
    workbook = Workbook()
    for row in (["id", "question", "answer"], ["q1", "What is 2 + 2?", "4"], ["q2", "What is 3 + 3?", "7"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "sheet.xlsx")
    follow("live.md", but=["--limit", "--run"])
    assert "In all: 4 calls" in judgeboard("run", "--dry-run").stderr
    assert "{{ question }}" in (tmp_path / "content/ensembles/sheet/ensemble.yaml").read_text("utf-8")
