import contextlib

from tests.docs.pages import blocks


def test_the_python_api(project, capsys):
    with contextlib.chdir(project):
        exec(blocks("commands.md", "python")[0])
    assert "'auditor': 'a'" in capsys.readouterr().out
    assert (project / "rows.html").is_file()
