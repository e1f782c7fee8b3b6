from site_builder import build
from site_builder.commands.serve import Preview


def test_after_each_kind_of_edit_the_preview_has_the_figures_of_a_fresh_build(project, write):
    preview = Preview(project)
    edits = [
        ("content/pages/about.md", "# About"),
        ("content/ensembles/votes/votes.csv", "item,truth,a,b\nq1,yes,no,yes\nq2,no,no,no"),
        ("content/auditors.yaml", "a: {anonymous: true}"),
        ("content/site.yaml", "title: Salted\nsalt: pepper"),
    ]
    for name, text in edits:
        write(name, text)
        assert preview.refresh()
        assert not preview.refresh()
        assert preview.answer("results.json") == (
            200,
            build(project).index.with_name("results.json").read_bytes(),
        )


def test_an_untouched_study_is_not_evaluated_again(project, write):
    preview = Preview(project)
    preview.refresh()
    (before,) = preview.site.results.studies
    write("content/pages/about.md", "# About")
    preview.refresh()
    assert preview.site.results.studies[0] is before


def test_it_can_start_on_broken_content(project, write):
    write("content/site.yaml", "titel: x")
    preview = Preview(project)
    preview.refresh()
    status, html = preview.answer("index.html")
    assert (status, b"site.yaml:1" in html) == (500, True)


def test_only_the_site_is_served(project):
    preview = Preview(project)
    preview.refresh()
    assert {preview.answer(path)[0] for path in ("../content/site.yaml", "static/../content/site.yaml")} == {
        404
    }
