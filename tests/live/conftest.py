import multiprocessing
from contextlib import ExitStack
from functools import partial

import pytest

from site_builder.live import dispatcher
from tests.live.fakes import Server, Study, run_and_exit


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *answers: servers.enter_context(Server(*answers))


@pytest.fixture
def study(tmp_path):
    return partial(Study.create, tmp_path)


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(dispatcher, "FIRST_BACKOFF_SECONDS", 0.005)


@pytest.fixture
def start_run():
    """Starts `run` in a process of its own, forked from one that has done the slow imports."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs POSIX signals")
    context = multiprocessing.get_context("forkserver")
    slow = ("live.callers.chat", "cli.run", "studies.ensembles", "live")
    context.set_forkserver_preload(
        ["genai_prices", "anyio._backends._asyncio", *(f"site_builder.{name}" for name in slow)]
    )
    started = []

    def start(study, *options):
        started.append(context.Process(target=run_and_exit, args=[study.root, *options]))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()
