from tests.docs.pages import blocks


def test_the_formats_examples_build_together(judgeboard, write):
    judgeboard("init")
    write("content/auditors.yaml", "marker: {rubric: essay}\nmy-model: {command: [never-started]}")
    write("content/rubrics/essay.yaml", blocks("formats/rubrics.md", "yaml")[0])
    write("content/suites/essays/suite.yaml", blocks("formats/suites.md", "yaml")[0])
    write("content/proposals/penalty.md", blocks("formats/proposals.md", "markdown")[0])
    write("content/ensembles/votes/ensemble.yaml", "title: Votes")
    write("content/ensembles/votes/votes.csv", blocks("formats/ensembles.md", "csv")[0])
    done = judgeboard("check")
    assert done.exit_code == 0, done.output
    assert "suites/essays\n  pass" in done.stderr
    assert judgeboard("build").exit_code == 0
