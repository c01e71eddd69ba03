"""Deals datasets out to clusters, smallest first."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import TypedDict


class Partition(TypedDict):
    small: list[list[str]]
    large: list[list[str]]
    xlarge: list[str]


def partition(
    sizes: Mapping[str, int],
    small: tuple[int, int] = (10, 200_000_000),
    large: tuple[int, int] = (8, 5_000_000_000),
) -> Partition:
    """`sizes` has bytes by id. A category is a number of clusters, and the bytes that each may take.

    The datasets, by size and then id, go round a category's clusters for as long as any has room for the next.
    What is left goes on to the next category.
    """
    ids = sorted(sorted(sizes), key=sizes.__getitem__)
    ascending = sorted(sizes.values())
    if min(*small, *large, *ascending[:1]) < 0:
        raise ValueError("sizes, thresholds and numbers of clusters cannot be negative")
    after_small = _first_refused(ascending, 0, *small)
    after_large = _first_refused(ascending, after_small, *large)
    return {
        "small": [ids[cluster : after_small : small[0]] for cluster in range(small[0])],
        "large": [ids[after_small + cluster : after_large : large[0]] for cluster in range(large[0])],
        "xlarge": ids[after_large:],
    }


def _first_refused(ascending: list[int], start: int, clusters: int, threshold: int) -> int:
    """The cluster whose turn it is always holds the least. So what it has no room for, no other has."""
    turns = range(start, start + clusters)
    fitting = (bisect_right(list(accumulate(ascending[first::clusters])), threshold) for first in turns)
    return min((first + count * clusters for first, count in zip(turns, fitting, strict=True)), default=start)
