"""The docs' commands are run as they stand, page by page."""

import shlex

import pytest

from tests.docs.pages import blocks


@pytest.fixture
def follow(judgeboard, monkeypatch):
    """Runs a page's `judgeboard` and `cd` lines, but those that hold one of the words in `but`."""

    def follow_page(page, but=()):
        lines = [
            shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()
        ]
        commands = [
            words
            for words in lines
            if words and words[0] in ("judgeboard", "cd") and not set(but) & set(words)
        ]
        assert commands
        for program, *arguments in commands:
            if program == "cd":
                monkeypatch.chdir(*arguments)
            else:
                done = judgeboard(*arguments)
                assert done.exit_code == 0, f"{arguments}: {done.output}"

    return follow_page
