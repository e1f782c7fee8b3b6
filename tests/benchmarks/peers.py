"""The programs that Judgeboard is timed against, each installed on first use in an environment of its own."""

import os
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "judgeboard-benchmarks"
ROOT = Path(__file__).resolve().parents[2]
RELEASE = "9d331f99ba35a10ac8d249d0eab285de90527a76"

# The panel's three coefficients, and each pair's kappa from its table, which is irrCAC's quicker way.
_IRRCAC = """
import itertools, sys
import pandas
from irrCAC import raw, table

votes = pandas.read_csv(sys.argv[1]).pivot(index="item", columns="judge", values="label")
panel = raw.CAC(votes)
print(panel.fleiss()["est"], panel.gwet()["est"], panel.krippendorff()["est"])
for first, second in itertools.combinations(votes.columns, 2):
    print(table.CAC(pandas.crosstab(votes[first], votes[second])).cohen()["est"])
"""


def irrcac(votes):
    return _python("irrCAC==0.4.4"), "-c", _IRRCAC, votes


def mkdocs(folder):
    return _python("mkdocs==1.6.1"), "-m", "mkdocs", "build", "--quiet", "-f", folder / "mkdocs.yml"


def hugo(folder):
    return _hugo(), "--source", folder


def released(*arguments):
    """A command of the released Judgeboard, which is installed from this checkout's git history."""
    python = _python(f"git+{ROOT.as_uri()}@{RELEASE}", f"judgeboard-{RELEASE[:7]}")
    return python.with_name("judgeboard"), *arguments


def _python(requirement, name=None):
    home = CACHE / (name or requirement.replace("==", "-"))
    python, finished = home / "bin" / "python", home / "finished"
    if not finished.exists():
        shutil.rmtree(home, ignore_errors=True)
        _install("uv", "venv", "--quiet", "--no-project", "--python", "3.11", home)
        _install("uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python, requirement)
        finished.touch()
    return python


def _hugo():
    program = CACHE / "hugo" / "bin" / "hugo"
    if not program.exists():
        if found := shutil.which("hugo"):
            return found
        _install(
            "micromamba", "create", "--quiet", "--yes", "-p", CACHE / "hugo", "-c", "conda-forge", "hugo"
        )
    return program


def _install(*command):
    if not shutil.which(command[0]):
        raise SystemExit(f"the speed benchmark needs {command[0]} on PATH to install a peer")
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run(command, check=True, cwd=CACHE)
