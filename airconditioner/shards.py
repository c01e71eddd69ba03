"""Splits a project's games over several DAG files, which Airflow then parses side by side."""

from __future__ import annotations

import math
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

# CPU seconds to load and serialize. This gives 2 s for 100 DAGs of 30 tasks, and a real processor takes 1.7 s.
_PER_TASK, _PER_DAG = 0.0005, 0.005
# Airflow gives a file 30 s to import and 50 s in all. Half of that, on a machine half as fast, is near enough.
_COMFORTABLE = 12.5


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def of(cls, given: object) -> Shard:
        match given:
            case (int(number), int(total)) if 0 <= number < total:
                return cls(number, total)
        raise ValueError(f"shard is (i, n) with i from 0 to n - 1, not {given!r}")

    def has(self, game: str) -> bool:
        return shard_of(game, self.total) == self.number


def shard_of(game: str, total: int) -> int:
    """By the id alone, so that no game moves when another is added."""
    return zlib.crc32(game.encode(errors="replace")) * 2654435761 % 2**32 * total >> 32  # The factor mixes the bits.


def shards_stated_in(dag_files: Iterable[Path]) -> int:
    """For a check of the folder alone, which does not run its DAG files."""
    texts = (path.read_bytes() for path in dag_files if os.access(path, os.R_OK) and path.is_file())
    return max(
        (int(total) for text in texts for total in re.findall(rb"shard=\(\w+, *([1-9]\d{0,3})\)", text)), default=1
    )


def shards_needed(tasks_by_game: Mapping[str, int], present: int) -> int | None:
    """A number of shards that would do, if the largest of the present ones comes near Airflow's time-outs."""
    seconds = [0.0] * present
    for game, tasks in tasks_by_game.items():
        seconds[shard_of(game, present)] += _PER_DAG + tasks * _PER_TASK
    if max(seconds) <= _COMFORTABLE or present >= len(tasks_by_game):
        return None
    return max(present + 1, math.ceil(2 * sum(seconds) / _COMFORTABLE))
