"""The local engine: a process on each core.

They are fresh interpreters. `multiprocessing` refuses to start any from a daemonic process, which an Airflow worker may
be; a fork would inherit fsspec's threads and Airflow's connections; and a spawn would import the caller's script again.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

from airconditioner.xml_avro.errors import refusal
from airconditioner.xml_avro.jobs import Advance, Converter, Job, Outcome, Task

_PACKAGE_HOME = str(Path(__file__).parents[2])
_TICK = 0.2  # Seconds between calls of `advance`, at most.
# Ctrl-C reaches the whole group of processes, and is the parent's to handle.
_WORKER = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from {__name__} import serve; serve()"


class Processes:
    def __init__(self, workers: int | None) -> None:
        self.workers = workers or _cores()

    def run(self, task: Task, advance: Advance, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        count = min(self.workers, len(jobs))
        if count == 1:
            yield from enumerate(map(Converter(task, advance).run, jobs))
            return
        waiting = list(enumerate(jobs))[::-1]
        with ExitStack() as stack:
            idle = [_start(stack) for _ in range(count)]
            busy: dict[Connection, int] = {}
            for worker in idle:
                _exchange(worker, task, task)
            while waiting or busy:
                while idle and waiting:
                    worker = idle.pop()
                    busy[worker], job = waiting.pop()
                    _exchange(worker, task, job)
                advance(0)
                for ready in wait(list(busy), _TICK):
                    assert isinstance(ready, Connection)
                    message = _exchange(ready, task)
                    if isinstance(message, int):
                        advance(message)
                    else:
                        idle.append(ready)
                        yield busy.pop(ready), message

    def close(self) -> None:
        """Nothing outlives a run."""


def serve() -> None:
    """A worker. It notices at its next report if the parent has been killed."""
    with Connection(int(sys.argv[1])) as parent, suppress(EOFError, ConnectionError):
        converter = Converter(parent.recv(), parent.send)
        while True:
            parent.send(converter.run(parent.recv()))


def _start(stack: ExitStack) -> Connection:
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [*map(str, sys.path), _PACKAGE_HOME]))},
        )
    stack.enter_context(ours)
    stack.callback(process.wait)
    stack.callback(process.kill)
    return ours


def _exchange(worker: Connection, task: Task, message: Task | Job | None = None) -> Any:
    """Sends the message, or else receives one."""
    try:
        return worker.recv() if message is None else worker.send(message)
    except (EOFError, ConnectionError):
        hint = "was it killed, perhaps for lack of memory? Try again, with fewer workers"
        raise refusal(task.output, "a worker process ended before its work was done", hint) from None


def _cores() -> int:
    """A container may have a smaller share than the cores that it sees."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores
