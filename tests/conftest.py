import os
import shutil
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def absent(reason):
    """Skip for want of something outside the project. CI has everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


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


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        absent("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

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
