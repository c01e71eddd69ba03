"""Values reach custom operators and factories as their signatures expect."""

import copy
import enum
import functools
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from airconditioner import AirconditionerException, DAGBuilder, system_task_types
from airconditioner.runtime import compat
from tests.support.projects import GAME, check, write_project

Bash = system_task_types["bash"]


class Approval(enum.Enum):
    GIVEN = "given"


class Typed(compat.BaseOperator):
    def __init__(
        self,
        *,
        approval: Approval | None = None,
        pair: tuple[int, int] | None = None,
        names: set[str] | None = None,
        folder: Path | None = None,
        by_code: dict[int, str] | None = None,
        moment: str | datetime | None = None,
        limit: datetime | time | None = None,
        anything=None,
        **kwargs,
    ):
        super().__init__(**kwargs)
        given = (approval, pair, names, folder, by_code, moment, limit, anything)
        self.given = next(value for value in given if value is not None)


class Mixin:
    def __init__(self):
        self.mixed = True


class Mixed(Mixin, Bash):
    def __init__(self, **kwargs):
        Bash.__init__(self, **kwargs)
        Mixin.__init__(self)


@dataclass
class Maker:
    command: str

    def __call__(self, task_id):
        return Bash(task_id=task_id, bash_command=self.command)


def swallowing(task_id, **_):
    return Bash(task_id=task_id, bash_command="x")


def stubborn(task_id):
    return Bash(task_id=task_id, bash_command="x", retries=0)


TYPES = {
    "typed": Typed,
    "mixed": Mixed,
    "maker": Maker("x"),
    "swallowing": swallowing,
    "stubborn": stubborn,
    "preset": functools.partial(Bash, bash_command="x"),
}


def built(folder, task, games=GAME):
    return DAGBuilder(yaml_path=write_project(folder, f"a: {task}", games), custom_task_types=TYPES).build()["jelly"]


def from_conf(task, **game):
    game = {
        "platform": "ios",
        "default_args": {"owner": "me", "start_date": date(2026, 1, 1)},
        "clusters": {"all"},
        **game,
    }
    conf = {"games": {"jelly": game}, "tasks": {"a": task}, "clusters": {"all": ("a",)}}
    return DAGBuilder(conf=conf, custom_task_types=TYPES).build()["jelly"]


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("approval: given", Approval.GIVEN),
        ("pair: [1, 2]", (1, 2)),
        ("names: 007", {"007"}),
        ("folder: a/b", Path("a/b")),
        ("by_code: {404: gone}", {404: "gone"}),
        ("moment: 2026-03-04 18:30", datetime(2026, 3, 4, 9, 30, tzinfo=UTC)),
        ("moment: tomorrow", "tomorrow"),
        ("limit: 10:00", time(10)),
    ],
)
def test_a_value_has_the_type_of_its_annotation(argument, expected, tmp_path):
    dag = built(tmp_path, f"{{type: typed, {argument}}}", GAME + "  timezone: Asia/Tokyo")
    assert dag.get_task("a").given == expected


@pytest.mark.parametrize("task", ["type: mixed, bash_command: x", "type: maker", "type: swallowing", "type: preset"])
def test_each_kind_of_custom_type_gets_the_tasks_settings(task, tmp_path):
    made = built(tmp_path, f"{{{task}, retries: 5, start_date: 2026-06-01, params: {{own: 1}}}}").get_task("a")
    assert (made.bash_command, made.retries, made.start_date.month, made.params["own"]) == ("x", 5, 6, 1)


def test_a_factory_cannot_drop_a_tasks_setting_unnoticed(tmp_path):
    with pytest.raises(AirconditionerException, match="sets retries itself"):
        built(tmp_path, "{type: stubborn, retries: 5}")


def test_a_factory_that_takes_anything_does_not_hide_a_typo(tmp_path):
    folder = write_project(tmp_path, "a: {type: swallowing}", GAME.replace("owner: me", "owner: me, retires: 3"))
    assert [problem.hint for problem in check(folder, custom_task_types=TYPES)] == ["did you mean 'retries'?"]


def test_a_custom_type_named_branch_has_no_labels(tmp_path):
    folder = write_project(tmp_path, "a: {type: branch}\nb: {type: dummy}", dependencies="b: {task: a, branch: left}")
    problems = check(folder, custom_task_types={"branch": swallowing})
    assert [problem.hint for problem in problems] == ["give the custom type another name"]


def test_a_function_decorated_as_a_task_is_refused(tmp_path, monkeypatch):
    decorator = compat.load("airflow.sdk.task" if compat.AIRFLOW_3 else "airflow.decorators.task")
    monkeypatch.setitem(globals(), "decorated", decorator(lambda: 1))
    with pytest.raises(AirconditionerException, match="decorated with @task"):
        built(tmp_path, f"{{type: python, python_callable: {__name__}.decorated}}")


def test_python_data_in_conf_arrives_as_it_was_given():
    data = {date(2026, 1, 1): (1, 2), (1, 2): {"x"}, None: float("inf"), 1: "a", "1": Approval.GIVEN}
    assert from_conf({"type": "typed", "anything": data}).get_task("a").given == data


def test_conf_may_use_airflows_own_objects():
    rule = compat.load("airflow.sdk.TriggerRule").ALL_DONE
    start = datetime(2026, 1, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    asset = compat.load("airflow.sdk.Asset")("s3://lake/raw")
    dag = from_conf(
        {"type": "dummy", "trigger_rule": rule}, default_args={"owner": "me", "start_date": start}, schedule=[asset]
    )
    assert (dag.get_task("a").trigger_rule, dag.timezone.name) == (rule, "Europe/Berlin")
    assert "Triggered" in type(dag.timetable).__name__


def test_task_params_survive_copying_and_keep_the_games_rules(tmp_path):
    dag = built(tmp_path, "{type: dummy}", GAME + "  params: {limit: !param {default: 1, type: integer}}")
    task = dag.get_task("a")
    copies = [copy.deepcopy(dag).get_task("a"), dag.partial_subset("a").get_task("a"), copy.deepcopy(task)]
    assert [each.params["game"] for each in copies] == ["jelly"] * 3
    with pytest.raises(Exception, match="not of type 'integer'"):
        task.params["limit"] = "many"
    task.params["limit"] = 2
    assert (task.params["limit"], dag.params["limit"], task.params.pop("game")) == (2, 1, "jelly")
