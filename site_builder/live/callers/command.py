"""Runs a command auditor, which reads JSON on standard input and replies on standard output."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast

from site_builder.auditors import Command
from site_builder.core.documents import dump_json
from site_builder.live.callers.base import MAX_REPLY_BYTES, CallError, Reply
from site_builder.records import Request

_MAX_STDERR_BYTES = 20_000
_SECONDS_TO_DRAIN = 5


class CommandCaller:
    def __init__(self, command: Command, environment: Mapping[str, str], root: Path) -> None:
        self._argv = command.argv
        # The exchange is in UTF-8, which a Python program would not assume under every locale.
        self._environment = {"PYTHONIOENCODING": "utf-8", **environment}
        self._root = root

    async def call(self, request: Request) -> Reply:
        starting = asyncio.create_task(self._start())
        try:
            # Shielded, since asyncio ends a cancelled start by killing the command but not its children.
            process, output = await asyncio.shield(starting)
            stdin = cast(asyncio.WriteTransport, process.get_pipe_transport(0))
            stdin.write(dump_json(request.input).encode() + b"\n")
            stdin.close()
            await output.finished.wait()
        finally:
            process, output = await starting
            # Needed even after a clean exit, since a surviving child process would keep the pipes open.
            _kill_process_group(process.get_pid())
            with suppress(TimeoutError), closing(process):
                await asyncio.wait_for(output.drained.wait(), _SECONDS_TO_DRAIN)
        status = process.get_returncode()
        if status == 0 or len(output.stdout) > MAX_REPLY_BYTES:
            return Reply.of(bytes(output.stdout))
        ending = f"was ended by signal {-status}" if status and status < 0 else f"exited with status {status}"
        last_lines = output.stderr.decode("utf-8", errors="replace").strip().splitlines()[-1:]
        raise CallError(f"the command {ending}", "".join(last_lines), billable=True)

    async def _start(self) -> tuple[asyncio.SubprocessTransport, "_Output"]:
        program, *arguments = map(_os_argument, self._argv)
        # Windows resolves a relative program path against this process's working folder, not `cwd`.
        if Path(program).name != program:
            program = str(self._root.absolute() / program)
        try:
            return await asyncio.get_running_loop().subprocess_exec(
                _Output,
                program,
                *arguments,
                cwd=self._root,
                env=self._environment,
                **_process_group_options(),
            )
        except (OSError, ValueError) as error:
            raise CallError("the command cannot be started", str(error), fatal=True) from None

    async def aclose(self) -> None:
        """Do nothing, since each call cleans up its own process."""


class _Output(asyncio.SubprocessProtocol):
    """Collects a process's output up to a size limit. `finished` is set on exit or on passing the limit."""

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = b""
        self.finished = asyncio.Event()
        self.drained = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr = (self.stderr + data)[-_MAX_STDERR_BYTES:]
        elif len(self.stdout) <= MAX_REPLY_BYTES:
            self.stdout += data
        if len(self.stdout) > MAX_REPLY_BYTES:
            self.finished.set()

    def process_exited(self) -> None:
        self.finished.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


def _os_argument(word: str) -> str:
    """A command-line argument, passed as UTF-8 bytes if the locale's encoding cannot represent it."""
    try:
        os.fsencode(word)
    except UnicodeEncodeError:
        return os.fsdecode(word.encode())
    return word


def _process_group_options() -> dict[str, Any]:
    """Options for a new process group, which Ctrl-C does not reach and which can be killed as a whole."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _kill_process_group(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
