import io
import sys

from site_builder.core.problems import Problems
from site_builder.live import ask
from site_builder.project import load_project
from tests.live.fakes import completion


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown_on(stream, made, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    project = load_project(made.root, Problems())
    assert ask(project.askables(), project.auditors, project.root).complete
    return stream.getvalue()


def test_a_terminal_gets_a_bar_with_spend_and_time_left(serve, study, monkeypatch):
    made = study({"j": serve(completion(), completion(usage=None)).chat(price=1000)})
    shown = shown_on(Terminal(), made, monkeypatch)
    assert all(part in shown for part in ("ensembles/s", "3/3", "spend at least $0.1200", "left"))


def test_a_log_gets_no_bar(serve, study, monkeypatch):
    assert shown_on(io.StringIO(), study({"j": serve().chat()}), monkeypatch) == ""
