"""What a whole process costs: its CPU time and its peak memory. Needs Linux."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# One thread each, so that idle threads, which spin, do not count as work for us or for a peer.
# Bytecode is kept, as it is in an installed program.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*command, repeats=1):
    """The cheapest of some runs of a command, which must succeed."""
    return min(_run([str(part) for part in command]) for _ in range(repeats))


def _run(command):
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read().decode(errors='replace')[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def seconds_so_far(process):
    """The CPU time that a running process has used."""
    fields = Path(f"/proc/{process.pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
