import os
import shutil
import textwrap
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from jinja2 import Environment, FileSystemBytecodeCache
from jinja2.sandbox import SandboxedEnvironment

ROOT = Path(__file__).resolve().parent.parent
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def absent(reason):
    """Skip for want of something outside the project. CI has everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(tmp_path_factory):
    """Compile each template once, which is most of a small build's time. An edit is still noticed."""
    from site_builder.site import renderer

    with pytest.MonkeyPatch.context() as patch:
        for environment in Environment, SandboxedEnvironment:
            cache = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
            patch.setattr(renderer, environment.__name__, partial(environment, bytecode_cache=cache))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of reference documents and public data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        absent("needs the reference documents and data in ../shared")
    return folder


@pytest.fixture(scope="session")
def example():
    """The example's content folder."""
    return ROOT / "content"


@pytest.fixture
def write(tmp_path):
    """write("a/b.yaml", text) makes a file under tmp_path, dedented, and returns its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    return write_file


def find_chromium():
    # The headless shell opens a page in a third of the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="module")
def browser():
    """Chromium. While it is up, its event loop keeps `run` and `serve` from starting in this process."""
    chromium = find_chromium()
    if not chromium:
        absent("needs chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fresh browser page. A script error, or anything that the page's policy blocks, fails the test."""
    context = browser.new_context(accept_downloads=True)
    opened = context.new_page()
    faults = []
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield opened
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """The example, built once. Any warning fails it."""
    from site_builder import build

    return build(ROOT, tmp_path_factory.mktemp("hosted") / "some" / "sub-path", strict=True).index.parent


@pytest.fixture
def judgeboard(tmp_path, monkeypatch):
    """judgeboard("build", …) runs a command in tmp_path, and returns click's result."""
    from click.testing import CliRunner

    from site_builder.cli import main

    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture
def project(write, tmp_path):
    """A small made-up project in tmp_path, with one ensemble: a is always right, b once wrong, c twice."""
    write("content/site.yaml", "title: Small board")
    write("content/ensembles/votes/ensemble.yaml", "title: Three judges")
    rows = [
        "q1,yes,yes,yes,yes",
        "q2,no,no,no,yes",
        "q3,yes,yes,no,yes",
        "q4,no,no,no,no",
        "q5,yes,yes,yes,no",
    ]
    write("content/ensembles/votes/votes.csv", "\n".join(["item,truth,a,b,c", *rows]))
    return tmp_path


@pytest.fixture(scope="session")
def weasyprint():
    from site_builder.core.problems import ContentError
    from site_builder.site.pdf import load_weasyprint

    try:
        return load_weasyprint()
    except ContentError as error:
        absent(str(error))
