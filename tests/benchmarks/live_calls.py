"""How near `run` comes to the ideal time: 2,000 calls to a mock that takes 100 ms, 32 at a time.

python -m tests.benchmarks.live_calls
"""

import multiprocessing
import tempfile
import time
from pathlib import Path

from tests.live.fakes import Server, Study, completion

CALLS, AT_ONCE, SECONDS_A_CALL, GOAL = 2000, 32, 0.1, 1.25


def _serve(pipe):
    """In a process of its own, so that its work is not counted as the client's."""
    with Server(completion(delay=SECONDS_A_CALL)) as server:
        pipe.send(server.chat(concurrency=AT_ONCE, price=1))
        pipe.recv()
        pipe.send((server.seen[-1].time - server.seen[0].time + SECONDS_A_CALL, server.most_at_once))


def main():
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=_serve, args=[theirs], daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        study = Study.create(Path(folder), {"mock": ours.recv()}, items=CALLS)
        started, cpu_started = time.perf_counter(), time.process_time()
        run = study.run()
        whole, cpu = time.perf_counter() - started, time.process_time() - cpu_started
        assert run.exit_code == 0, run.stderr
        assert len(study.records()) == CALLS
    ours.send("over")
    calling, most_at_once = ours.recv()
    ideal = CALLS * SECONDS_A_CALL / AT_ONCE
    print(f"ideal                    {ideal:5.2f} s, with {most_at_once} calls at once seen")
    print(f"first call to last reply {calling:5.2f} s, {calling / ideal:.2f} times the ideal (goal {GOAL})")
    print(f"with imports and loading {whole:5.2f} s, {whole / ideal:.2f} times the ideal; {cpu:.2f} s of CPU")
    return int(calling / ideal > GOAL)


if __name__ == "__main__":
    main()
