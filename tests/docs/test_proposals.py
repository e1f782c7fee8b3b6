import json

from tests.docs.pages import blocks


def test_proposals(follow, tmp_path):
    follow("proposals.md", but=["build"])
    card = tmp_path / "content/proposals/penalty.md"
    [trial] = blocks("proposals.md", "yaml")
    card.write_text(card.read_text("utf-8").replace("---\n", f"---\n{trial}", 1), "utf-8")
    follow("proposals.md", but=["init", "new"])
    found = json.loads((tmp_path / "public/results.json").read_bytes())["proposals"]["penalty"]
    assert found["trial"]["falsifier"] == "not_enough_data"
