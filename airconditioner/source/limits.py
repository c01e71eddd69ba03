"""Sizes past which input is refused. docs/deployment.md states the same figures."""

from airconditioner.diagnostics import Misread, Place

FILE_BYTES = 8 * 1024 * 1024
NESTING = 64
ALIASED_VALUES = 500_000
CHARACTERS_PER_VALUE = 100  # An alias of a long text counts as many values.
MATRIX_GAMES = 10_000
FORMATTED_CHARACTERS = 1_000_000


def too_deep(place: Place) -> Misread:
    return Misread(place, f"values are nested past the limit of {NESTING} levels", "flatten them")
