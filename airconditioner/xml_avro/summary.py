"""What a conversion did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from airconditioner.xml_avro.errors import without_secrets
from airconditioner.xml_avro.inputs import Listing
from airconditioner.xml_avro.jobs import Done, Job
from airconditioner.xml_avro.pieces import Piece
from airconditioner.xml_avro.skipping import Tally
from airconditioner.xml_avro.storage import Location

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Summary:
    """`skipped` counts by name, such as `element isbn`. `examples` has a few names for the two counts before it."""

    output: str
    records: int
    files: int
    parts: int
    skipped: dict[str, int]
    files_without_records: int
    hidden_files: int
    examples: dict[str, list[str]]

    def __str__(self) -> str:
        lines = [f"Wrote {_count(self.records, 'record')} from {_count(self.files, 'file')} to {self.output}"]
        if self.skipped:
            width = len(f"{max(self.skipped.values()):,}")
            lines += ["Skipped, since the schema has no field for them:"]
            lines += [f"  {times:>{width},} {name}" for name, times in self.skipped.items()]
        if self.files_without_records:
            lines += [f"No records in {self._some(self.files_without_records, 'files_without_records')}"]
        if self.hidden_files:
            lines += [
                f"Not read, since the name begins with _ or a dot: {self._some(self.hidden_files, 'hidden_files')}"
            ]
        return "\n".join(lines)

    def _some(self, number: int, key: str) -> str:
        more = number - len(self.examples[key])
        return ", ".join(self.examples[key]) + (f" and {more:,} more" if more else "")


def summarize(output: str, listed: Listing, settled: Sequence[tuple[Job, Done]]) -> Summary:
    skipped, records = Tally(), Counter[Location]()
    for job, done in settled:
        for name, times in done.skipped.items():
            skipped.note(name, times)
        for file, number in zip(
            [job.work.file] if isinstance(job.work, Piece) else job.work, done.records, strict=True
        ):
            records[file.location] += number
    barren = [location for location, number in records.items() if not number]
    examples: dict[str, Sequence[object]] = {"files_without_records": barren, "hidden_files": list(listed.hidden)}
    return Summary(
        output=output,
        records=records.total(),
        files=len(records),
        parts=sum(done.part is not None for _, done in settled),
        skipped=dict(sorted(skipped.items(), key=lambda item: (-item[1], item[0]))),
        files_without_records=len(barren),
        hidden_files=len(listed.hidden),
        examples={
            key: [without_secrets(str(name)) for name in names[:_NAMES_SHOWN]] for key, names in examples.items()
        },
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
