"""A process for each game. In a pool, one that crashed or hung would take the others with it."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

from subpixel.study.survey.entry import Entry, Outcome
from subpixel.study.survey.judging import Task

_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # A new session, on Windows.
_WORKER = ("-m", "subpixel.study.survey.worker")


class Workers:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._lock = Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def judge(self, task: Task) -> Entry:
        """Safe to call from many threads."""
        try:
            # Files, not pipes, which would block on a worker that hangs. They have no names, so
            # nothing is left behind by a survey that is killed.
            with TemporaryFile() as question, TemporaryFile() as answer:
                pickle.dump(task, question)
                question.seek(0)
                status, complaints = self._run(question, answer)
                answer.seek(0)
                with suppress(EOFError, pickle.UnpicklingError):
                    entry: Entry = pickle.load(answer)
                    return entry
                last_words = b"".join(complaints.splitlines()[-1:]).decode(errors="replace")
                reason = f"The study's process {_fate(status)}. {last_words}"
        except subprocess.TimeoutExpired:
            reason = f"The study was stopped after {self._timeout:g} s. Raise --timeout to wait."
        except OSError as error:
            reason = f"The study's process could not be started: {error.strerror}."
        return task.entry(Outcome.NOT_RUN, reason)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            running = list(self._running)
        for process in running:
            process.kill()
            process.wait()

    def _run(self, question: IO[bytes], answer: IO[bytes]) -> tuple[int, bytes]:
        imports = os.pathsep.join(filter(None, sys.path))
        with self._lock:
            if self._stopped:
                return 1, b""
            process = subprocess.Popen(
                [sys.executable, "-P", *_WORKER, str(os.getpid())],
                stdin=question,
                stdout=answer,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": imports, "OMP_NUM_THREADS": "1"},
                start_new_session=True,  # Here a Ctrl-C would look like a crash.
                creationflags=_OWN_GROUP,
            )
            self._running.add(process)
        with process:
            try:
                _, complaints = process.communicate(timeout=self._timeout)
                return process.returncode, complaints
            finally:
                process.kill()
                with self._lock:
                    self._running.discard(process)


def _fate(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status} and no result"
