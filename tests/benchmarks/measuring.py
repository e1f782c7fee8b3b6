"""What a whole process costs: its CPU time and its peak memory. Needs Linux."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

JUDGEBOARD = Path(sys.executable).with_name("judgeboard")
# One thread each, so that idle threads, which spin, do not count as work for us or for a peer.
# Bytecode is kept, as it is in an installed program.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*command, repeats=1):
    """The cheapest of some runs of a command, which must succeed."""
    runs = [run(*command) for _ in range(repeats)]
    for _, status, said in runs:
        if status:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{said[-2000:]}")
    return min(cost for cost, _, _ in runs)


def run(*command, folder=None):
    """A command's cost, its exit status, and what it printed."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=ENVIRONMENT, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read().decode(errors="replace")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6), process.returncode, said


def seconds_so_far(process):
    """The CPU time that a running process has used."""
    fields = Path(f"/proc/{process.pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
