"""Requests to the Atlas's web services."""

from collections.abc import Mapping
from typing import Any

import requests

TIMEOUT = 300  # Seconds of silence. SOLR takes minutes to make a replica.


def get_json(base: str, path: str, query: Mapping[str, Any] | None = None, api_key: str | None = None) -> Any:
    headers = {"Authorization": api_key} if api_key else {}
    response = requests.get(f"{base.rstrip('/')}/{path}", query, headers=headers, timeout=TIMEOUT)
    if not response.ok:
        raise requests.HTTPError(f"{response.url} answers {response.status_code}: {response.text[:500]}")
    return response.json()


def visit(url: str) -> None:
    requests.get(url, timeout=TIMEOUT).raise_for_status()
