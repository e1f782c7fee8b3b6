"""The YAML, JSON and Markdown files of a project."""

import re

from site_builder.commands.init import start_project, start_study
from tests.fuzz.projects import build


def starters(folder, kinds):
    for kind in kinds:
        start_project(folder / kind, example=False, github=False)
        for path in start_study(folder / kind, kind, "x"):
            file = folder / kind / path
            file.write_bytes(re.sub(rb"(?m)^ *# .*\n", b"", file.read_bytes()))
            yield file, lambda root=folder / kind: build(root)


def seeds(folder):
    yield from starters(folder, ["drill", "suite", "rubric", "ensemble", "scoring", "proposal"])
