"""Starts programs. Arguments go to them as a list, so no shell ever reads a value."""

from __future__ import annotations

import errno
import os
import re
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

from airconditioner.runtime.oozie.outcomes import ActionError

_SECONDS_TO_STOP = 5


class Process:
    """`read` gets each line of output, and whether it came from standard output."""

    def __init__(self, command: Sequence[str], folder: Path | None, environment: Mapping[str, str]) -> None:
        self._name = Path(command[0]).name
        options: dict[str, Any] = {
            "cwd": folder,
            "env": {**os.environ, **environment},
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "errors": "replace",
            "start_new_session": True,
        }
        try:
            self._process = subprocess.Popen(command, **options)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                message = f"cannot start {self._name}: {error.strerror}; install it on the worker, or check its name"
                raise ActionError(message, "JA008") from None
            self._process = subprocess.Popen(["/bin/sh", *command], **options)  # As Java does without a #! line.

    def wait(self, read: Callable[[str, bool], None]) -> int:
        def pass_on(stream: IO[str] | None, is_output: bool) -> None:
            for line in stream or ():
                read(line, is_output)

        errors = Thread(target=pass_on, args=(self._process.stderr, False), daemon=True)
        errors.start()
        try:
            pass_on(self._process.stdout, True)
            errors.join()
            return self._process.wait()
        except BaseException:  # Such as Airflow's execution_timeout.
            self.stop()
            raise

    def stop(self) -> None:
        for sign in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                if self._process.poll() is None:
                    os.killpg(self._process.pid, sign)
                    self._process.wait(_SECONDS_TO_STOP)

    def failure(self, status: int, detail: str = "") -> ActionError:
        return ActionError(f"{self._name} ended with exit code [{status}]{detail and f': {detail}'}", str(status))


def output_of(command: Sequence[str], *, tolerated: str | None = None) -> str:
    """For a client's short answers. It may fail if its complaints all hold the `tolerated` words."""
    output: list[str] = []
    errors: list[str] = []
    process = Process(command, None, {})
    status = process.wait(lambda line, is_output: (output if is_output else errors).append(line))
    # Hadoop's clients also log to standard error, but a complaint starts with the command's name.
    complaints = [
        line.strip()
        for line in errors
        if re.match(r"-?\w+: |Configuration |Exception |Error", line) and "WARN" not in line
    ]
    if status and not (tolerated and complaints and all(tolerated in line for line in complaints)):
        raise process.failure(status, " ".join(complaints or map(str.strip, errors[-3:]))[:1000])
    return "".join(output)
