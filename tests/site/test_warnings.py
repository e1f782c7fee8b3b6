from site_builder import build
from site_builder.commands.serve import Preview


def test_a_broken_link_is_placed_in_the_file_of_its_own_page(project, write):
    write("content/pages/one.md", "# One\n\n[a](gone.md)")
    write("content/pages/two.md", "# Two\n\n[a][b]\n\n[b]: gone.md")
    places = [str(warning.location).rpartition("/")[2] for warning in build(project).warnings]
    assert places == ["one.md:3", "two.md:5"]


def test_the_preview_warns_of_a_failed_check(project, write):
    write("content/ensembles/votes/ensemble.yaml", "title: T\nacceptance: [{says: Many, that: items > 9}]")
    preview = Preview(project)
    preview.refresh()
    assert [(problem.severity, "Many" in problem.message) for problem in preview.problems] == [
        ("warning", True)
    ]
