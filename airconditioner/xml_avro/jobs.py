"""One job: several whole files, or one piece of a large file, to one part file. Every engine runs this."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from lxml.etree import _Element

from airconditioner.diagnostics import quote
from airconditioner.secrets import MASK, is_secret
from airconditioner.xml_avro.errors import ConversionException, Unfit
from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.inputs import File
from airconditioner.xml_avro.parsing import WRAPPER, Malformed, StrayText, TooLarge, new_parser, parse_whole
from airconditioner.xml_avro.parts import Part
from airconditioner.xml_avro.pieces import CHUNK_BYTES, Body, Piece, chunks, compression, with_small_ones_read
from airconditioner.xml_avro.positions import Extent, find_element, find_stray_text
from airconditioner.xml_avro.records import Encoders
from airconditioner.xml_avro.relay import Relay
from airconditioner.xml_avro.schema import read_schema
from airconditioner.xml_avro.seams import Frame, Seam, frame_of, seam_of
from airconditioner.xml_avro.skipping import Skipper, Tally
from airconditioner.xml_avro.storage import Location
from airconditioner.xml_avro.syntax_errors import HUGE_HINT, explain

FILE_WEIGHT = 500  # Opening a file takes about as long as converting so many bytes.
_CHUNKS_BETWEEN_SWEEPS = 8
_ANY_ROOT = Frame("*")


class Task(NamedTuple):
    """What all the jobs of a conversion share."""

    element: str
    schema: str
    skip_elements: bool
    skip_attributes: bool
    huge: bool
    staging: Location
    output: str


class Job(NamedTuple):
    """`weight` is about its bytes of XML."""

    work: list[File] | Piece
    weight: int


class Done(NamedTuple):
    """`records` has a number for each file."""

    part: str | None
    records: list[int]
    skipped: Tally
    seen: list[str]
    extent: Extent


class Failed(NamedTuple):
    """`at` is the text before the fault, from the start of the file or piece."""

    file: str
    message: str
    hint: str
    at: Extent


class Unproven(NamedTuple):
    """The cut at the end of the piece was not shown to be right."""


Outcome = Done | Failed | Unproven | ConversionException
Advance = Callable[[int], None]
_Fault = Unfit | TooLarge | Malformed | StrayText | RecursionError
_FAULTS = (Unfit, TooLarge, Malformed, StrayText, RecursionError)


class _Stop(Exception):
    def __init__(self, outcome: Failed | Unproven) -> None:
        self.outcome = outcome


class Converter:
    """Compiles the schema once, and runs any number of jobs."""

    def __init__(self, task: Task, advance: Advance) -> None:
        self._task = task
        self._advance = advance
        self._finder = Finder(task.element)
        self._skipper = Skipper(self._finder, task.skip_elements, task.skip_attributes)
        self._encode = Encoders(self._skipper).outermost(read_schema(task.schema.encode(), "SCHEMA"))
        self._parser = new_parser(task.huge)
        self._outermost = 0  # How many such records the current document has had.
        self._unreported = self._weight_left = self._chunks = 0

    def run(self, job: Job) -> Outcome:
        self._skipper.tally = Tally()
        self._skipper.inner_records.clear()
        self._part = Part(self._task.staging, self._task.schema, self._task.output)
        self._weight_left, self._unreported = job.weight, 0
        try:
            with closing(self._part):
                if isinstance(job.work, Piece):
                    extent = self._convert_piece(job.work)
                    records = [self._part.records]
                else:
                    extent, records = Extent(), [self._convert_file(*file) for file in with_small_ones_read(job.work)]
                name = self._part.finish()
        except _Stop as stop:
            return stop.outcome
        except ConversionException as error:
            return error
        self._advance(self._weight_left)
        return Done(name, records, self._skipper.tally, list(self._finder.seen), extent)

    def _convert_file(self, file: File, stored: bytes | None) -> int:
        before, self._outermost = self._part.records, 0
        if stored is not None and not compression(file.location):
            start, rest = stored, None
        else:
            start, rest = _beginning(chunks(file.location, fetched=stored))
        finder, huge, frame = self._finder, self._task.huge, _ANY_ROOT
        try:
            if rest is None and (root := parse_whole(start, self._parser)) is not None:
                self._take(finder.outermost([root]))
                self._passed(len(start))
            elif rest is not None or start.strip():
                frame = frame_of(start, finder, huge, is_whole=rest is None) or _ANY_ROOT
                document = _framed(chain([start], rest or ()), frame)
                self._read(frame, lambda: seam_of(start, finder, huge), document).finish()
        except _FAULTS as fault:
            failed = self._failure(file, fault, _framed(chunks(file.location, fetched=stored), frame))
            raise _Stop(_unframed(failed, frame)) from None
        self._passed(FILE_WEIGHT)
        return self._part.records - before

    def _convert_piece(self, piece: Piece) -> Extent:
        seam, body, self._outermost = piece.seam, Body(piece), 0

        def document(own: Body) -> Iterator[bytes]:
            return chain([seam.head], own) if piece.start else _framed(iter(own), seam.frame)

        try:
            relay = self._read(seam.frame, lambda: seam, document(body))
            if not body.ends_at_seam:
                relay.finish()
            elif not relay.finish_at(seam):
                raise _Stop(Unproven())
        except _FAULTS as fault:
            if not piece.start:
                raise _Stop(_unframed(self._failure(piece.file, fault, document(Body(piece))), seam.frame)) from None
            head = Extent.of(seam.head, seam.is_utf8)
            raise _Stop(self._failure(piece.file, fault, document(Body(piece)), head)) from None
        return body.extent

    def _read(self, frame: Frame, find_seam: Callable[[], Seam | None], document: Iterable[bytes]) -> Relay:
        relay = Relay(frame, find_seam, self._finder, self._take, self._task.huge)
        for data in document:
            relay.feed(data)
            self._passed(len(data))
        return relay

    def _take(self, elements: list[_Element]) -> None:
        encode, inner, encoded = self._encode, self._skipper.inner_records, []
        for element in elements:
            try:
                encoded.append(encode(element))
                if inner:
                    encoded += self._inner_records()
            except Unfit:
                self._outermost += elements.index(element)
                self._faulty_record = element
                raise
        self._outermost += len(elements)
        self._part.add(encoded)

    def _inner_records(self) -> Iterator[bytes]:
        """In the order of their start tags."""
        found = self._skipper.inner_records.copy()
        self._skipper.inner_records.clear()
        for element in found:
            yield self._encode(element)
            yield from self._inner_records()

    def _passed(self, size: int) -> None:
        self._unreported += size
        if self._unreported >= CHUNK_BYTES:
            step = min(self._unreported, self._weight_left)
            self._unreported, self._weight_left = 0, self._weight_left - step
            self._advance(step)
            self._chunks += 1
            if self._chunks % _CHUNKS_BETWEEN_SWEEPS == 0:
                self._parser = new_parser(self._task.huge)
                gc.collect()  # A used parser is in a cycle, and Python does not see how much memory it holds.

    def _failure(self, file: File, fault: _Fault, document: Iterable[bytes], head: Extent | None = None) -> Failed:
        """`head` is what the document has before the file's own text."""
        if isinstance(fault, RecursionError):  # Only with the limits lifted.
            return Failed(str(file.location), "the XML is nested too deeply", "keep to 256 levels", Extent())
        if isinstance(fault, Malformed):
            if head:
                fault.move(head, Extent())
            return Failed(str(file.location), *explain(fault), fault.at)
        assert fault.element is not None
        if isinstance(fault, StrayText):
            message, hint = (
                "there is text between the records, and the file has no root",
                "mend the record or remove it",
            )
            at = find_stray_text(document)
        elif isinstance(fault, TooLarge):
            message, hint = f"this record has more than {fault.limit}", HUGE_HINT
            at = find_element(document, self._finder, self._outermost, 0)
        else:
            message, hint, within = _sentence(fault), fault.hint, list(self._faulty_record.iter()).index(fault.element)
            at = find_element(document, self._finder, self._outermost, within)
        at = at or Extent((fault.element.sourceline or 1) - 1)
        return Failed(str(file.location), message, hint, at.after(head or Extent()))


def _beginning(source: Iterator[bytes]) -> tuple[bytes, Iterator[bytes] | None]:
    """A chunk's worth, and the rest unless that was all."""
    taken, size = [], 0
    for data in source:
        taken.append(data)
        size += len(data)
        if size >= CHUNK_BYTES:
            return b"".join(taken), source
    return b"".join(taken), None


def _framed(source: Iterator[bytes], frame: Frame) -> Iterator[bytes]:
    if frame.opening:
        start, rest = _beginning(source)
        yield start[: frame.prolog] + frame.opening + start[frame.prolog :]
        yield from rest or ()
    else:
        yield from source


def _unframed(failed: Failed, frame: Frame) -> Failed:
    if failed.at.lines or not frame.opening:
        return failed
    return failed._replace(at=Extent(0, max(0, failed.at.columns - len(f"<{WRAPPER}>"))))


def _sentence(unfit: Unfit) -> str:
    field = ".".join(unfit.fields)
    value = "" if unfit.value is None else f"{MASK if is_secret(field) else quote(unfit.value)} "
    return f"field {field}: {value}{unfit.cause}" if field else f"{value}{unfit.cause}"
