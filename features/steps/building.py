"""Steps that build DAGs and look at them."""

import os
from datetime import UTC, datetime

from behave import then, when

import airconditioner
from airconditioner import AirconditionerException, DAGBuilder
from tests.support import airflow_home


def names(text):
    return sorted(name.strip() for name in text.replace(" and ", ", ").split(",") if name.strip() != "none at all")


def shown(value):
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S")
    return str(sorted(value) if isinstance(value, set) else getattr(value, "value", value))


def look_up(subject, path):
    for step in path.split("."):
        subject = subject[step] if hasattr(subject, "keys") else getattr(subject, step)
    return subject


@when("Airflow loads the DAG file")
def load(context):
    context.dags = airflow_home.load_file(airflow_home.DAGS / "dags.py")


@when('a worker loads the DAG file for the task "{task}" of {game}')
def load_on_worker(context, task, game):
    os.environ.update(_AIRFLOW_PARSING_CONTEXT_DAG_ID=game, _AIRFLOW_PARSING_CONTEXT_TASK_ID=task)
    load(context)


@then('building fails with a {exception} at {place}, saying "{text}"')
def building_fails(context, exception, place, text):
    try:
        DAGBuilder(yaml_path=context.folder).build()
    except AirconditionerException as error:
        context.error = error
    else:
        raise AssertionError("it built")
    assert type(context.error) is getattr(airconditioner, exception), repr(context.error)
    also_lists(context, place, text)


@then('it also lists, at {place}, "{text}"')
def also_lists(context, place, text):
    found = [f"{problem.message} {problem.hint}" for problem in context.error.problems if str(problem.place) == place]
    assert any(text in message for message in found), context.error


@then("it lists nothing else")
def nothing_else(context):
    assert len(context.error.problems) == 1, context.error


@then('{severity} is logged at {place}, saying "{text}"')
def logged(context, severity, place, text):
    label = f": {severity.split()[-1]}: "
    assert any(f"{place}:" in line and label in line and text in line for line in context.logged), context.logged


@then("nothing is logged")
def nothing_logged(context):
    assert context.logged == [], context.logged


@then("the DAGs are {listed}")
def the_dags(context, listed):
    assert sorted(context.dags) == names(listed), sorted(context.dags)
    assert not any("airconditioner-broken" in dag.tags for dag in context.dags.values()), context.logged


@then("the tasks of {game:S} are {listed}")
def the_tasks(context, game, listed):
    assert sorted(context.dags[game].task_ids) == names(listed), (context.dags[game].task_ids, context.logged)


@then("the edges of {game:S} are {listed}")
def the_edges(context, game, listed):
    edges = sorted(
        f"{task.task_id} > {below}" for task in context.dags[game].tasks for below in task.downstream_task_ids
    )
    assert edges == names(listed), (edges, context.logged)


@then("the labelled edges of {game:S} are {listed}")
def labelled_edges(context, game, listed):
    info = context.dags[game].edge_info
    edges = sorted(
        f"{source} > {target}: {info[source][target]['label']}" for source in info for target in info[source]
    )
    assert edges == names(listed), edges


@then("Airflow has:")
def airflow_has(context):
    for row in context.table:
        dag = context.dags[row.get("game", "jelly")]
        assert "airconditioner-broken" not in dag.tags, dag.doc_md
        value = look_up(dag.get_task(row["task"]) if row.get("task") else dag, row["setting"])
        assert shown(value) == row["value"], f"{row.cells}: it is {value!r}"


@then('the {setting} of task {task:S} is {kind:S} "{value}"')
def typed_setting(context, setting, task, kind, value):
    actual = look_up(context.dags["jelly"].get_task(task), setting)
    assert (type(actual).__name__, str(actual)) == (kind, value), repr(actual)


@then('the documentation of {game:S} says "{text}"')
def documentation(context, game, text):
    assert text in context.dags[game].doc_md, context.dags[game].doc_md


@then('what Airflow stores of {game:S} does not hold "{text}"')
def not_stored(context, game, text):
    assert text not in str(airflow_home.serialized(context.dags[game]))


@then("{game:S} is a stand-in")
def stand_in(context, game):
    dag = context.dags[game]
    assert (list(dag.tags), dag.timetable.can_be_scheduled, len(dag.tasks)) == (["airconditioner-broken"], False, 1)


@then("the stand-in of {game:S} has the owner {owner}, the tag {tag}, and is_paused_upon_creation {paused}")
def stand_in_keeps(context, game, owner, tag, paused):
    dag = context.dags[game]
    actual = dag.owner, set(dag.tags), str(dag.is_paused_upon_creation)
    assert actual == (owner, {"airconditioner-broken", tag}, paused), actual


@then("{game:S} is healthy")
def healthy(context, game):
    assert "airconditioner-broken" not in context.dags[game].tags, context.dags[game].doc_md
    assert context.dags[game].timetable.can_be_scheduled


@then("the first scheduled run of {game:S} has the logical date {date} and starts at {start}")
def first_run(context, game, date, start):
    from airflow.timetables.base import TimeRestriction

    from airconditioner.runtime import compat

    serialization = compat.load("airflow.serialization.serialized_objects.DagSerialization")
    dag = serialization.from_dict(serialization.to_dict(context.dags[game]))
    restriction = TimeRestriction(dag.start_date, None, catchup=True)
    run = dag.timetable.next_dagrun_info(last_automated_data_interval=None, restriction=restriction)
    assert (shown(run.logical_date), shown(run.run_after)) == (date, start), run
