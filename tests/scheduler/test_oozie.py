"""Oozie applications under a real scheduler."""

import shutil
from datetime import UTC, datetime

import pytest

from tests.oozie import apps
from tests.support.projects import ROOT, write

DAG_FILE = """
    from airconditioner import DAGBuilder  # airflow DAG
    dags = DAGBuilder(oozie_path="apps", oozie_properties={properties!r}).build(target=globals())
    for task in (task for dag in dags.values() for task in dag.tasks if hasattr(task, "poke_interval")):
        task.poke_interval = 2
"""
NOW = datetime(2026, 3, 4, tzinfo=UTC)


@pytest.fixture(scope="module")
def lake(airflow):
    folder, lake = airflow.home / "dags/oozie", airflow.home / "lake"
    bundle = shutil.copytree(ROOT / "examples/oozie/shop", folder / "apps/shop") / "bundle.xml"
    bundle.write_text(bundle.read_text().replace('name="collect-orders"', 'name="collect-orders" enabled="false"'))
    fails_once = apps.shell("sh", "-c", f'echo "$0" >> {lake}.tries; test $(wc -l < {lake}.tries) = 2', "${given}")
    nodes = [
        '<fork name="both"><path start="broken"/><path start="sub"/></fork><join name="join" to="end"/>',
        apps.action("broken", apps.shell("sh", "-c", "exit 3"), "join", "note"),
        apps.action("note", apps.shell("sh", "-c", f'echo "$0" > {lake}.note', "${wf:errorCode('broken')}"), "join"),
        apps.action(
            "sub", apps.sub_workflow("child", {"given": "a b"}), "join", attributes='retry-max="1" retry-interval="0"'
        ),
    ]
    files = {
        "workflow.xml": apps.workflow(*nodes, name="recovering"),
        "child/workflow.xml": apps.workflow(apps.action("a", fails_once), name="retried"),
    }
    apps.write_app(folder / "apps/recovering", files)
    properties = {"lake": f"file://{lake}", "last": "2026-03-02T00:00Z", "airconditioner.catchup": True}
    write(folder, "dags.py", DAG_FILE.format(properties=properties))
    return lake


def test_a_coordinator_waits_for_what_another_writes_and_then_gets_its_paths(airflow, lake):
    waiting = airflow.wait_for_task("report-orders", "inputs", "up_for_reschedule")
    assert (waiting.tasks["count"], airflow.runs("collect-orders")) == (None, [])

    airflow.command("dags", "unpause", "collect-orders")

    collected, (report,) = airflow.finished("collect-orders", 2), airflow.finished("report-orders")
    assert [(run.date.hour, run.state) for run in (*collected, report)] == [
        (0, "success"),
        (12, "success"),
        (23, "success"),
    ]
    assert (lake / "orders/2026-03-01/12/orders.txt").read_text() == "order at 2026-03-01T12:00Z\n"
    assert [path.name for path in (lake / "reports/2026-03-01").iterdir()] == ["2-orders"]


def test_a_handled_error_and_a_retried_sub_workflow_end_in_success(airflow, lake):
    airflow.wait(
        "the DAGs", lambda: airflow.row("serialized_dag", "recovering") and airflow.row("serialized_dag", "retried")
    )

    airflow.trigger("recovering", NOW)

    (run,) = airflow.finished("recovering")
    assert (run.state, run.tasks["broken"], run.tasks["fail"]) == ("success", "failed", "skipped")
    assert [run.state for run in airflow.runs("retried")] == ["failed", "success"]
    assert [lake.with_suffix(name).read_text() for name in (".note", ".tries")] == ["3\n", "a b\na b\n"]
