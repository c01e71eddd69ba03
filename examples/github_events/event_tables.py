"""Loads events into the tables `actors` and `events`."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import Any

import msgspec
from event_files import Event, read_events

_BATCH = 10_000  # Events. Two batches and one file are in memory at a time.
_log = logging.getLogger(__name__)

# Each column arrives as one JSON array in a bound parameter, which psycopg 2 and 3 send alike.
_ADD_ACTORS = """
    INSERT INTO actors (id, login)
    SELECT id::int, login
    FROM ROWS FROM (json_array_elements_text(%s::json), json_array_elements_text(%s::json)) AS batch (id, login)
    ON CONFLICT (id) DO NOTHING
"""
_ADD_EVENTS = """
    INSERT INTO events (id, type, actor_id)
    SELECT id, type, actor_id::int
    FROM ROWS FROM (
        json_array_elements_text(%s::json), json_array_elements_text(%s::json), json_array_elements_text(%s::json)
    ) AS batch (id, type, actor_id)
    ON CONFLICT (id) DO NOTHING
"""


def load(files: list[str], conn_id: str) -> int:
    """Loads all of the files or none. A row that is there stays as it is. Returns the number of new events."""
    from airflow.providers.postgres.hooks.postgres import PostgresHook  # Here, so that parsing the DAG stays quick.

    with closing(PostgresHook(postgres_conn_id=conn_id).get_conn()) as connection:
        added = _insert(connection.cursor(), chain.from_iterable(map(read_events, files)))
        connection.commit()
    _log.info("%d new events in %d files", added, len(files))
    return added


def _insert(cursor: Any, events: Iterable[Event]) -> int:
    """The database works on one batch while the next is read."""
    remaining, added = iter(events), 0
    with ThreadPoolExecutor(max_workers=1) as sender:
        sent: Future[int] | None = None
        while batch := list(islice(remaining, _BATCH)):
            added += sent.result() if sent else 0
            sent = sender.submit(_insert_batch, cursor, batch)
        return added + (sent.result() if sent else 0)


def _insert_batch(cursor: Any, events: list[Event]) -> int:
    logins = {event.actor.id: event.actor.login for event in reversed(events)}  # An actor's first login wins.
    cursor.execute(_ADD_ACTORS, _as_json(list(logins), list(logins.values())))
    columns = [event.id for event in events], [event.type for event in events], [event.actor.id for event in events]
    cursor.execute(_ADD_EVENTS, _as_json(*columns))
    return int(cursor.rowcount)


def _as_json(*columns: object) -> list[str]:
    return [msgspec.json.encode(column).decode() for column in columns]
