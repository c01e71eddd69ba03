"""Sizes past which input is refused. docs/deployment.md states the same figures."""

from pathlib import Path

from airconditioner.diagnostics import Misread, Place, Source

FILE_BYTES = 8 * 1024 * 1024
NESTING = 64
ALIASED_VALUES = 500_000
CHARACTERS_PER_VALUE = 100  # An alias of a long text counts as many values.
MATRIX_GAMES = 10_000
FORMATTED_CHARACTERS = 1_000_000


def read_within_limit(path: Path, source: Source, remedy: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise Misread(Place(source), f"cannot read this file: {error.strerror}", "make it a readable file") from None
    if len(data) > FILE_BYTES:
        raise Misread(Place(source), f"this file is larger than the limit of {FILE_BYTES // 2**20} MiB", remedy)
    return data


def too_deep(place: Place) -> Misread:
    return Misread(place, f"values are nested past the limit of {NESTING} levels", "flatten them")
