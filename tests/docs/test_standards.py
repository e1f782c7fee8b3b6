import json

from tests.docs.pages import blocks


def test_standards(follow, write, tmp_path):
    follow("standards.md", but=["check", "build"])
    write("content/auditors.yaml", blocks("standards.md", "yaml")[0])
    suite = tmp_path / "content/suites/essays/suite.yaml"
    suite.write_text(suite.read_text("utf-8") + "reference: marker\n", "utf-8")
    follow("standards.md", but=["init", "new"])
    found = json.loads((tmp_path / "public/results.json").read_bytes())["suites"]["essays"]
    assert found["auditors"]["marker"]["level"] == "full"
    assert 0 < found["mutations"]["caught"] < found["mutations"]["total"]
