"""`xml_to_avro`: wires the stages."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from airconditioner.diagnostics import listing, quote, suggest
from airconditioner.xml_avro.errors import ConversionException, accessing, refusal
from airconditioner.xml_avro.inputs import Listing, split_inputs
from airconditioner.xml_avro.jobs import Done, Job, Outcome, Task
from airconditioner.xml_avro.model import Schema
from airconditioner.xml_avro.output import Output
from airconditioner.xml_avro.planning import plan
from airconditioner.xml_avro.processes import Processes
from airconditioner.xml_avro.schema import read_schema
from airconditioner.xml_avro.seams import is_ours
from airconditioner.xml_avro.settling import settle
from airconditioner.xml_avro.storage import Storage
from airconditioner.xml_avro.summary import Summary, summarize

if TYPE_CHECKING:
    from airconditioner.xml_avro.spark import Spark

Address = str | os.PathLike[str]
SCHEMA_BYTES = 16 * 2**20
_ELEMENT = re.compile(r"(?:[^\s:/<>@]+:)?[^\s:/<>@]+")


def xml_to_avro(
    element: str,
    schema: Address | Mapping[str, Any],
    inputs: Address | Sequence[Address],
    output: Address,
    *,
    skip_missing_elements: bool = True,
    skip_missing_attributes: bool = True,
    engine: Literal["local", "spark"] = "local",
    workers: int | None = None,
    huge_records: bool = False,
    storage_options: Mapping[str, Any] | None = None,
    spark_conf: Mapping[str, str] | None = None,
    progress: Callable[[float], None] | None = None,
    folder: Address = ".",
    retry_key: str | None = None,
) -> Summary:
    """Converts each `element` of the XML files to a record, and writes them all to the new folder `output`, or nothing.

    `inputs` is a list, or one text with commas, of files, folders and globs. Relative paths start at `folder`.
    `progress` gets the share that is done. With a `retry_key`, an `output` that was completed under the same key, from
    the same files, schema and settings, counts as success. Bad input raises `ConversionException`.
    """
    addresses = _addresses(inputs)
    _check_arguments(element, addresses, os.fspath(output), engine, workers, spark_conf)
    storage = Storage(Path(folder).absolute(), storage_options or {})
    model = _schema(schema, storage)
    target = Output(storage.locate(os.fspath(output)), os.fspath(output))
    receipt = target.receipt()
    if receipt is not None and retry_key is None:
        raise target.exists_already()
    listed = Listing(addresses, storage)
    task = Task(
        element,
        model.json,
        skip_missing_elements,
        skip_missing_attributes,
        huge_records,
        target.staging,
        target.name,
    )
    fingerprint = retry_key and _fingerprint(retry_key, task, listed)
    if receipt is not None:
        return _adopted(target, receipt, fingerprint)

    if any(location.is_in_this_process for location in (target.location, *(file.location for file in listed.files))):
        workers = 1
    with target.staged(), closing(_engine(engine, workers, spark_conf)) as runner:
        jobs = plan(listed.files, runner.workers, element, huge_records)
        settled = settle(jobs, _Metered(runner, task, progress).run)
        summary = summarize(target.name, listed, settled)
        if not summary.records:
            raise _nothing_matched(element, addresses, settled)
        parts = [done.part for _, done in settled if done.part]
        target.publish(parts, json.dumps({fingerprint: asdict(summary)}).encode() if fingerprint else b"")
    return summary


class _Metered:
    def __init__(self, engine: Processes | Spark, task: Task, progress: Callable[[float], None] | None) -> None:
        self._engine = engine
        self._task = task
        self._progress = progress
        self._total = self._done = 0

    def run(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        self._total = self._done + sum(job.weight for job in jobs)
        return self._engine.run(self._task, self._advance, jobs)

    def _advance(self, weight: int) -> None:
        self._done += weight
        if self._progress:
            self._progress(min(1, self._done / self._total))


def _addresses(inputs: Address | Sequence[Address]) -> list[str]:
    if isinstance(inputs, str):
        return split_inputs(inputs)
    return [os.fspath(address) for address in ([inputs] if isinstance(inputs, os.PathLike) else inputs)]


def _check_arguments(
    element: str, inputs: list[str], output: str, engine: str, workers: int | None, spark_conf: object
) -> None:
    if not _ELEMENT.fullmatch(element):
        raise refusal("ELEMENT", f"{quote(element)} is no name of an element", "give just the name, such as book")
    if not inputs or not all(inputs):
        raise refusal("INPUTS", "it is empty, or has an empty item", "name files, folders or globs")
    if not output.strip():
        raise refusal("OUTPUT", "it is empty", "name a new folder")
    if engine not in ("local", "spark"):
        raise refusal("engine", f"there is no engine {quote(engine)}", "use local or spark")
    if workers is not None and workers < 1:
        raise refusal("workers", f"{workers} is too few", "give 1 or more")
    if spark_conf and engine != "spark":
        raise refusal("engine", "there are settings for Spark, but the engine is local", "choose the engine spark")


def _schema(schema: Address | Mapping[str, Any], storage: Storage) -> Schema:
    if isinstance(schema, Mapping):
        return read_schema(schema, "SCHEMA")
    location = storage.locate(os.fspath(schema))
    with accessing(str(location), "read the schema"), location.open() as file:
        text = b""
        while len(text) <= SCHEMA_BYTES and (more := file.read(SCHEMA_BYTES)):
            text += more
    if len(text) > SCHEMA_BYTES:
        raise refusal(str(location), f"the schema is larger than {SCHEMA_BYTES >> 20} MiB", "SCHEMA goes before INPUTS")
    return read_schema(text, str(location))


def _engine(name: str, workers: int | None, spark_conf: Mapping[str, str] | None) -> Processes | Spark:
    if name == "local":
        return Processes(workers)
    from airconditioner.xml_avro.spark import Spark

    return Spark(workers, spark_conf or {})


def _adopted(target: Output, receipt: bytes, fingerprint: str | None) -> Summary:
    try:
        summary = Summary(**json.loads(receipt)[fingerprint])
    except (ValueError, LookupError, TypeError):
        raise target.exists_already() from None
    target.adopt(summary.parts)
    return summary


def _fingerprint(key: str, task: Task, listed: Listing) -> str:
    digest = hashlib.sha256(repr([key, task.element, task.schema, task.skip_elements, task.skip_attributes]).encode())
    for file in listed.files:
        digest.update(repr([str(file.location), file.size, file.version]).encode())
    return digest.hexdigest()


def _nothing_matched(element: str, inputs: list[str], settled: Sequence[tuple[Job, Done]]) -> ConversionException:
    names = list(dict.fromkeys(name for _, done in settled for name in done.seen if not is_ours(name)))
    if not names:
        return refusal(",".join(inputs), f"there is no element {quote(element)}: the files are empty")
    message = f"there is no element {quote(element)}; the elements are {listing(names, 40)}"
    return refusal(",".join(inputs), message, suggest(element, names, "give the one that is a record as ELEMENT"))
