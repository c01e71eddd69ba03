"""`airconditioner xml-to-avro`."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import click

from airconditioner.diagnostics import quote, suggest
from airconditioner.xml_avro.progress import progress_lines

_SKIP_KEYS = {"xmltoavro.skip.missing.elements": "elements", "xmltoavro.skip.missing.attributes": "attributes"}
_CLEAR_LINE = "\r\x1b[K"


@click.command("xml-to-avro")
@click.argument("element")
@click.argument("schema")
@click.argument("inputs")
@click.argument("output")
@click.option(
    "--skip-missing-elements/--no-skip-missing-elements",
    "elements",
    default=None,
    help="Skip and count elements that the schema lacks (the default), or stop at the first.",
)
@click.option(
    "--skip-missing-attributes/--no-skip-missing-attributes",
    "attributes",
    default=None,
    help="The same for attributes.",
)
@click.option(
    "-D",
    "definitions",
    multiple=True,
    metavar="KEY=VALUE",
    help=f"{', '.join(_SKIP_KEYS)}, or a setting of Spark such as spark.master.",
)
@click.option("--engine", type=click.Choice(["local", "spark"]), default="local", show_default=True)
@click.option("--workers", type=click.IntRange(min=1), help="How many processes.  [default: one for each core]")
@click.option("--huge-records", is_flag=True, help="Lift the limits on one record's size, and with them on memory.")
def command(
    element: str,
    schema: str,
    inputs: str,
    output: str,
    definitions: tuple[str, ...],
    engine: Literal["local", "spark"],
    workers: int | None,
    huge_records: bool,
    **skipping: bool | None,
) -> None:
    """Convert each ELEMENT of XML files to a record of the Avro schema in the file SCHEMA.

    INPUTS is a comma-separated list of files, folders or globs. OUTPUT is a folder that must not exist. All may be
    URLs, such as s3://bucket/path.
    """
    from airconditioner.xml_avro.conversion import xml_to_avro

    spark_conf = {}
    for key, value in map(_split, definitions):
        if key in _SKIP_KEYS:
            skipping[_SKIP_KEYS[key]] = _switch(key, value, skipping[_SKIP_KEYS[key]])
        elif key.startswith("spark."):
            spark_conf[key] = value
        elif key.lower().startswith("xml"):
            raise click.UsageError(f"-D has no key {quote(key)}; {suggest(key, _SKIP_KEYS, 'see --help')}")
        else:  # One of Hadoop's own, from a script that started the MapReduce job.
            click.echo(f"warning: -D {key} has no effect here", err=True)
    with _showing_progress() as progress, _cleaning_up_when_terminated():
        summary = xml_to_avro(
            element,
            schema,
            inputs,
            output,
            skip_missing_elements=skipping["elements"] is not False,
            skip_missing_attributes=skipping["attributes"] is not False,
            engine=engine,
            workers=workers,
            huge_records=huge_records,
            spark_conf=spark_conf,
            progress=progress,
        )
    click.echo(str(summary))


def _split(definition: str) -> tuple[str, str]:
    key, equals, value = definition.partition("=")
    if not equals:
        raise click.UsageError(f"-D takes KEY=VALUE, and {quote(key)} has no '='")
    return key.strip(), value.strip()


def _switch(key: str, value: str, stated: bool | None) -> bool:
    if value.lower() not in ("true", "false"):
        raise click.UsageError(f"-D {key} is true or false, not {quote(value)}")
    if stated not in (None, value.lower() == "true"):
        raise click.UsageError(f"-D {key}={value} contradicts another option; give one of them")
    return value.lower() == "true"


@contextmanager
def _showing_progress() -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty():
        yield progress_lines(lambda line: click.echo(line, err=True), first_after=2, then_every=10)
        return
    try:
        yield progress_lines(lambda line: click.echo(_CLEAR_LINE + line, err=True, nl=False), 0.5, 0.2)
    finally:
        click.echo(_CLEAR_LINE, err=True, nl=False)


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
