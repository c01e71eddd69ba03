"""Holds the details of Airflow that our speed rests on, and what Airflow sees of us."""

import json
import os
import subprocess
import sys
from datetime import timedelta

import pytest

from airconditioner import DAGBuilder
from tests.support import airflow_home
from tests.support.projects import ROOT, write, write_project

EVERYTHING = ROOT / "tests/data/everything"
PROJECTS = [str(EVERYTHING), str(ROOT / "examples/yaml")]
TASKS = """
extract: {type: bash, bash_command: "echo {{ params.game }} {{ params.limit }} {{ ds }}"}
left: {type: bash, bash_command: "echo {{ params.limit }} {{ params.side }}", params: {side: left, limit: 2}}
right: {type: python, python_callable: jobs.limit, execution_timeout: 1h}
report: {type: bash, bash_command: "exit {{ params.status }}"}
"""
GAMES = """
jelly:
  platform: ios
  default_args: {owner: me, start_date: 2026-01-01}
  params: {limit: 1, status: 0}
  clusters: all
"""
HAND_WRITTEN = """
from datetime import UTC, datetime, timedelta

import jobs
from airconditioner.runtime.compat import DAG, load  # airflow

Bash = load("airflow.providers.standard.operators.bash.BashOperator")
Python = load("airflow.providers.standard.operators.python.PythonOperator")
start = datetime(2026, 1, 1, tzinfo=UTC)
params = {"limit": 1, "status": 0, "game": "jelly", "platform": "ios", "profile": "default"}
default_args = {"owner": "me", "start_date": start}
with DAG("by_hand", schedule="@daily", start_date=start, default_args=default_args, params=params):
    extract = Bash(task_id="extract", bash_command="echo {{ params.game }} {{ params.limit }} {{ ds }}")
    own = {"side": "left", "limit": 2}
    left = Bash(task_id="left", bash_command="echo {{ params.limit }} {{ params.side }}", params=own)
    right = Python(task_id="right", python_callable=jobs.limit, execution_timeout=timedelta(hours=1))
    extract >> [left, right] >> Bash(task_id="report", bash_command="exit {{ params.status }}")
"""


@pytest.fixture
def twins(dags_folder):
    write_project(
        dags_folder / "yaml", TASKS, GAMES, dependencies="{left: extract, right: extract, report: [left, right]}"
    )
    write(dags_folder, "jobs.py", "def limit(params, task):\n    return [params['limit'], task.params['limit']]")
    write(dags_folder, "by_hand.py", HAND_WRITTEN)
    return airflow_home.load_file(dags_folder)


@pytest.mark.parametrize(("conf", "state"), [(None, "success"), ({"limit": 7}, "success"), ({"status": 1}, "failed")])
def test_our_dag_renders_and_runs_as_a_hand_written_one(twins, conf, state):
    ours = airflow_home.run(twins["jelly"], conf=conf)
    assert ours == airflow_home.run(twins["by_hand"], conf=conf)
    assert ours.state == state
    assert ours.outputs["extract"] == f"jelly {(conf or {}).get('limit', 1)} 2026-03-04"


def test_airflow_stores_the_same_but_for_the_copies_of_the_params(twins):
    ours, theirs = airflow_home.serialized(twins["jelly"]), airflow_home.serialized(twins["by_hand"])
    own_params = {}
    for stored in (ours, theirs):
        for key in ("dag_id", "_dag_id", "doc_md"):
            stored.pop(key, None)
        for task in (task.get("__var", task) for task in stored["tasks"]):
            own_params.setdefault(task["task_id"], sorted(dict(task.pop("params", ()))))
    assert ours == theirs
    assert own_params == {"extract": [], "left": ["limit", "side"], "report": [], "right": []}


def test_our_edges_are_those_that_set_downstream_makes(twins):
    def edges(dag):
        return {task.task_id: (task.upstream_task_ids, task.downstream_task_ids) for task in dag.tasks}, dag.edge_info

    assert edges(twins["jelly"]) == edges(twins["by_hand"])


def test_task_params_read_as_in_a_hand_written_dag(twins):
    for task in twins["by_hand"].tasks:
        ours = twins["jelly"].get_task(task.task_id).params
        assert dict(ours) == ours.dump() == task.params.dump()
        assert ("game" in ours, "other" in ours, ours.get("other"), len(ours)) == (True, False, None, len(task.params))


def in_fresh_process(code, **variables):
    prelude = f"import json, sys, warnings\nsys.path += [{str(ROOT)!r}]\n"
    done = subprocess.run(
        [sys.executable, "-c", prelude + code], env={**os.environ, **variables}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_the_same_files_are_stored_the_same_in_any_process_at_any_time():
    code = f"""
import os, time_machine
from airflow.models.serialized_dag import SerializedDagModel
from airconditioner import DAGBuilder
from airflow.serialization import serialized_objects
wrap = getattr(getattr(serialized_objects, "LazyDeserializedDAG", None), "from_dag", lambda dag: dag)  # From 3.1 on.
with time_machine.travel(float(os.environ["NOW"])):
    dags = [DAGBuilder(yaml_path=path).build().values() for path in {PROJECTS!r}]
    print(json.dumps([SerializedDagModel(wrap(dag)).dag_hash for some in dags for dag in some]))
"""
    hashes = [
        in_fresh_process(code, PYTHONHASHSEED=str(n), NOW=str(1.8e9 + n * timedelta(hours=31).total_seconds()))
        for n in (1, 2, 3)
    ]
    assert len(set(hashes[0])) == 9
    assert hashes[0] == hashes[1] == hashes[2]


def test_no_warning_is_of_our_making():
    code = f"""
import airflow
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    from tests.support.projects import check
    assert not any(map(check, {PROJECTS!r}))
    import airconditioner.runtime.stand_in, runpy
    runpy.run_path({str(ROOT / "dags/store_reviews.py")!r})
ours = [w for w in caught if "site-packages" not in w.filename and {str(ROOT)!r} in w.filename]
print(json.dumps([f"{{w.filename}}: {{w.message}}" for w in ours]))
"""
    assert in_fresh_process(code) == []


def test_only_what_the_project_uses_is_imported(tmp_path):
    code = f"""
from airconditioner import DAGBuilder
DAGBuilder(yaml_path={str(write_project(tmp_path))!r}).build()
print(json.dumps(list(sys.modules)))
"""
    unwanted = (
        "common.sql.operators",
        "common.sql.sensors",
        "mysql.hooks",
        "rapidfuzz",
        "airconditioner.cli",
        "runtime.operators",
        "runtime.templates",
    )
    assert [module for module in in_fresh_process(code) if any(word in module for word in unwanted)] == []


def test_airflows_own_settings_decide_catch_up_cron_and_the_zone(tmp_path):
    code = f"""
from airconditioner import DAGBuilder
dag = DAGBuilder(yaml_path={str(write_project(tmp_path))!r}).build()["jelly"]
print(json.dumps([dag.catchup, str(dag.timezone), dag.start_date.isoformat(), type(dag.timetable).__name__]))
"""
    settings = {
        "AIRFLOW__CORE__DEFAULT_TIMEZONE": "Asia/Tokyo",
        "AIRFLOW__SCHEDULER__CREATE_CRON_DATA_INTERVALS": "True",
    }
    for catchup in (True, False):
        assert in_fresh_process(code, **settings, AIRFLOW__SCHEDULER__CATCHUP_BY_DEFAULT=str(catchup)) == [
            *[catchup, "Asia/Tokyo", "2025-12-31T15:00:00+00:00", "CronDataIntervalTimetable"]
        ]


def test_a_worker_for_another_dag_of_the_file_builds_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "by_hand")
    assert DAGBuilder(yaml_path=write_project(tmp_path)).build(target={}) == {}
