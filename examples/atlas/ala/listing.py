"""Finds datasets and their sizes in S3."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from airflow.providers.amazon.aws.hooks.s3 import S3Hook
from pydantic import validate_call

_ARCHIVE = r"(dr[0-9]+)/\1\.zip"
_VERBATIM = r"(dr[0-9]+)/1/verbatim/verbatim[-0-9of]*\.avro"


def s3() -> Any:
    return S3Hook().get_conn()


def archive_key(dataset: str) -> str:
    return f"dwca-imports/{dataset}/{dataset}.zip"


def files_of_datasets(bucket: str, prefix: str, pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The objects whose key, after the prefix, matches. The pattern's first group is the dataset."""
    for page in s3().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        for file in page.get("Contents", ()):
            if match := re.fullmatch(pattern, file["Key"].removeprefix(prefix)):
                yield match[1], file


@validate_call
def all_sizes(archive_bucket: str, avro_bucket: str, verbatim: bool, excluded: set[str]) -> dict[str, int]:
    """Of each dataset's archive, or of all parts of its verbatim records."""
    where = (avro_bucket, "pipelines-data/", _VERBATIM) if verbatim else (archive_bucket, "dwca-imports/", _ARCHIVE)
    sizes = Counter[str]()
    for dataset, file in files_of_datasets(*where):
        if dataset not in excluded:
            sizes[dataset] += file["Size"]
    return dict(sizes)


def archive_sizes(datasets: list[str], bucket: str) -> dict[str, int]:
    stored = {dataset: file["Size"] for dataset, file in files_of_datasets(bucket, "dwca-imports/", _ARCHIVE)}
    if missing := [dataset for dataset in datasets if dataset not in stored]:
        raise FileNotFoundError(f"s3://{bucket}/dwca-imports/ has no archive of {', '.join(missing)}")
    return {dataset: stored[dataset] for dataset in datasets}
