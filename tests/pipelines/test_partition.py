"""`partition`, against its rule followed to the letter."""

import random

import pytest
from ala.batches import by_size
from ala.partition import partition


def to_the_letter(sizes, small, large):
    remaining = sorted(sizes, key=lambda name: (sizes[name], name))
    dealt = {}
    for category, (count, threshold) in (("small", small), ("large", large)):
        clusters = dealt[category] = [[] for _ in range(count)]
        placed = True
        while placed:
            placed = False
            for cluster in clusters:
                if remaining and sum(sizes[name] for name in [*cluster, remaining[0]]) <= threshold:
                    cluster.append(remaining.pop(0))
                    placed = True
    return {**dealt, "xlarge": remaining}


def test_it_agrees_with_the_rule():
    rng = random.Random(8)
    for _ in range(5000):
        most = rng.choice([1, 4, 30, 300])
        sizes = {f"dr{number}": rng.randint(0, most) for number in rng.sample(range(200), rng.randrange(40))}
        small, large = ((rng.randrange(6), rng.randrange(limit)) for limit in (40, 400))
        assert partition(sizes, small, large) == to_the_letter(sizes, small, large), (sizes, small, large)


def test_the_defaults_are_ten_of_200_mb_and_eight_of_5_gb():
    sizes = {"dr9": 200_000_000, "dr10": 200_000_000, "a": 200_000_001, "b": 5 * 10**9, "c": 5 * 10**9 + 1}
    assert partition(sizes) == {
        "small": [["dr10"], ["dr9"], *[[]] * 8],
        "large": [["a"], ["b"], *[[]] * 6],
        "xlarge": ["c"],
    }


@pytest.mark.parametrize("arguments", [({"a": -1},), ({}, (-1, 5)), ({}, (1, 5), (1, -5))])
def test_negative_numbers_are_refused(arguments):
    with pytest.raises(ValueError, match="negative"):
        partition(*arguments)


def test_a_dataset_on_a_bound_is_in_one_batch():
    batches = by_size({"a": 5, "b": 6, "c": 50, "d": 51, "e": 52}, {}, small=5, large=50)
    ids = {category: [conf["datasetIds"] for conf in confs] for category, confs in batches.items()}
    assert ids == {"small": ["a"], "large": ["b c"], "xlarge": ["d", "e"]}
