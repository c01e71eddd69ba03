"""The YAML examples in the README of Wooga's original Airconditioner, as written there."""

from datetime import UTC, datetime, timedelta

from airconditioner import DAGBuilder
from tests.support.projects import write_project

MINIMAL_GAME = """
my_game_name:
  default_args:
    start_date: 2016-03-20
    owner: deploy
  platform: android
"""
FULL_GAME = """
my_game_name:
  default_args:
    start_date: 2016-03-20
    end_date: 2016-04-01
    owner: deploy
    depends_on_past: True
    email:
      - bit-admin@wooga.net
    email_on_failure: True
    email_on_retry: False
    queue: consumer-jail-04
  clusters:
    userbase_core:
      exclude:
        - calc_environment_userbase
    bookings:
      start_date: 2016-04-25
    another_cluster:
  profile: low_traffic
  platform: android
  params:
    table_name: calc_something
"""
DEFAULT = """
default:
  default_args:
    owner: deploy
"""
TASK = """
a_task_to_calc_something:
  default:
    ios:
      type: sql_sensor
      conn_id: exasol
      sql: SELECT * from table;
  low_traffic:
    default:
      type: time_delta
      delta: !timedelta 2h
"""
CLUSTER = """
my_cluster_name:
 - a_task_to_calc_something
 - another_task_to_calc_something_else:
     start_date: 2016-06-21
"""


def dummies(*names):
    return "".join(f"{name}: {{default: {{default: {{type: dummy}}}}}}\n" for name in names)


def test_the_minimal_game(tmp_path):
    dag = DAGBuilder(yaml_path=write_project(tmp_path, TASK, MINIMAL_GAME)).build()["my_game_name"]
    assert (dag.start_date, dag.default_args["owner"], dag.tasks) == (datetime(2016, 3, 20, tzinfo=UTC), "deploy", [])


def test_the_full_game(tmp_path):
    clusters = (
        "userbase_core: [a_task_to_calc_something, calc_environment_userbase]\nbookings: [book]\nanother_cluster:"
    )
    folder = write_project(tmp_path, TASK + dummies("calc_environment_userbase", "book"), FULL_GAME, clusters)
    dag = DAGBuilder(yaml_path=folder).build()["my_game_name"]
    task = dag.get_task("a_task_to_calc_something")
    assert dag.task_ids == ["a_task_to_calc_something", "book"]
    assert (task.delta, task.queue, task.email) == (timedelta(hours=2), "consumer-jail-04", ["bit-admin@wooga.net"])
    assert (task.depends_on_past, task.email_on_failure, task.email_on_retry) == (True, True, False)
    assert task.params["table_name"] == "calc_something"
    assert dag.get_task("book").start_date == datetime(2016, 4, 25, tzinfo=UTC)


def test_the_default_the_cluster_and_the_task_on_ios(tmp_path):
    games = DEFAULT + "game: {platform: ios, default_args: {start_date: 2016-03-20}, clusters: [my_cluster_name]}"
    folder = write_project(tmp_path, TASK + dummies("another_task_to_calc_something_else"), games, CLUSTER)
    sensor, other = DAGBuilder(yaml_path=folder).build()["game"].tasks
    assert (sensor.owner, sensor.conn_id, sensor.sql) == ("deploy", "exasol", "SELECT * from table;")
    assert other.start_date == datetime(2016, 6, 21, tzinfo=UTC)
