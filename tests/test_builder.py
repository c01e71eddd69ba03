"""`DAGBuilder` and the other public names."""

import pickle
import runpy
from datetime import date, timedelta

import pytest

import airconditioner
from airconditioner import DAGBuilder, GameException, TaskTypeException, system_task_types
from tests.support import airflow_home
from tests.support.projects import ROOT, write, write_project


def conf(**tasks):
    game = {"platform": "ios", "default_args": {"owner": "me", "start_date": date(2026, 1, 1)}, "clusters": ["all"]}
    broken = {**game, "clusters": ["ghost"]}
    tasks = tasks or {"a": {"type": "dummy"}}
    return {"games": {"jelly": game, "broken": broken}, "tasks": tasks, "clusters": {"all": list(tasks)}}


def test_dag_ids_limit_what_is_built_and_judged():
    assert list(DAGBuilder(conf=conf()).build(dag_ids=["jelly"])) == ["jelly"]
    assert DAGBuilder(conf=conf()).build(dag_ids=[]) == {}
    with pytest.raises(GameException, match="did you mean 'jelly'"):
        DAGBuilder(conf=conf()).build(dag_ids=["jely"], target={})


def test_an_empty_dict_counts_as_a_target():
    target = {}
    assert DAGBuilder(conf=conf()).build(target=target) == target
    assert sorted(target) == ["broken", "jelly"]


@pytest.mark.parametrize(
    "options", [{}, {"strict": True}, {"dag_ids": ["broken"]}], ids=["no target", "strict", "nothing healthy"]
)
def test_raising_leaves_the_target_alone(options):
    target = {}
    with pytest.raises(
        GameException, match=r"conf\['games'\]\['broken'\]\['clusters'\]\[0\]: error: cluster 'ghost'"
    ) as raised:
        DAGBuilder(conf=conf()).build(**options, **({"target": target} if options else {}))
    assert target == {}
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_building_twice_gives_equal_dags_that_share_nothing():
    builder = DAGBuilder(conf=conf(a={"type": "bash", "bash_command": "x", "env": {"A": "1"}, "params": {"list": [1]}}))
    first = builder.build(["jelly"])["jelly"]
    stored = airflow_home.serialized(first)
    first.get_task("a").env["A"] = "changed"
    first.get_task("a").params["list"].append(2)
    assert airflow_home.serialized(builder.build(["jelly"])["jelly"]) == stored


def test_games_do_not_share_the_values_of_a_shared_task(tmp_path):
    games = "default: {platform: a, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}\none:\ntwo:"
    dags = DAGBuilder(yaml_path=write_project(tmp_path, "a: {type: bash, bash_command: x, env: {A: b}}", games)).build()
    dags["one"].get_task("a").env.clear()
    assert dags["two"].get_task("a").env == {"A": "b"}


def test_conf_may_hold_python_objects():
    task = {
        "type": "python",
        "python_callable": lambda: 1,
        "retry_delay": timedelta(hours=1),
        "params": {"day": date(2026, 1, 2)},
    }
    made = DAGBuilder(conf=conf(a=task)).build(["jelly"])["jelly"].get_task("a")
    assert (made.python_callable(), made.retry_delay, made.params["day"]) == (1, timedelta(hours=1), "2026-01-02")


def test_a_relative_path_starts_at_the_calling_file_or_else_the_working_directory(tmp_path, monkeypatch):
    write_project(tmp_path / "dags/yaml")
    dag_file = write(tmp_path, "dags/file.py", airflow_home.TWO_LINE_FILE)
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(str(dag_file))["jelly"].fileloc == str(dag_file)
    names = {}
    exec(airflow_home.TWO_LINE_FILE.replace('"yaml"', '"dags/yaml"'), names)
    assert names["jelly"].task_ids == ["a"]


def test_the_environment_argument_beats_the_variable(tmp_path, monkeypatch):
    write(write_project(tmp_path), "environments/prod/tasks.yaml", "a: {retries: 9}")
    monkeypatch.setenv("AIRCONDITIONER_ENV", "unknown")
    assert DAGBuilder(yaml_path=tmp_path, environment="prod").build()["jelly"].get_task("a").retries == 9


def test_system_task_types_are_the_classic_eight():
    assert {name: operator and operator.__name__ for name, operator in system_task_types.items()} == {
        "time_sensor": "TimeSensor",
        "time_delta": "TimeDeltaSensor",
        "mysql": "SQLExecuteQueryOperator",
        "sql_sensor": "SqlSensor",
        "task": "ExternalTaskSensor",
        "bash": "BashOperator",
        "dummy": "EmptyOperator",
        "none": None,
    }


@pytest.mark.parametrize("name", list(system_task_types))
def test_a_custom_type_cannot_take_a_classic_name(name):
    with pytest.raises(TaskTypeException, match="cannot be replaced"):
        DAGBuilder(conf=conf(), custom_task_types={name: system_task_types["bash"]})


def test_the_exceptions_have_one_base():
    names = ["GameException", "NoTaskException", "TaskTypeException", "DependencyException"]
    assert {getattr(airconditioner, name).__base__ for name in names} == {airconditioner.AirconditionerException}


def test_a_custom_operator_may_take_its_arguments_out_of_kwargs():
    class Popping(system_task_types["dummy"]):
        def __init__(self, **kwargs):
            self.table = kwargs.pop("table")
            super().__init__(**kwargs)

    builder = DAGBuilder(conf=conf(a={"type": "custom", "table": "sales"}), custom_task_types={"custom": Popping})
    assert builder.build(["jelly"])["jelly"].get_task("a").table == "sales"


def test_an_operator_that_airflow_cannot_store_breaks_only_its_game():
    class Unstorable(system_task_types["dummy"]):
        template_fields = ("queue",)

    both = conf(a={"type": "dummy"}, b={"type": "custom"})
    both["clusters"] = {"all": ["a"], "ghost": ["b"]}
    dags = DAGBuilder(conf=both, custom_task_types={"custom": Unstorable}).build(target={})
    assert [list(dag.tags) for dag in dags.values()] == [[], ["airconditioner-broken"]]


def test_the_dag_files_of_this_repository_load():
    assert sorted(airflow_home.load_file(ROOT / "dags")) == [
        *["bubbles_web", "jelly_android", "jelly_ios", "pearls_ios", "store_reviews", "studio_overview"]
    ]
