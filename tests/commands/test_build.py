import json
import subprocess
import sys

import pytest

from site_builder import ContentError, build


def test_a_build_returns_the_results_that_it_wrote(project):
    built = build(project)
    assert built.index == project / "public" / "index.html"
    assert built.results == json.loads((project / "public/results.json").read_bytes())
    assert [(row["auditor"], row["score"]) for row in built.results["leaderboard"]] == [
        ("a", 1),
        ("b", 0.8),
        ("c", 0.6),
    ]
    assert built.warnings == ()


def test_faults_in_several_files_come_together_and_the_last_good_site_stays(project, write):
    before = build(project).index.read_bytes()
    write("content/site.yaml", "title: New\nformat: 2")
    write("content/auditors.yaml", "a:\n  kind: robot")
    write("content/ensembles/votes/ensemble.yaml", "title: New\n\ntie_brake: escalate")
    with pytest.raises(ContentError) as raised:
        build(project)
    places = [str(problem.location).rpartition("/")[2] for problem in raised.value.problems]
    assert places == ["site.yaml:2", "auditors.yaml:2", "ensemble.yaml:3"]
    assert (project / "public/index.html").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("content/ensemble/x/votes.csv", "", "did you mean 'ensembles'"),
        ("content/drills/triage.yaml", "", "a study is a folder"),
        ("content/pages/about.md", "# About\n\nSee [this](gone.md).", "about.md:3: .*leads nowhere"),
        (
            "content/ensembles/votes/ensemble.yaml",
            "title: T\nacceptance: [{says: Many, that: items > 9}]",
            "Many",
        ),
    ],
)
def test_strict_refuses_what_a_build_only_warns_of(project, write, name, text, warning):
    write(name, text)
    with pytest.raises(ContentError, match=warning):
        build(project, strict=True)
    assert not (project / "public").exists()
    assert len(build(project).warnings) == 1


@pytest.mark.parametrize("output", [".", "..", "content", "content/out", "static/out", "templates"])
def test_the_output_never_overlaps_the_sources(project, output):
    with pytest.raises(ContentError, match="choose another -o"):
        build(project, project / output)


def test_an_unpublished_study_is_only_in_a_private_build(project, write):
    assert "votes" in build(project).results["ensembles"]
    write("content/ensembles/votes/ensemble.yaml", "title: Secret title\npublish: none")
    assert build(project).results["ensembles"] == {}
    assert not any(b"Secret title" in path.read_bytes() for path in (project / "public").rglob("*.*"))
    assert not (project / "public/ensembles").exists()
    for output in (None, project / "public", project / "public" / "private"):
        with pytest.raises(ContentError, match="does not write to public"):
            build(project, output, private=True)
    assert "Secret title" in build(project, project / "private", private=True).index.read_text("utf-8")


def test_own_templates_and_static_files_override_the_bundled_ones(project, write):
    write("templates/site/home.html", "<p>Ours: {{ rows | length }}</p>")
    write("static/brand.css", "p { color: teal }")
    write("static/print.css", "/* Our paper */")
    write("static/icon.svg", "<svg/>")
    home = build(project).index.read_text("utf-8")
    assert "<p>Ours: 1</p>" in home
    assert home.index("brand.css") > home.index("judgeboard.css")
    assert "/* Our paper */" in (project / "public/static/judgeboard.css").read_text("utf-8")
    assert (project / "public/static/icon.svg").read_text("utf-8") == "<svg/>"


@pytest.mark.parametrize(
    "line", ["{% if %}", "{{ nothing }}", "{{ rows.__class__.__mro__ }}", "{% include 'no' %}"]
)
def test_a_fault_in_an_own_template_is_located(project, write, line):
    write("templates/site/home.html", f"<p>Fine</p>\n{line}")
    with pytest.raises(ContentError, match=r"home\.html:2: the template fails"):
        build(project)


WATCHED = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.exec"):
        raise SystemExit(f"{event} {arguments}")
sys.addaudithook(refuse)
from site_builder.cli import main
main()
"""


@pytest.mark.parametrize(
    "command", [["build"], ["check"], ["export", "-o", "board.html"]], ids=lambda c: c[0]
)
def test_no_connection_is_opened_and_no_command_run(project, write, command):
    write("content/auditors.yaml", "agent: {command: [agent]}\nweb: {http: {url: 'http://127.0.0.1:9/'}}")
    write(
        "content/ensembles/live/ensemble.yaml",
        "title: Live\njudges: [agent, web]\nlabels: [y, n]\nprompt: '{{ q }}'",
    )
    write("content/ensembles/live/items.jsonl", '{"id": "1", "q": "Is it?"}')
    done = subprocess.run([sys.executable, "-c", WATCHED, *command], cwd=project, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_documents_name_may_be_in_any_case(judgeboard, tmp_path):
    judgeboard("init")
    for kind in ("drill", "suite", "ensemble", "scoring"):
        judgeboard("new", kind, "x")
    before = build(tmp_path, strict=True).results
    for path in [*tmp_path.glob("content/*.yaml"), *tmp_path.glob("content/*/x/*.yaml")]:
        path.rename(path.with_name(path.name.upper()))
    assert build(tmp_path, strict=True).results == before
