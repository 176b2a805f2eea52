"""Processes that do the desk's work, so that any of it can be timed out or cancelled.

This file is both sides. Messages are pickles, each after its length, on the standard streams.
"""

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from subpixel.asm.sources import SHIPPED
from subpixel.console.playback import Progress
from subpixel.errors import InputError, SubpixelError
from subpixel.files import confined_to

Result = TypeVar("Result")

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_LENGTH_BYTES = 8
_PROGRESS, _DONE, _REFUSED, _FAILED = range(4)

_replies: BinaryIO | None = None


class Worker:
    """It starts when it is first needed, does one task at a time, and keeps its imports."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def run(
        self,
        task: Callable[[], Result],
        *,
        within: Iterable[Path],
        seconds: float,
        progress: Progress | None = None,
    ) -> Result:
        """The task must pickle. It can read and write only `within` those folders."""
        async with self._turn:
            try:
                async with asyncio.timeout(seconds):
                    kind, value = await self._ask((task, list(within)), progress)
            except BaseException as error:
                self._kill()
                if isinstance(error, TimeoutError):
                    mend = "Do it on the command line, which has no limit of time."
                    raise InputError(f"That took over {seconds:g} s.", mend=mend) from None
                raise
        if kind == _REFUSED:
            raise InputError(value)
        if kind == _FAILED:
            raise RuntimeError(f"a worker failed:\n{value}")
        result: Result = value
        return result

    async def close(self) -> None:
        if process := self._process:
            self._kill()
            await process.wait()

    def _kill(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()

    async def _ask(self, request: object, progress: Progress | None) -> tuple[int, Any]:
        if self._process is None or self._process.returncode is not None:
            # With -P, no file in the current folder can stand in for a module.
            command = [sys.executable, "-P", "-c", f"from {__name__} import work; work()"]
            pipe = asyncio.subprocess.PIPE
            # Ctrl-C is for the server alone. Windows has a way of its own to say so.
            group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
            self._process = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, start_new_session=True, creationflags=group
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(_packed(request))
        while True:
            length = int.from_bytes(await replies.readexactly(_LENGTH_BYTES))
            kind, value = pickle.loads(await replies.readexactly(length))
            if kind != _PROGRESS:
                return kind, value
            if progress:
                progress(*value)


def report(stage: str, done: int, total: int) -> None:
    """A task's `Progress`."""
    _reply(_PROGRESS, (stage, done, total))


def work() -> None:
    """Do tasks until the server has gone."""
    global _replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _replies, sys.stdout = sys.stdout.buffer, sys.stderr
    # Collecting a large build's garbage takes a quarter of its time, so that waits for the reply.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    while length := int.from_bytes(sys.stdin.buffer.read(_LENGTH_BYTES)):
        task, within = pickle.loads(sys.stdin.buffer.read(length))
        try:
            with confined_to(*within, SHIPPED):
                _reply(_DONE, task())
        except SubpixelError as error:
            _reply(_REFUSED, str(error))
        except Exception:
            _reply(_FAILED, traceback.format_exc())
        gc.collect(0)


def _reply(kind: int, value: object) -> None:
    if _replies:
        try:
            _replies.write(_packed((kind, value)))
            _replies.flush()
        except BrokenPipeError:
            os._exit(0)


def _packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data
