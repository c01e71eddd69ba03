"""Times examples/atlas's `partition` beside sorting the same datasets by size and id.

Usage: python -m benchmarks.partition
"""

import random
import time
from timeit import Timer

from examples.atlas.ala.partition import partition

SHAPES = {
    "from bytes to gigabytes": lambda rng: int(rng.lognormvariate(13, 3)),
    "all fit the small clusters": lambda rng: rng.randrange(1000),
    "none fits any cluster": lambda rng: rng.randrange(6 * 10**9, 10**10),
    "all of one size": lambda _: 100_000,
}


def best(work):
    return min(Timer(work, timer=time.process_time).repeat(7, 1))


def compare(sizes):
    ours, sort = best(lambda: partition(sizes)), best(lambda: sorted(sizes.items(), key=lambda item: item[::-1]))
    return f"{ours * 1000:.0f} ms | {sort * 1000:.0f} ms | {ours / sort:.2f}"


if __name__ == "__main__":
    rng = random.Random(1)
    print("| Sizes of 100,000 datasets | `partition` | The sort alone | Ratio |")
    for shape, size in SHAPES.items():
        print(f"| {shape} | {compare({f'dr{number}': size(rng) for number in rng.sample(range(10**6), 100_000)})} |")
