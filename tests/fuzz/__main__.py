"""Fuzzes one of our parsers with hypothesis: `python -m tests.fuzz TARGET [MINUTES]`. Needs POSIX.

Sound files are damaged in a few places. Each must then give a result or a located error: no other
exception, and no hang. An input that fails is saved, to become a test.

A target is a module here whose `seeds(folder)` yields `(path, run)`: a sound file, and a call that reads it.
It may bring its own `damaged(data, sound)`.
"""

import shutil
import signal
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from site_builder import ContentError
from tests.fuzz.damage import damaged

HANG_SECONDS = 10
TARGETS = "documents", "rules", "tables", "importers", "records"


def hung(*_):
    raise TimeoutError(f"no answer in {HANG_SECONDS} s of CPU")


class Fuzzer:
    def __init__(self, target):
        self.folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-"))
        module = import_module(f"tests.fuzz.{target}")
        seeds, self.damaged = module.seeds(self.folder), getattr(module, "damaged", damaged)
        self.files = [(path, path.read_bytes(), run) for path, run in seeds]
        self.inputs, self.refused, self.faults = 0, 0, set()

    def try_one(self, data):
        path, sound, run = data.draw(st.sampled_from(self.files))
        path.write_bytes(self.damaged(data, sound))
        self.inputs += 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            try:
                run()
            except ContentError as error:
                self.refused += 1
                assert all(problem.location for problem in error.problems), f"no location: {error}"
        except Exception as error:
            self._keep(error, path)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            path.write_bytes(sound)

    def _keep(self, error, path):
        frames = traceback.extract_tb(error.__traceback__)
        last = next((frame for frame in reversed(frames) if "site_builder" in frame.filename), frames[-1])
        if (fault := (type(error), last.filename, last.lineno)) not in self.faults:
            self.faults.add(fault)
            kept = shutil.copyfile(path, self.folder / f"fault-{len(self.faults)}-{path.name}")
            print(f"{kept}: {error!r:.300} at {last.filename}:{last.lineno}", flush=True)


def main(target, minutes="10"):
    if target not in TARGETS:
        raise SystemExit(f"no target is called {target}; choose from {', '.join(TARGETS)}")
    signal.signal(signal.SIGPROF, hung)
    fuzzer = Fuzzer(target)
    batch = settings(
        max_examples=200, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    while time.process_time() < float(minutes) * 60:
        seed(time.time_ns())(batch(given(st.data())(lambda data: fuzzer.try_one(data))))()
    print(f"{target}: {fuzzer.inputs:,} inputs, {fuzzer.refused:,} refused, {len(fuzzer.faults)} faults")
    return len(fuzzer.faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
