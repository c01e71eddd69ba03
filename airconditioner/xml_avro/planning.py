"""Files to jobs of about equal weight: small files are packed together, and large ones are cut."""

from __future__ import annotations

import math
from collections.abc import Sequence

from airconditioner.xml_avro.errors import accessing
from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.inputs import File
from airconditioner.xml_avro.jobs import FILE_WEIGHT, Job
from airconditioner.xml_avro.pieces import CHUNK_BYTES, Piece, compression, decompressed
from airconditioner.xml_avro.seams import seam_of

LIGHTEST_JOB = 4 * 2**20  # About the work that it takes to start a process.
_HEAVIEST_JOB = 256 * 2**20
_JOBS_PER_WORKER = 8  # So that they all finish at about the same time.
_USUAL_COMPRESSION = 8
_MOST_GZIP_PIECES = 8  # Each must decompress all that lies before it.


def plan(files: Sequence[File], workers: int, element: str, huge: bool) -> list[Job]:
    weights = [_weight(file) for file in files]
    total = sum(weights)
    rounds = min(_JOBS_PER_WORKER, total // (workers * LIGHTEST_JOB)) if workers > 1 else 1
    target = max(total / (workers * max(rounds, math.ceil(total / workers / _HEAVIEST_JOB))), LIGHTEST_JOB)
    jobs: list[Job] = []
    pack: list[File] = []
    packed = 0
    for file, weight in zip(files, weights, strict=True):
        is_large = workers > 1 and weight >= 1.5 * target
        pieces = _cut(file, weight / target, weight / total * workers, Finder(element), huge) if is_large else []
        if pack and (pieces or packed >= target or weight >= target):
            jobs.append(Job(pack, packed))
            pack, packed = [], 0
        if pieces:
            jobs += pieces
        else:
            pack.append(file)
            packed += weight
    return [*jobs, Job(pack, packed)] if pack else jobs


def _weight(file: File) -> int:
    size = LIGHTEST_JOB if file.size is None else file.size
    return FILE_WEIGHT + size * (_USUAL_COMPRESSION if compression(file.location) else 1)


def _cut(file: File, jobs: float, workers: float, finder: Finder, huge: bool) -> list[Job]:
    """`jobs` and `workers` are how many of each the file has work for."""
    location, suffix = file.location, compression(file.location)
    count = min(round(workers), round(jobs), _MOST_GZIP_PIECES) if suffix else round(jobs)
    if file.size is None or location.is_http or suffix not in (None, "gz") or count < 2:
        return []
    with accessing(str(location), "read the file"), location.open() as raw, decompressed(location, raw) as plain:
        start = plain.read(CHUNK_BYTES)
        size = file.size
        if suffix:  # A guess is enough, since the last piece goes on to the end.
            size = size * plain.seek(8 * CHUNK_BYTES) // raw.tell()
    seam = seam_of(start, finder, huge)
    if seam is None:
        return []
    cuts = [cut for index in range(1, count) if (cut := size * index // count) > len(seam.head)]
    bounds = zip([0, *cuts], [*cuts, None], strict=True)
    return [Job(Piece(file, seam, begin, stop), (stop or size) - begin) for begin, stop in bounds]
