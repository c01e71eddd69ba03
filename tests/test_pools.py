"""pools.yaml: reading it, checking tasks against it, and handing it to Airflow."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from jsonschema import Draft7Validator

from airconditioner import DAGBuilder
from airconditioner.cli.commands import pools
from tests.support import airflow_home
from tests.support.projects import GAME, airconditioner, check, write, write_project


def project(folder, text, tasks="a: {type: dummy, pool: db}", **files):
    write(write_project(folder, tasks, **files), "pools.yaml", text)
    return folder


def written(*arguments):
    return CliRunner().invoke(pools.command, list(map(str, arguments)), catch_exceptions=False)


def findings(folder, **options):
    return [
        (problem.severity, str(problem.place), problem.message, problem.hint) for problem in check(folder, **options)
    ]


def test_folders_anchors_and_environments_apply(tmp_path):
    project(tmp_path, ".usual: &usual {slots: 2}\ndb: {<<: *usual, description: 007}\nold: {slots: 1}")
    write(tmp_path, "pools/more.yml", "api: {slots: '-1', include_deferred: no, description: }")
    write(tmp_path, "environments/prod/pools.yaml", "db: {slots: 20}\nold: !remove")
    assert json.loads(written(tmp_path, "--env", "prod").stdout) == {
        "db": {"slots": 20, "description": "007", "include_deferred": True},
        "api": {"slots": -1, "description": "", "include_deferred": False},
    }
    assert findings(tmp_path, environment="prod") == []


def test_a_pool_that_is_not_listed_is_a_warning_wherever_it_is_named(tmp_path):
    tasks = """
        a: {type: dummy, pool: warehose}
        b: {type: dummy}
        c: {type: dummy, pool: default_pool}
        d: {type: dummy, pool: !format "{platform}"}
        unused: {type: dummy, pool: gone}
    """
    games = GAME.replace("owner: me", "owner: me, pool: other")
    project(tmp_path, "warehouse: {slots: 1}\nios: {slots: 1}", tasks, games=games, clusters="all: [a, b, c, d]")
    found = findings(tmp_path)
    assert [finding[:3] for finding in found] == [
        ("warning", "games.yaml:3", "pool 'other' is not in pools.yaml"),
        ("warning", "tasks.yaml:1", "pool 'warehose' is not in pools.yaml"),
        ("warning", "tasks.yaml:5", "pool 'gone' is not in pools.yaml"),
    ]
    assert found[1][3] == "did you mean 'warehouse'?"
    (tmp_path / "pools.yaml").rename(tmp_path / "tools.yaml")
    assert findings(tmp_path) == []


@pytest.mark.parametrize(("slots", "warned"), [(2, True), (3, False), (0, False), (-1, False)])
def test_a_task_that_needs_more_than_its_pool_has_is_a_warning(tmp_path, slots, warned):
    project(tmp_path, f"db: {{slots: {slots}}}", "a: {type: dummy, pool: db, pool_slots: 3}")
    assert [finding[2] for finding in findings(tmp_path)] == [
        "this asks for 3 slots of pool 'db', which has 2"
    ] * warned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("db: 4", "pool 'db' must be a mapping"),
        ("db:", "pool 'db' has no 'slots'"),
        ("db: {slots: many}", "'slots' must be a whole number"),
        ("db: {slots: 1.5}", "'slots' must be a whole number"),
        ("db: {slots: -2}", "'slots' must be a whole number"),
        ("db: {slots: 2147483648}", "'slots' must be a whole number"),
        ("db: {slots: 1, descripton: x}", "unknown key 'descripton'"),
        ("db: {slots: 1, description: [x]}", "'description' must be text"),
        ("db: {slots: 1, include_deferred: maybe}", "must be true or false"),
        ("[db]", "must be a mapping"),
        (f"db: {{slots: 1}}\n{'x' * 257}: {{slots: 1}}", "1 to 256 characters"),
    ],
)
def test_a_mistake_is_one_error_and_takes_no_game_away(tmp_path, text, message):
    ((severity, place, said, _),) = findings(project(tmp_path, text))
    assert (severity, place.partition(":")[0], message in said) == ("error", "pools.yaml", True)
    assert list(DAGBuilder(yaml_path=tmp_path).build(target={})["jelly"].task_dict) == ["a"]


def test_a_misnamed_file_is_not_passed_over(tmp_path):
    write(write_project(tmp_path), "pool.yaml", "db: {slots: 1}")
    assert [finding[3] for finding in findings(tmp_path)] == ["rename it to pools.yaml"]


def test_no_yaml_file_is_overwritten(tmp_path):
    assert written(project(tmp_path, "db: {slots: 1}"), tmp_path / "pools.yaml").exit_code == 1
    assert (tmp_path / "pools.yaml").read_text() == "db: {slots: 1}\n"


def test_the_schema_knows_the_keys(tmp_path):
    assert airconditioner("schema", tmp_path).returncode == 0
    validator = Draft7Validator(json.loads((tmp_path / "pools.schema.json").read_text()))
    assert validator.is_valid({"db": {"slots": 4, "description": "x", "include_deferred": "no"}, "gone": None})
    assert not any(validator.is_valid({"db": pool}) for pool in (4, {"slot": 4}, {"slots": "many"}, {"slots": -2}))


def test_airflow_imports_what_is_written(tmp_path, dags_folder):
    folder = project(dags_folder / "yaml", "db: {slots: 3, description: \"Zoë's 'own'\"}")
    assert written(folder, tmp_path / "pools.json").exit_code == 0
    assert airconditioner("export", folder, tmp_path / "out").returncode == 0
    assert (tmp_path / "out/pools.json").read_text() == (tmp_path / "pools.json").read_text()
    airflow_home.run(airflow_home.load_file(dags_folder / "dags.py")["jelly"])  # So that there is a database.
    for action, name in (("import", "pools.json"), ("export", "stored.json")):
        subprocess.run([sys.executable, "-m", "airflow", "pools", action, tmp_path / name], check=True)
    stored = json.loads((tmp_path / "stored.json").read_text())
    assert stored["db"] == {"slots": 3, "description": "Zoë's 'own'", "include_deferred": True}


def test_run_creates_the_pools(tmp_path):
    database = "sqlite3.connect('$AIRFLOW_HOME/airflow.db')"
    query = f"import sqlite3; print(*{database}.execute('SELECT pool, slots FROM slot_pool'))"
    tasks = json.dumps({"a": {"type": "bash", "pool": "db", "bash_command": f'{sys.executable} -c "{query}"; false'}})
    done = airconditioner("run", project(tmp_path, "db: {slots: 7}", tasks, clusters="all: a"), "jelly")
    assert "('db', 7)" in done.stdout
