"""The Spark engine: each job is a Spark task."""

from __future__ import annotations

import hashlib
import os
import sys
import uuid
import zipfile
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airconditioner.diagnostics import install_extra
from airconditioner.xml_avro.errors import accessing, refusal
from airconditioner.xml_avro.jobs import Advance, Converter, Job, Outcome, Task

_TICK = 0.2
_PACKAGE = Path(__file__).parents[1]
_LOOPBACK = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}


class Spark:
    """Uses the caller's Spark if there is one, and then leaves it running."""

    def __init__(self, workers: int | None, conf: Mapping[str, str]) -> None:
        try:
            from pyspark import SparkConf, SparkContext
        except ImportError:
            raise refusal("spark", "PySpark is not installed", install_extra("spark", "pyspark")) from None
        self._is_ours = SparkContext._active_spark_context is None
        if conf and not self._is_ours:
            raise refusal("spark", "Spark is running already, so spark_conf cannot apply", "set it on your session")
        conf = {"spark.app.name": "xml-to-avro", **conf}
        with accessing("spark", "start"):
            # Java must run before a SparkConf can tell what spark-defaults.conf and spark-submit say.
            SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(list(conf.items())))
            settings = SparkConf().setAll(list(conf.items()))
            is_local = str(settings.get("spark.master", "local")).startswith("local")
            for key, value in _LOOPBACK.items() if is_local else ():
                settings.setIfMissing(key, value)
            self._context: Any = SparkContext.getOrCreate(settings.set("spark.ui.showConsoleProgress", "false"))
        if self._is_ours and is_local and "PYSPARK_PYTHON" not in os.environ:
            self._context.pythonExec = sys.executable  # The `python3` on the PATH may lack our libraries.
        self.workers = workers or max(2, self._context.defaultParallelism)

    def run(self, task: Task, advance: Advance, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        context, group = self._context, f"xml-to-avro-{uuid.uuid4()}"
        if not any(Path(name).name == _code()[1].name for name in context.listFiles):
            context.addPyFile(str(_code()[1]))
        # Outcomes come through an accumulator as each task ends, so that the first error can stop the rest.
        arrived = context.accumulator([], _Concatenation())

        def convert(numbered: tuple[int, Job]) -> tuple[int, Outcome]:
            result = numbered[0], Converter(task, lambda _: None).run(numbered[1])
            arrived.add([result])
            return result

        def submit() -> Any:
            context.setJobGroup(group, f"XML to Avro: {task.output}", interruptOnCancel=True)
            return context.parallelize(list(enumerate(jobs)), len(jobs)).map(convert).collect()

        with ThreadPoolExecutor(1) as thread:
            running, given = thread.submit(submit), set[int]()
            try:
                while len(given) < len(jobs):
                    has_ended = bool(wait([running], _TICK).done)
                    if has_ended and running.exception():
                        raise refusal(task.output, f"the Spark job failed: {_cause(running.exception())}")
                    advance(0)
                    for index, outcome in running.result() if has_ended else arrived.value[:]:
                        if index not in given:
                            given.add(index)
                            advance(jobs[index].weight)
                            yield index, outcome
            finally:
                while not wait([running], _TICK).done:
                    context.cancelJobGroup(group)

    def close(self) -> None:
        if self._is_ours:
            self._context.stop()


class _Concatenation:
    def zero(self, _: list[Any]) -> list[Any]:
        return []

    def addInPlace(self, some: list[Any], more: list[Any]) -> list[Any]:
        some += more
        return some


@cache
def _code() -> tuple[TemporaryDirectory[str], Path]:
    """The converter as a zip file, so that executors need neither Airconditioner nor Airflow."""
    files = [_PACKAGE / name for name in ("__init__.py", "diagnostics.py", "secrets.py")]
    files += sorted(Path(__file__).parent.glob("*.py"))
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
    folder = TemporaryDirectory(prefix="airconditioner-")
    path = Path(folder.name, f"airconditioner-{version}.zip")
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, file.relative_to(_PACKAGE.parent))
    return folder, path


def _cause(error: BaseException | None) -> str:
    """Spark's text holds the stacks of Python and of Java. The lines that are not indented say what happened."""
    lines = [line for line in str(error).splitlines() if line[:1].strip() and not line.startswith("Traceback")]
    return "\n".join(list(dict.fromkeys(lines))[1:4] or lines)
