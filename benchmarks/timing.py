"""What a whole process costs."""

import compileall
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "airconditioner"]


class Cost(NamedTuple):
    seconds: float  # Of CPU, with those of the processes that it waited for.
    mebibytes: float  # At the peak of its largest process.
    status: int
    output: str


def cost_of(command, *, expect=(0,), **options):
    """Stops the benchmark if the exit status is not among those expected; None expects any."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, **{"cwd": ROOT, **options})
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0), errors.seek(0)
        if expect is not None and process.returncode not in expect:
            sys.exit(f"{process.args} ended with {process.returncode}:\n{output.read()[-2000:]}{errors.read()[-4000:]}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, process.returncode, output.read())


def compile_bytecode():
    """As pip has done for the peers."""
    compileall.compile_dir(ROOT / "airconditioner", quiet=1)
