def test_publishing(follow, judgeboard, tmp_path):
    judgeboard("init", "--example")
    follow("publishing.md")
    assert {"board.html", "brief.md"} <= {path.name for path in tmp_path.iterdir()}
