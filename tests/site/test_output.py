import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

from site_builder.core.problems import ContentError
from site_builder.site.output import MANIFEST, write_file, write_new_files, write_site

OLD = {"index.html": b"old", "a/b/old.html": b"old", "same.css": b"same"}
NEW = {"index.html": b"new", "c/new.html": b"new", "same.css": b"same"}


def visible(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".")}


def test_only_what_differs_is_replaced_and_only_our_files_are_deleted(tmp_path):
    write_site(tmp_path, OLD)
    (tmp_path / "a/mine.txt").write_bytes(b"mine")
    before = (tmp_path / "same.css").stat()
    write_site(tmp_path, NEW)
    assert visible(tmp_path) == {**NEW, "a/mine.txt": b"mine"}
    assert not (tmp_path / "a/b").exists()
    assert (tmp_path / "same.css").stat().st_ino == before.st_ino


def test_a_folder_of_other_files_is_refused(write, tmp_path):
    write("hosted/CNAME", "example.org")
    write("hosted/.nojekyll", "\n")
    write_site(tmp_path / "hosted", {**NEW, ".nojekyll": b""})
    assert visible(tmp_path / "hosted") == {**NEW, "CNAME": b"example.org"}
    write("mine/thesis.txt", "years of work")
    with pytest.raises(ContentError, match="no build wrote"):
        write_site(tmp_path / "mine", NEW)
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["thesis.txt"]


def test_a_users_file_in_the_way_of_a_new_page_is_kept(write, tmp_path):
    write_site(tmp_path, OLD)
    write("c/new.html", "mine")
    with pytest.raises(ContentError, match="move it away"):
        write_site(tmp_path, NEW)
    assert visible(tmp_path) == {**OLD, "c/new.html": b"mine"}


def test_a_manifest_cannot_reach_outside_its_folder(write, tmp_path):
    outside = write("outside/keep.txt", "keep")
    write(f"site/{MANIFEST}", json.dumps({"files": ["../outside/keep.txt", str(outside), "link/keep.txt"]}))
    (tmp_path / "site/link").symlink_to(outside.parent)
    write_site(tmp_path / "site", NEW)
    assert outside.read_bytes() == b"keep"


@pytest.mark.parametrize("writes_that_fit", [0, 1, 2])
def test_a_full_disk_leaves_the_old_site_whole(tmp_path, monkeypatch, writes_that_fit):
    write_site(tmp_path, OLD)
    room, write_bytes = iter(range(writes_that_fit)), Path.write_bytes

    def fill_up(path, data):
        if next(room, None) is None:
            write_bytes(path, data[:1])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(ContentError, match="No space left"):
            write_site(tmp_path, NEW)
    assert visible(tmp_path) == OLD


DIES_AT_A_STEP = f"""
import os, pathlib, sys
import filelock
from site_builder.site.output import write_site
steps = iter(range(int(sys.argv[2])))
def die(event, arguments):
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and next(steps, None) is None:
        os._exit(9)
sys.addaudithook(die)
write_site(pathlib.Path(sys.argv[1]), {NEW})
"""


def test_after_a_death_at_any_step_no_page_is_torn_and_the_next_build_mends_the_site(tmp_path):
    for step in range(100):
        write_site(tmp_path, OLD)
        assert visible(tmp_path) == OLD
        status = subprocess.run([sys.executable, "-c", DIES_AT_A_STEP, tmp_path, str(step)]).returncode
        assert all(data in (OLD.get(name), NEW.get(name)) for name, data in visible(tmp_path).items())
        if status == 0:
            break
    assert step > 8
    assert visible(tmp_path) == NEW


def test_two_builds_at_once_leave_one_whole_site(tmp_path):
    script = "import pathlib, sys; from site_builder.site.output import write_site\n"
    script += "for _ in range(40): write_site(pathlib.Path(sys.argv[1]), {})"
    builds = [subprocess.Popen([sys.executable, "-c", script.format(site), tmp_path]) for site in (OLD, NEW)]
    assert [build.wait() for build in builds] == [0, 0]
    assert visible(tmp_path) in (OLD, NEW)


def test_new_files_are_written_all_or_none(write, tmp_path):
    write("b", "mine")
    with pytest.raises(ContentError, match="exists already"):
        write_new_files(tmp_path, {"a": b"a", "b": b"b"})
    assert visible(tmp_path) == {"b": b"mine"}


def test_a_place_that_cannot_be_written_is_bad_input(write):
    with pytest.raises(ContentError, match="cannot be written"):
        write_file(write("file", "") / "report.html", b"")


def test_a_file_can_become_a_folder_and_a_file_again(tmp_path):
    for files in ({"static/a": b"1"}, {"static/a/b": b"2"}, {"static/a": b"3"}):
        write_site(tmp_path, files)
        assert visible(tmp_path) == files


def test_a_name_can_change_its_case_on_a_disk_that_ignores_case(tmp_path):
    write_site(tmp_path, {"Logo.png": b"logo"})
    if not (tmp_path / "logo.png").exists():
        (tmp_path / "logo.png").symlink_to("Logo.png")  # Both spellings now open one file.
    write_site(tmp_path, {"logo.png": b"logo"})
    assert visible(tmp_path) == {"logo.png": b"logo"}
