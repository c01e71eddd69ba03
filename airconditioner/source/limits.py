"""Sizes past which input is refused. docs/limits.md states the same figures."""

FILE_BYTES = 8 * 1024 * 1024
NESTING = 64
ALIASED_VALUES = 500_000
CHARACTERS_PER_VALUE = 100  # An alias of a long text counts as many values.
MATRIX_GAMES = 10_000
FORMATTED_CHARACTERS = 1_000_000
