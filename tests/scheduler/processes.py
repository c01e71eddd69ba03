"""Child processes that end with the tests, and waits that end with a state."""

from __future__ import annotations

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")

LOOPBACK = "127.0.0.1"
PATIENCE = 300  # Seconds. Only a failing test waits this long.


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_for(what: str, look: Callable[[], T], explain: Callable[[], str] = str) -> T:
    """The first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}\n{explain()}")
        time.sleep(0.4)
    return found


def run(command: Sequence[Any], **options: Any) -> None:
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")


class Service:
    def __init__(self, process: psutil.Popen, log: Path) -> None:
        self._process, self._log = process, log

    def family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)] if self._process.poll() is None else []

    def require_alive(self) -> None:
        if self._process.poll() is not None:
            raise RuntimeError(f"{self._log.stem} has ended:\n{self._log.read_text(errors='replace')[-4000:]}")


@contextmanager
def serving(command: Sequence[Any], log: Path, *, stop: int, **options: Any) -> Iterator[Service]:
    """On the way out, the signal `stop` goes to the process and to all below it."""
    with log.open("w") as output:
        process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    service = Service(process, log)
    try:
        yield service
    finally:
        # Tasks get process groups of their own, so a signal to one group would miss them.
        frozen: set[psutil.Process] = set()
        while newcomers := set(service.family()) - frozen:  # Frozen first, so that none forks unseen.
            _send(signal.SIGSTOP, newcomers)
            frozen |= newcomers
        _send(stop, frozen)
        _send(signal.SIGCONT, frozen)
        with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
            process.wait(30)
        _send(signal.SIGKILL, frozen)


def _send(number: int, processes: set[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
