import contextlib

from tests.docs.pages import blocks


def test_the_python_api(project, capsys):
    [code] = blocks("commands.md", "python")
    with contextlib.chdir(project):
        exec(code, names := {})
    [(expression, said)] = [line.split("#") for line in code.splitlines() if "#" in line]
    assert eval(expression, names) == float(said)
    assert "'auditor': 'a'" in capsys.readouterr().out
    assert (project / "votes.html").is_file()
