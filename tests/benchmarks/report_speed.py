"""CPU time and memory of `report` on made-up votes, beside irrCAC's statistics alone.

irrCAC gets an environment of its own from uv, or is run by the interpreter in IRRCAC_PYTHON. It reads the
table with pandas, and computes Fleiss' kappa, AC1 and alpha for the panel and Cohen's kappa for each pair.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

LABELS, SHARES = ["billing", "bug", "feature", "praise", "other"], [35, 25, 20, 12, 8]
PEER = """
import itertools, sys
import pandas
from irrCAC.raw import CAC
votes = pandas.read_csv(sys.argv[1]).pivot(index="item", columns="judge", values="label")
panel = CAC(votes)
panel.fleiss(), panel.gwet(), panel.krippendorff()
for pair in itertools.combinations(votes.columns, 2):
    CAC(votes[list(pair)].dropna()).conger()
"""


def write_votes(path, items, judges, share=0.97):
    """Each judge sees `share` of the items, and is right on four in five."""
    rng = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        file.write("item,judge,label,truth\n")
        for item, truth in enumerate(rng.choices(LABELS, SHARES, k=items)):
            asked = round(judges * share - 0.5 + rng.random())
            for judge in sorted(rng.sample(range(judges), asked)):
                label = truth if rng.random() < 0.75 else rng.choice(LABELS)
                file.write(f"item-{item:06d},judge-{judge:02d},{label},{truth}\n")
    return path


def measure(*command):
    """Seconds of CPU and the peak in MB."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def ours(path):
    return measure(sys.executable, "-m", "site_builder", "report", path, "-o", path.with_suffix(".html"))


def peer_python(folder):
    if given := os.environ.get("IRRCAC_PYTHON"):
        return given
    subprocess.run(["uv", "venv", "-q", "--python", "3.11", folder / "peer"], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", folder / "peer", "irrcac==0.4.4"], check=True)
    return folder / "peer" / "bin" / "python"


def main():
    if not hasattr(os, "wait4"):
        print("This benchmark needs wait4, which this system lacks.")
        return 0
    missed = False

    def row(work, measured, base, name, most, memory=None):
        nonlocal missed
        met = measured[0] <= most * base[0] and measured[1] <= (memory or measured[1])
        missed |= not met
        goal = f"{most}" + (f", {memory} MB" if memory else "") + ("" if met else " (missed)")
        seconds, peak = measured
        print(f"| {work} | {seconds:.1f} s | {peak:.0f} MB | {seconds / base[0]:.2f} of {name} | {goal} |")

    print("| Work | CPU | Memory | Ratio | Goal |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python, path = peer_python(folder), folder / "votes.csv"
        million = ours(write_votes(path, 100_000, 10))
        row("1 million votes", million, measure(python, "-c", PEER, path), "irrCAC", 1, 300)
        wide = ours(write_votes(path, 5_000, 40))
        row("40 judges by 5,000 items", wide, measure(python, "-c", PEER, path), "irrCAC", 0.5)
        sparse = ours(write_votes(path, 100_000, 400, share=0.01))
        row("400 judges, each on 1% of 100,000 items", sparse, million, "the first row", 2, 300)
        row("10 million votes", ours(write_votes(path, 1_000_000, 10)), million, "the first row", 11, 2000)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
