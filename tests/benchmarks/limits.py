"""Input past each limit must be refused by name, within 2 GB of memory and 10 s of CPU. Needs Linux.

A `limits_*` module gives `CASES`. Each case writes its input into a folder, and returns the arguments
to run there and the words that the refusal must hold.
For one module: `python -m tests.benchmarks.limits rules`.
"""

import importlib
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import JUDGEBOARD, run

MOST_BYTES, MOST_SECONDS = 2_000_000_000, 10
CAPPED = "prlimit", f"--as={MOST_BYTES}", f"--cpu={MOST_SECONDS}"
GROUPS = sorted(path.stem.removeprefix("limits_") for path in Path(__file__).parent.glob("limits_*.py"))


def main(groups=GROUPS):
    print("| Input | CPU time | Peak memory | |\n|---|--:|--:|---|")
    missed = False
    for group in groups:
        for name, case in importlib.import_module(f"tests.benchmarks.limits_{group}").CASES.items():
            with tempfile.TemporaryDirectory() as folder:
                arguments, wanted = case(Path(folder))
                cost, status, said = run(*CAPPED, JUDGEBOARD, *arguments, folder=folder)
            met = status >= 0 and wanted in said and "Traceback" not in said
            verdict = "met" if met else f"missed: status {status}, {said[-300:]!r}"
            print(f"| {name} | {cost.seconds:.1f} s | {cost.megabytes:,.0f} MB | {verdict} |", flush=True)
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or GROUPS))
