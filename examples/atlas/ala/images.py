"""Which datasets have images that the index does not know yet."""

import re
from datetime import UTC, date, datetime, timedelta

from pydantic import validate_call

from ala.listing import files_of_datasets
from ala.web import get_json

_OVERLAP = timedelta(days=7)  # An image may be stored days after its dataset was ingested.
_INGESTED = "pipelines-data/", r"(dr[0-9]+)/1/interpretation-metrics\.yml"
_INDEXED = "pipelines-all-datasets/index-record/", r"(dr[0-9]+)/\1[-0-9of]*\.avro"


@validate_call
def datasets_to_sync(
    skip: bool,
    time_range: tuple[date | None, date | None],
    live_collection: str,
    images_url: str,
    bucket: str,
    excluded: set[str],
) -> list[str]:
    """Those ingested within `time_range`, or else those ingested and given images since the live index was made."""
    if skip or not (live_collection or any(time_range)):
        return []
    if any(time_range):
        return sorted(_written(bucket, *_INGESTED, *time_range) - excluded)
    made = re.search(r"\d{4}-\d\d-\d\d", live_collection)
    if made is None:
        raise ValueError(f"the live collection {live_collection} has no date in its name; give a time_range")
    since = date.fromisoformat(made[0]) - _OVERLAP
    return sorted((_written(bucket, *_INDEXED, since, None) & _with_uploads(images_url, since)) - excluded)


def _written(bucket: str, prefix: str, pattern: str, first: date | None, last: date | None) -> set[str]:
    files = files_of_datasets(bucket, prefix, pattern)
    return {name for name, file in files if (first or date.min) <= file["LastModified"].date() <= (last or date.max)}


def _with_uploads(images_url: str, since: date) -> set[str]:
    days = (since + timedelta(days=number) for number in range((datetime.now(UTC).date() - since).days + 1))
    queries = ({"q": "*:*", "fq": f"dateUploaded:{day}", "facet": "dataResourceUid"} for day in days)
    return {dataset for query in queries for dataset in get_json(images_url, "ws/facet", query)["dataResourceUid"]}
