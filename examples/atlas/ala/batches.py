"""Turns datasets into the conf of each run that ingests them. An empty batch gets no run."""

from typing import Any

from pydantic import validate_call

from ala.partition import Partition, partition

Conf = dict[str, Any]


@validate_call
def dealt(sizes: dict[str, int], conf: Conf, small: tuple[int, int], large: tuple[int, int]) -> dict[str, list[Conf]]:
    return _confs(partition(sizes, small=small, large=large), conf)


@validate_call
def by_size(sizes: dict[str, int], conf: Conf, small: int, large: int) -> dict[str, list[Conf]]:
    """For a few datasets, which are not worth many clusters: one batch for those up to each size."""
    batches: Partition = {
        "small": [[name for name, size in sizes.items() if size <= small]],
        "large": [[name for name, size in sizes.items() if small < size <= large]],
        "xlarge": [name for name, size in sizes.items() if large < size],
    }
    return _confs(batches, conf)


def _confs(batches: Partition, conf: Conf) -> dict[str, list[Conf]]:
    categories = {"small": batches["small"], "large": batches["large"], "xlarge": [[one] for one in batches["xlarge"]]}
    return {
        category: [{"datasetIds": " ".join(batch), **conf} for batch in listed if batch]
        for category, listed in categories.items()
    }
