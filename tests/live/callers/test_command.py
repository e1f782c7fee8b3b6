"""A call to a command that is cancelled at any moment leaves no process behind."""

import asyncio
import os
import sys
from types import SimpleNamespace

import pytest
from filelock import FileLock

from site_builder.live.callers.command import CommandCaller
from tests.live.fakes import WITH_A_CHILD, wait_until


@pytest.mark.skipif(os.name != "posix", reason="the command forks")
@pytest.mark.parametrize("turns", [2, 3, 5, 8, 50])
def test_a_call_cancelled_while_the_command_starts_ends_its_children(tmp_path, turns):
    command = SimpleNamespace(argv=[sys.executable, "-c", WITH_A_CHILD.format(then="time.sleep(60)")])

    async def cancel_early():
        call = asyncio.create_task(
            CommandCaller(command, os.environ, tmp_path).call(SimpleNamespace(input={}))
        )
        for _ in range(turns):
            await asyncio.sleep(0)
        # Blocks the loop, as a busy machine does, so the command forks before asyncio has connected to it.
        wait_until((tmp_path / "started").exists)
        call.cancel()
        await asyncio.wait([call], timeout=10)
        assert call.cancelled()

    asyncio.run(cancel_early())
    with FileLock(tmp_path / "held", timeout=10):
        pass
