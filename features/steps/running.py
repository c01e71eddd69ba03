"""Steps that run DAGs in Airflow."""

import json
import sqlite3
from contextlib import closing

from behave import then, when

from tests.support import airflow_home


def _run(context, game, **options):
    context.dags = airflow_home.load_file(airflow_home.DAGS)
    context.run = airflow_home.run(context.dags[game], **options)


@when("{game:S} runs")
def runs(context, game):
    _run(context, game)


@when("{game:S} runs for {date}")
def runs_for(context, game, date):
    _run(context, game, date=date)


@when("{game:S} runs with {conf}")
def runs_with(context, game, conf):
    _run(context, game, conf=json.loads(conf))


@then("the run is a {outcome}")
def run_state(context, outcome):
    assert context.run.state == {"success": "success", "failure": "failed"}[outcome], (context.run, context.logged)


@then("the tasks end as {listed}")
def task_states(context, listed):
    """Helper tasks are left out; a task without an instance is `absent`."""
    expected = dict(pair.split(": ") for pair in listed.split(", "))
    actual = {task: state for task, state in context.run.states.items() if ".__" not in task}
    assert actual == {task: state for task, state in expected.items() if state != "absent"}, (
        context.run,
        context.logged,
    )


@then('task {task:S} puts out "{text}"')
def output(context, task, text):
    assert str(context.run.outputs.get(task)) == text, (context.run, context.logged)


@then('the file "{name}" in the dags folder holds the lines {listed}')
def file_holds(context, name, listed):
    lines = (airflow_home.DAGS / name).read_text().splitlines()
    assert sorted(lines) == sorted(listed.split(", ")), lines


@then('the query "{sql}" gives "{expected}"')
def query(context, sql, expected):
    rows = context.shared["database"].query(sql)
    assert "; ".join(" ".join(map(str, row)) for row in rows) == expected, rows


@then('{game:S} has the run "{run_id}"')
def has_run(context, game, run_id):
    from airflow.models.dagrun import DagRun

    assert [run.run_id for run in DagRun.find(dag_id=game)] == [run_id]


@then("the only game due for its assets is {game}")
def due_for_assets(context, game):
    table = "dataset_dag_run_queue" if context.airflow_version.startswith("2.") else "asset_dag_run_queue"
    with closing(sqlite3.connect(airflow_home.HOME / "airflow.db")) as database:
        assert database.execute(f"SELECT target_dag_id FROM {table}").fetchall() == [(game,)]
