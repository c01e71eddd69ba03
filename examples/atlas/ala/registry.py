"""The Atlas's registry, the collectory, which knows each provider's datasets and where their archives are."""

import re
from typing import NamedTuple

import requests
from pydantic import validate_call

from ala.listing import archive_key, s3
from ala.web import TIMEOUT, get_json


class Registry(NamedTuple):
    url: str
    api_key: str


def named_datasets(ids: str) -> list[str]:
    return list(dict.fromkeys(ids.split()))


@validate_call
def datasets_of_provider(provider: str, registry: Registry) -> list[str]:
    record = get_json(registry.url, f"dataProvider/{provider}", api_key=registry.api_key)
    datasets = [resource["uid"] for resource in record.get("dataResources", ())]
    if odd := [dataset for dataset in datasets if not re.fullmatch("dr[0-9]+", dataset)]:
        raise ValueError(f"the registry lists {odd} for {provider}, which are no ids of datasets")
    return datasets


@validate_call
def copy_archives(datasets: list[str], registry: Registry, bucket: str) -> None:
    """Streamed, so that size does not matter. S3 keeps the old archive unless the new one arrives whole."""
    client = s3()
    for dataset in datasets:
        record = get_json(registry.url, f"dataResource/{dataset}", api_key=registry.api_key)
        url = record.get("connectionParameters", {}).get("url")
        if not (isinstance(url, str) and url.startswith(("http://", "https://"))):
            remedy = f"put its archive at {archive_key(dataset)}, and set skip_collectory_download"
            raise ValueError(f"the registry has no HTTP address for {dataset}; {remedy}")
        with requests.get(url, stream=True, timeout=TIMEOUT) as response:
            response.raise_for_status()
            response.raw.decode_content = response.raw.enforce_content_length = True
            client.upload_fileobj(response.raw, bucket, archive_key(dataset))
