from tests.docs.pages import blocks


def test_getting_started(follow, write, tmp_path):
    write("votes.csv", blocks("getting-started.md", "csv")[0])
    follow("getting-started.md")
    made = [
        "report.html",
        "board/public/ensembles/votes/index.html",
        "example/public/index.html",
    ]
    assert [name for name in made if not (tmp_path / name).is_file()] == []
