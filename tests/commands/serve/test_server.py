import re
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

SERVE = [sys.executable, "-m", "site_builder", "serve", "--port"]


@pytest.fixture
def address(project):
    with subprocess.Popen([*SERVE, "0"], cwd=project, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def test_an_edit_reloads_the_page_an_error_shows_in_it_and_a_mend_brings_it_back(page, address, write):
    settings = "content/ensembles/votes/ensemble.yaml"
    page.goto(address + "ensembles/votes/index.html")
    expect(page.locator("h1")).to_have_text("Three judges")
    for title in ("First edit", "Second edit, at once"):
        write(settings, f"title: {title}")
        expect(page.locator("h1")).to_have_text(title)
    write(settings, "title: Broken\n<b>judgse: [a]")
    expect(page.locator("main")).to_contain_text("ensemble.yaml:2")
    expect(page.locator("main")).to_contain_text("unknown key '<b>judgse'")
    write("elsewhere.yaml", "title: Moved in").replace(write(settings, "title: ["))
    expect(page.locator("h1")).to_have_text("Moved in")


def test_a_port_in_use_is_bad_usage(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = subprocess.run([*SERVE, str(taken.getsockname()[1])], cwd=project, capture_output=True)
    assert (done.returncode, b"choose another with --port" in done.stderr) == (2, True)
