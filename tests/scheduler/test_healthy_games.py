"""What the scheduler decides, and `dag.test()` does not. The games all run at once; each test waits for its own."""

from __future__ import annotations

import psutil
import pytest

from .processes import LOOPBACK
from .project import Project, january
from .stack import AIRFLOW_3, Run

GAMES = """
    producer: {clusters: [produce]}
    consumer:
      clusters: [consume]
      schedule: {assets: [s3://b/k]}
      data_interval: !remove
      default_args: {end_date: !remove }

    .every_six_hours:
      schedule: "0 */6 * * *"
      default_args: {start_date: 2020-01-01T06:00:00Z}
    payments: {extends: .every_six_hours, clusters: [settle]}
    refunds: {extends: .every_six_hours, clusters: [refund]}
    .next_afternoon:
      schedule: "0 15 * * *"
      default_args: {start_date: 2020-01-02, end_date: 2020-01-02}
    after_payments: {extends: .next_afternoon, clusters: [after_payments]}
    after_refunds: {extends: .next_afternoon, clusters: [after_refunds]}

    conditional: {clusters: [conditional], params: {full: false}}
    handled: {clusters: [handled]}
    unhandled: {clusters: [unhandled]}
    seasonal: {clusters: [seasonal], default_args: {end_date: 2020-01-02}}
    never_mended: {clusters: [no_such_cluster]}
"""
TASKS = """
    produce: {type: bash, bash_command: "true", outlets: [s3://b/k]}
    consume: {type: bash, bash_command: touch SIGNALS/consumed}

    settle:
      type: bash
      bash_command: "until test {{ logical_date.hour }} != 12 -o -e SIGNALS/settle; do sleep 0.5; done"
    refund: {type: bash, bash_command: "test {{ logical_date.hour }} != 12"}
    revenue: {type: dummy}
    losses: {type: dummy}

    if_full: {type: dummy, run_if: "{{ params.full }}"}
    unless_full: {type: dummy, run_if: "{{ not params.full }}"}
    after_full: {type: dummy}

    prepare: {type: dummy}
    extract: {type: fail}
    load: {type: dummy}
    use_yesterday: {type: dummy}
    alert: {type: dummy}

    event: {type: dummy, start_date: 2020-01-02}
    event_report: {type: dummy}
    summary: {type: dummy}
"""
CLUSTERS = """
    produce: [produce]
    consume: [consume]
    settle: [settle]
    refund: [refund]
    after_payments: [revenue]
    after_refunds: [losses]
    conditional: [if_full, unless_full, after_full]
    handled: [prepare, extract, load, use_yesterday]
    unhandled: [prepare, extract, alert]
    seasonal: [event, event_report, summary]
"""
DEPENDENCIES = """
    revenue: [{game: payments, task: settle, offset: -1d}]
    losses: [{game: refunds, task: refund, offset: -1d}]
    after_full: [if_full]
    extract: [prepare]
    load: [extract]
    use_yesterday: [{task: extract, when: failed, handled: true}]
    alert: [{task: extract, when: failed}]
    event_report: [event]
    summary: [(event)]
"""


@pytest.fixture(scope="module", autouse=True)
def project(airflow):
    project = Project(airflow, "healthy", games=GAMES, tasks=TASKS, clusters=CLUSTERS, dependencies=DEPENDENCIES)
    airflow.wait("the first parse", lambda: airflow.row("serialized_dag", "never_mended") or project.import_errors())
    assert project.import_errors() == []
    return project


def outcome(run: Run) -> tuple[str, dict[str, str | None]]:
    """Without the helper tasks."""
    return run.state, {task: state for task, state in run.tasks.items() if ".__" not in task}


def test_an_outlet_starts_the_game_that_is_scheduled_on_it(airflow, project):
    [run] = airflow.finished("consumer")
    assert run.kind == ("asset_triggered" if AIRFLOW_3 else "dataset_triggered")
    assert outcome(run) == ("success", {"consume": "success"})
    assert (project.signals / "consumed").exists()


def test_a_game_waits_for_the_right_run_of_a_game_with_another_schedule(airflow, project):
    # 15:00 on the 2nd, less a day, falls to the run of 12:00. The runs before and after it must not do.
    def others_done() -> list[Run]:
        runs = airflow.runs("payments")
        return runs if [run.state for run in runs] == ["success", "running", "success"] else []

    before, awaited, after = airflow.wait("the other runs of payments", others_done)
    assert awaited.date == january(1, 12)
    pokes = """
        SELECT 1 FROM task_instance
        WHERE dag_id = 'after_payments' AND state = 'up_for_reschedule' AND end_date > %s"""
    since = max(before.ended, after.ended)
    airflow.wait("the waiting game's run", lambda: airflow.runs("after_payments"))
    airflow.wait("a poke in vain", lambda: airflow.query(pokes, since) or airflow.runs("after_payments")[0].ended)
    assert outcome(airflow.runs("after_payments")[0]) == ("running", {"revenue": None})

    project.signal("settle")
    [run] = airflow.finished("after_payments")
    assert run.date == january(2, 15)
    assert outcome(run) == ("success", {"revenue": "success"})


def test_a_game_fails_when_the_task_that_it_waits_for_fails(airflow):
    assert [run.state for run in airflow.finished("refunds", 3)] == ["success", "failed", "success"]
    [run] = airflow.finished("after_refunds")
    assert outcome(run) == ("failed", {"losses": "upstream_failed"})
    [sensor] = run.tasks.keys() - {"losses"}
    assert "in DAG refunds failed" in airflow.log("after_refunds", run, sensor)


def test_run_if_skips_a_dummy_task_that_the_scheduler_would_otherwise_not_start(airflow):
    [run] = airflow.finished("conditional")
    assert outcome(run) == ("success", {"if_full": "skipped", "after_full": "skipped", "unless_full": "success"})


def test_a_handled_failure_ends_in_a_successful_run(airflow):
    [run] = airflow.finished("handled")
    tasks = {"prepare": "success", "extract": "failed", "load": "skipped", "use_yesterday": "success"}
    assert outcome(run) == ("success", tasks)


def test_an_alert_that_succeeds_does_not_turn_a_failed_run_green(airflow):
    [run] = airflow.finished("unhandled")
    assert outcome(run) == ("failed", {"prepare": "success", "extract": "failed", "alert": "success"})


def test_a_run_outside_the_dates_of_an_optional_upstream_succeeds_without_it(airflow):
    outside, inside = airflow.finished("seasonal", 2)
    assert outcome(outside) == ("success", {"summary": "success"})
    assert outcome(inside) == ("success", dict.fromkeys(["event", "event_report", "summary"], "success"))


def test_an_unchanged_project_gets_no_new_versions(airflow):
    def versions() -> list[tuple]:
        sql = """
            SELECT dag_id, dag_hash, last_updated FROM serialized_dag JOIN dag USING (dag_id)
            WHERE dag.fileloc LIKE %s ORDER BY 1, 3"""
        return airflow.query(sql, "%/healthy/dags.py")

    first = versions()
    airflow.wait_for_parses("producer", 4)
    assert versions() == first
    assert len(first) == 11  # One for each game, and one for the stand-in.


def test_the_stack_listens_on_loopback_only(airflow):
    family = {process.pid for service in airflow.services for process in service.family()}
    listening = [found for found in psutil.net_connections() if found.pid in family and found.status == "LISTEN"]
    assert {found.laddr.ip for found in listening} == ({LOOPBACK} if AIRFLOW_3 else set())
