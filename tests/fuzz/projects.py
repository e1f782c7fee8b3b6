"""What the targets that damage a project have in common."""

from site_builder.core.problems import Problems
from site_builder.project import load_project
from site_builder.project.results import evaluate


def build(root):
    return evaluate(load_project(root, Problems()), Problems()).json()
