"""Run every benchmark, or those named: `python -m tests.benchmarks [NAME...]`.

A benchmark is a module here with a `main()`, which prints its results and returns 1 if it missed a goal.
"""

import argparse
import importlib
import os
import re
import sys
from pathlib import Path


def benchmarks():
    """Their names, found without importing them: each has needs of its own."""
    modules = sorted(Path(__file__).parent.glob("[!_]*.py"))
    return [path.stem for path in modules if re.search(r"^def main\(", path.read_text("utf-8"), re.MULTILINE)]


def run(arguments):
    known = benchmarks()
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Run the benchmarks.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; by default all")
    names = parser.parse_args(arguments).names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark is called {', '.join(unknown)}; choose from {', '.join(known)}")
    missed = []
    for name in names:
        print(f"\n# {name}\n", flush=True)
        if importlib.import_module(f"tests.benchmarks.{name}").main():
            missed.append(name)
    if missed:
        print(f"\nMissed a goal: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle threads spin, and would count as work.
    sys.exit(run(sys.argv[1:]))
