"""Symbolic links out of a project: a build warns of them, and the Pages workflow refuses them."""

import subprocess
import sys

import pytest

from site_builder import ContentError, build
from site_builder.commands.init import WORKFLOW, start_project, start_study
from site_builder.core.documents import read_document
from site_builder.core.problems import Problems

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workflow's script is for Linux")

# Each link, and what it leads to in the folder beside the project.
LINKS = {
    "content/ensembles/panel/notes.md": "text.md",
    "content/pages/about.md": "text.md",
    "content/pages": "",
    "static/a b/c\nd.txt": "text.md",
    "static/pictures": "",
    "static/not-there-yet.txt": "absent.txt",
    "static": "",
    "templates/.included": "text.md",
    "templates": "",
}


@pytest.fixture
def root(tmp_path):
    start_project(tmp_path / "board", example=False, github=True)
    start_study(tmp_path / "board", "ensemble", "panel")
    # Its path begins with the project's, which a comparison of text would take for inside.
    (tmp_path / "board-private").mkdir()
    (tmp_path / "board-private/text.md").write_text("Private words", "utf-8")
    return tmp_path / "board"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def workflow_accepts(root):
    steps = read_document(root / WORKFLOW, Problems()).value["jobs"]["build"]["steps"]
    script = next(step["run"] for step in steps if "run" in step)
    assert "-type l" in script, "links are checked before anything else runs"
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=root, capture_output=True)
    assert (b"leads out of the checkout" in done.stdout) == bool(done.returncode)
    return done.returncode == 0


@pytest.mark.parametrize(("name", "target"), LINKS.items())
def test_a_link_out_is_refused_by_a_strict_build_and_by_the_workflow(root, name, target):
    link(root / name, root.with_name("board-private") / target)
    with pytest.raises(ContentError) as refused:
        build(root, strict=True)
    [problem] = [problem for problem in refused.value.problems if "symbolic link" in problem.message]
    assert problem.location.file.endswith(name)
    assert not (root / "public").exists()
    assert not workflow_accepts(root)


def test_a_link_out_is_found_behind_a_link_that_stays_inside(root):
    link(root / "static/shared", "../assets")
    link(root / "assets/text.txt", "../../board-private/text.md")
    [warning] = build(root).warnings
    assert warning.location.file.endswith("static/shared/text.txt")
    assert not workflow_accepts(root)


def test_the_workflow_refuses_a_link_that_only_the_upload_would_follow(root):
    link(root / "public/CNAME", "../../board-private/text.md")
    assert not workflow_accepts(root)


def test_links_inside_a_project_are_fine_even_if_it_is_reached_by_a_link(root):
    (root / "logo.txt").write_text("Ours", "utf-8")
    link(root / "static/logo.txt", "../logo.txt")
    link(root / "static/again", ".")
    link(root.with_name("shortcut"), root)
    assert build(root.with_name("shortcut"), strict=True).warnings == ()
    assert (root / "public/static/logo.txt").read_text("utf-8") == "Ours"
    assert workflow_accepts(root.with_name("shortcut"))
