"""HCatalog's URIs, hcat://server/database/table/key=value;key=value, and the coord: functions on them."""

from __future__ import annotations

import re
from typing import NamedTuple

from airconditioner.oozie.values import ExpressionError, text


class Partition(NamedTuple):
    server: str
    database: str
    table: str
    values: dict[str, str]


def partitions(uris: object) -> list[Partition]:
    found = []
    for uri in re.split(",(?=hcat://)", text(uris)):
        written = re.fullmatch(r"hcat://([^/]+)/([^/]+)/([^/]+)/([^=;]+=[^;]*(?:;[^=;]+=[^;]*)*);?", uri)
        if written is None:
            raise ExpressionError(f"{uri!r} is no partition such as hcat://server:9083/database/table/key=value")
        found.append(Partition(written[1], written[2], written[3], dict(re.findall("([^=;]+)=([^;]*)", written[4]))))
    return found


def database(uris: object) -> str:
    return partitions(uris)[0].database


def table(uris: object) -> str:
    return partitions(uris)[0].table


def partition_filter(uris: object, language: object) -> str:
    equals = "==" if text(language).lower() == "pig" else "="
    return " OR ".join(f"({' AND '.join(conditions(each, equals))})" for each in partitions(uris))


def partitions_in(uris: object, purpose: object) -> str:
    first, *others = partitions(uris)
    if others or purpose != "hive-export":
        raise ExpressionError("coord:dataInPartitions takes one partition, and the type 'hive-export'")
    return ",".join(conditions(first))


def partitions_out(uris: object) -> str:
    return _quoted(",".join(f"{key}={value}" for key, value in partitions(uris)[0].values.items()))


def partition_min(uris: object, key: object) -> str:
    return min(_values(uris, key))


def partition_max(uris: object, key: object) -> str:
    return max(_values(uris, key))


def conditions(partition: Partition, equals: str = "=") -> list[str]:
    return [f"{key}{equals}{_quoted(value)}" for key, value in partition.values.items()]


def _values(uris: object, key: object) -> list[str]:
    try:
        return [partition.values[text(key)] for partition in partitions(uris)]
    except KeyError:
        raise ExpressionError(f"the partitions have no key {text(key)!r}") from None


def _quoted(value: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"
