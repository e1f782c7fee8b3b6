import json

from tests.docs.pages import blocks


def test_systems(follow, write, tmp_path):
    write("votes.csv", blocks("systems.md", "csv")[0])
    for judge in "human", "gpt-4":
        battles = [
            {"question_id": f"q{i}", "model_a": "base", "model_b": "tuned", "winner": winner}
            for i, winner in enumerate(["model_b", "model_b", "model_a", "tie"])
        ]
        write(f"{judge}.json", json.dumps(battles))
    follow("systems.md")
    for name in "votes.html", "human.html":
        assert "Which system wins?" in (tmp_path / name).read_text("utf-8")
