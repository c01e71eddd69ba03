"""examples/github_events, on a real PostgreSQL."""

import json
import os
import shutil
import subprocess
import sys
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime

import event_tables
import psycopg2
import pytest
from event_files import BadFile, find_files, read_events

from tests.scheduler.postgres import postgres
from tests.support import airflow_home
from tests.support.projects import ROOT

EXAMPLE = ROOT / "examples/github_events"


def event(number, login="sample", actor=1, **more):
    return {"id": str(number), "type": "PushEvent", "actor": {"id": actor, "login": login}, **more}


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


@pytest.fixture(scope="module")
def server():
    with postgres() as url:
        yield url


@pytest.fixture
def query(server, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_MY_POSTGRES_CONN", server)
    with closing(psycopg2.connect(server)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute("DROP TABLE IF EXISTS events, actors")
        yield lambda sql: cursor.execute(sql) or (cursor.description and cursor.fetchall())


@pytest.fixture
def load(query, tmp_path):
    query((EXAMPLE / "tables.sql").read_text())
    return lambda: event_tables.load(find_files(str(tmp_path)), "my_postgres_conn")


@pytest.fixture
def etl(dags_folder):
    shutil.copytree(EXAMPLE, dags_folder, dirs_exist_ok=True)
    (dags_folder / "dags.py").unlink()
    (dag,) = airflow_home.load_file(dags_folder).values()
    return dag


def test_the_dag_is_the_originals(etl):
    assert (etl.dag_id, set(etl.tags)) == ("etl", {"swu"})
    assert etl.start_date == datetime(2024, 4, 8, tzinfo=UTC)
    assert getattr(etl, "schedule_interval", None) == "@daily" or etl.schedule == "@daily"
    assert {task.task_id: task.upstream_task_ids for task in etl.tasks} == {
        "start": set(),
        "get_files": {"start"},
        "create_tables": {"start"},
        "process": {"get_files", "create_tables"},
        "end": {"process"},
    }


def test_a_run_loads_the_subfolders_and_a_second_one_writes_no_row(etl, query):
    rows = "SELECT e.xmin::text, a.xmin::text, e.id, login FROM events e JOIN actors a ON a.id = actor_id ORDER BY e.id"
    first = airflow_home.run(etl)
    assert (first.state, first.outputs["process"]) == ("success", 5)
    assert [path.rpartition("/data/")[2] for path in first.outputs["get_files"]] == [
        "2024-04-08/events.json",
        "2024-04-09/events.jsonl",
    ]
    before = query(rows)
    assert [row[3] for row in before] == ["sample-pusher", "o'brien", "sample-pusher", "sample-bot[bot]", "o'brien"]
    second = airflow_home.run(etl, "2026-03-05")
    assert (second.state, second.outputs["process"], query(rows)) == ("success", 0, before)
    assert query("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname ~ 'actor|events' ORDER BY 1") == [
        ("FOREIGN KEY (actor_id) REFERENCES actors(id)",),
        ("PRIMARY KEY (id)",),
        ("PRIMARY KEY (id)",),
    ]


def test_a_bad_file_fails_the_run_and_nothing_is_loaded_until_it_is_mended(etl, query, tmp_path):
    (tmp_path / "a.json").write_text(lines(*map(event, range(25_000))))  # Batches have been sent by then.
    (tmp_path / "b.json").write_text(lines(event("x"), {"id": "y"}))
    failed = airflow_home.run(etl, conf={"data_folder": str(tmp_path)})
    assert (failed.state, failed.states["process"], failed.states["end"]) == ("failed", "failed", "upstream_failed")
    assert query("SELECT count(*) FROM events UNION ALL SELECT count(*) FROM actors") == [(0,), (0,)]
    with pytest.raises(BadFile, match=r"b\.json:2:1: .*missing required field `type`"):
        event_tables.load(failed.outputs["get_files"], "my_postgres_conn")
    (tmp_path / "b.json").write_text(lines(event("x")))
    assert event_tables.load(failed.outputs["get_files"], "my_postgres_conn") == 25_001


def test_any_text_is_stored_as_it_is(load, query, tmp_path):
    texts = ["o'brien", "'); DROP TABLE events; --", 'a"b\\c\\u0041', "%s {{ ds }}", "a\tb\r\n", "Zoë 🎉", "", "null"]
    events = [{**event(text, text, number), "type": text} for number, text in enumerate(texts)]
    (tmp_path / "{{ ds }} it's.json").write_text(json.dumps(events))
    load()
    stored = query("SELECT e.id, type, login FROM events e JOIN actors a ON a.id = actor_id ORDER BY actor_id")
    assert stored == [(text, text, text) for text in texts]


@pytest.mark.parametrize("batch", [1, 2, 100])
def test_the_first_of_two_rows_with_one_key_stays(load, query, tmp_path, monkeypatch, batch):
    monkeypatch.setattr(event_tables, "_BATCH", batch)
    (tmp_path / "b.json").write_text(lines(event(1, "other", 2), event(3, "latest")))
    (tmp_path / "a.json").write_text(lines(event(1, "first"), event(2, "renamed")))
    assert load() == 3
    assert query("SELECT * FROM actors ORDER BY id") == [(1, "first"), (2, "other")]
    assert query("SELECT id, actor_id FROM events ORDER BY id") == [("1", 1), ("2", 1), ("3", 1)]


def test_an_error_of_the_database_in_any_batch_fails_the_load(load, query, tmp_path, monkeypatch):
    monkeypatch.setattr(event_tables, "_BATCH", 1)
    query("ALTER TABLE events ADD CHECK (id <> 'refused')")
    for ids in (["a", "refused"], ["refused", "a"]):
        (tmp_path / "a.json").write_text(lines(*map(event, ids)))
        with pytest.raises(Exception, match="violates check constraint"):
            load()
    assert query("SELECT * FROM events") == []


def test_memory_does_not_grow_with_the_number_of_files(load, tmp_path, monkeypatch):
    monkeypatch.setattr(event_tables, "_BATCH", 1000)
    load()  # Imports are not to count.
    peaks = []
    for files in (5, 40):
        for number in range(files):
            (tmp_path / f"{number}.json").write_text(lines(*(event(n, actor=n) for n in range(number, 40_000, 40))))
        tracemalloc.start()
        load()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


ONE, TWO = event(1, "Zoë"), event(2)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([ONE, TWO], indent=2).encode(),
        lines(ONE, TWO).encode(),
        ("\n" + lines(ONE) + "\n" + lines(TWO)).replace("\n", "\r\n").rstrip().encode(),
        (json.dumps([ONE]) + json.dumps([]) + json.dumps([TWO])).encode(),  # As `gh api --paginate` prints pages.
        json.dumps([ONE, TWO], ensure_ascii=False).encode("utf-8-sig"),
        json.dumps([ONE, TWO], ensure_ascii=False).encode("utf-16"),
        json.dumps([{**ONE, "payload": "cut off \ud83c"}, {**TWO, "payload": "\0"}]).encode(),
        lines({**ONE, "id": 1}, {**TWO, "actor": {"id": "1", "login": "sample"}}).encode(),
    ],
    ids=range(8),
)
def test_each_way_of_saving_gives_the_same_rows(load, query, tmp_path, content):
    (tmp_path / "events.JSON").write_bytes(content)
    assert load() == 2
    assert query("SELECT * FROM events JOIN actors a ON a.id = actor_id ORDER BY 1") == [
        (number, "PushEvent", 1, 1, "Zoë") for number in "12"
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lines(ONE) + '{"id": "2", "ty', r"2:13: this is not valid JSON: Unterminated string"),
        (f"[\n{json.dumps(ONE)},\n]", r"3:1: this is not valid JSON"),
        (f"[{json.dumps(ONE)},\n  {json.dumps(event(2, None))}]", r"2:3: .*got `null` - at `\$.actor.login`"),
        (lines(ONE, event(2, actor=2**31)), r"2:1: .*at `\$.actor.id`"),
        (lines(ONE, event(2, "a\0")), r"2:1: .*NUL"),
        (lines(ONE, event(2, "\ud83c")), r"2:1: .*surrogates"),
        ('{"message": "API rate limit exceeded"}', r"1:1: .*missing required field `id`"),
        (lines(ONE) + '{"id": "\udceb"}', r"2:9: this is not valid UTF-8"),
        ("\n", r"1:1: the file is empty"),
        ("[[]]", r"1:2: .*got `array`"),
        ('{"payload": ' + "[" * 100_000, r"1:1: .*nested too deeply"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_named_with_its_position(tmp_path, content, complaint):
    (tmp_path / "bad.json").write_bytes(content.encode(errors="surrogateescape"))
    with pytest.raises(BadFile, match=rf"bad\.json:{complaint}"):
        read_events(str(tmp_path / "bad.json"))


def test_only_json_files_are_found_and_a_missing_folder_is_no_empty_one(tmp_path):
    for name in ("a/b/c.ndjson", "a/._c.json", ".cache/d.json", "notes.txt", "e.json/f.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_files(str(tmp_path)) == [str(tmp_path / "a/b/c.ndjson"), str(tmp_path / "e.json/f.jsonl")]
    with pytest.raises(FileNotFoundError, match="dta"):
        find_files("dta")


def test_a_link_to_a_folder_is_followed_once(tmp_path):
    (tmp_path / "a.json").touch()
    (tmp_path / "latest").symlink_to(".")
    assert find_files(str(tmp_path)) == [str(tmp_path / "a.json")]


def test_an_event_whose_type_is_null_is_loaded(load, query, tmp_path):
    (tmp_path / "a.json").write_text(lines(event(1, type=None)))
    assert load() == 1
    assert query("SELECT id, type FROM events") == [("1", None)]


def test_the_demo():
    done = subprocess.run(
        [sys.executable, "-m", "examples.github_events.demo"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "37000000002  IssueCommentEvent  o'brien" in done.stdout


def test_docker_compose_accepts_its_file():
    plugin = shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True)
    compose = ["docker", "compose"] if plugin and plugin.returncode == 0 else ["docker-compose"]
    if not shutil.which(compose[0]) and "REQUIRE_SERVICES" not in os.environ:
        pytest.skip("Docker Compose is not installed")
    environment = {**os.environ, "POSTGRES_PASSWORD": "example"}
    done = subprocess.run([*compose, "config"], cwd=EXAMPLE, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "postgres://etl:example@postgres:5432/github" in done.stdout
