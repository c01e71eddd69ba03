"""An operator that is copied from another game's must equal one that is constructed."""

import os
import weakref

import pytest

from airconditioner import DAGBuilder
from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.replicas import REPLICABLE_TYPES
from tests.support import airflow_home
from tests.support.projects import write_project

TASKS = """
bash: {type: bash, bash_command: "echo {{ params.game }}", env: {A: b}, skip_on_exit_code: [3, 4]}
dummy: {type: dummy, trigger_rule: all_done, executor_config: {limits: [{cpu: 1}]}}
mysql: {type: mysql, sql: [SELECT 1, SELECT 2], weight_rule: upstream}
python: {type: python, python_callable: textwrap.shorten, op_kwargs: {text: a b, width: 9}}
sql: {type: sql, conn_id: db, sql: SELECT 1, on_failure_callback: [os.fspath]}
sql_sensor: {type: sql_sensor, conn_id: db, sql: SELECT 1, timeout: 1h}
task: {type: task, external_dag_id: other, external_task_id: end, execution_delta: 1h}
time_delta: {type: time_delta, delta: 2h}
"""
GAMES = """
default: {platform: ios, default_args: {owner: me, retries: 2, retry_delay: 1m}, clusters: {all: {group: GROUP}}}
first: {start_date: 2026-01-01, end_date: 2027-01-01}
second: {start_date: 2026-01-02, end_date: 2027-01-02}
third: {start_date: 2026-01-03, end_date: 2027-01-03, timezone: Asia/Tokyo}
"""


def described(value, dag):
    if value is dag:
        return "its DAG"
    if hasattr(value, "children"):
        return "its group", value.group_id, type(value) in weakref.ProxyTypes, value.dag is dag
    if isinstance(value, dict):
        return {name: described(item, dag) for name, item in value.items()}
    return value if type(value).__eq__ is not object.__eq__ else (type(value), getattr(value, "__name__", None))


def containers(value):
    if type(value) in (dict, list, set):
        yield id(value)
        for item in value.values() if type(value) is dict else value:
            yield from containers(item)


@pytest.mark.parametrize("grouped", ["true", "false"])
def test_a_copied_operator_equals_a_constructed_one_and_shares_nothing(tmp_path, monkeypatch, grouped):
    builder = DAGBuilder(yaml_path=write_project(tmp_path, TASKS, GAMES.replace("GROUP", grouped), None, "sql: bash"))
    constructed = builder.build("third")["third"]
    checked, check = [], BaseOperator.__setattr__

    def watch(self, name, value):
        checked.extend([self.task_id] if name == "pool_slots" and type(self).__name__ == "BashOperator" else [])
        check(self, name, value)

    monkeypatch.setattr(BaseOperator, "__setattr__", watch)
    dags = builder.build()
    assert len(checked) == 2, "the third game's operator must be a copy"
    assert sorted(constructed.task_ids) == sorted(REPLICABLE_TYPES)
    copied = dags["third"]
    assert airflow_home.serialized(copied) == airflow_home.serialized(constructed)
    for task in constructed.tasks:
        assert described(vars(copied.get_task(task.task_id)), copied) == described(vars(task), constructed)
    held = [id_ for dag in dags.values() for task in dag.tasks for id_ in set(containers(vars(task)))]
    assert len(held) == len(set(held))


@pytest.mark.parametrize(
    ("difference", "attribute", "value"),
    [
        ("default_args: {owner: you}", "owner", "you"),
        ("overrides: {a: {op_args: [true, 0.0]}}", "op_args", [True, 0.0]),
        ("overrides: {a: {op_args: [1, -0.0]}}", "op_args", [1, -0.0]),
        ("overrides: {a: {python_callable: os.getpid}}", "python_callable", os.getpid),
        ("clusters: {all: {queue: slow}}", "queue", "slow"),
    ],
)
def test_a_game_that_differs_gets_no_copy_of_the_others(tmp_path, difference, attribute, value):
    games = (
        "default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}\n"
        f"first:\nsecond:\nthird: {{{difference}}}\nfourth:"
    )
    folder = write_project(tmp_path, "a: {type: python, python_callable: os.getcwd, op_args: [1, 0.0]}", games)
    found = {
        game: repr(getattr(dag.get_task("a"), attribute)) for game, dag in DAGBuilder(yaml_path=folder).build().items()
    }
    assert found["first"] == found["fourth"] != found["third"] == repr(value)
