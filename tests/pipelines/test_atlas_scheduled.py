"""The Atlas's orchestrator under a real scheduler."""

import random
import shutil
from collections import Counter

from examples.atlas.stand_ins import API_KEY, SLACK_TOKEN, label, settings
from tests.scheduler.stack import running_airflow
from tests.support.projects import ROOT, airconditioner, write

# The pools of the environment `test`, and one batch more for each than it lets through.
SLOTS = {"small": 2, "large": 1, "xlarge": 1}
VARIABLES = {
    "AIRCONDITIONER_ENV": "test",
    "AIRFLOW_VAR_EMR_SMALL_CLUSTER_NODE_COUNT": "3",
    "AIRFLOW_VAR_EMR_LARGE_CLUSTER_NODE_COUNT": "2",
    "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "600",
    "AIRFLOW__SCHEDULER__MIN_FILE_PROCESS_INTERVAL": "600",
}
# Tasks are forked from the scheduler, so this spares each of them seconds of imports.
PRELOAD = """
    import sys

    if "scheduler" in sys.argv:
        import airconditioner.runtime.loading
        import airflow.providers.amazon.aws.operators.emr
        import airflow.providers.amazon.aws.sensors.emr
        import airflow.providers.http.notifications.http
"""


def most_at_once(clusters):
    return max(
        sum(other.creation_datetime <= cluster.creation_datetime < other.end_datetime for other in clusters)
        for cluster in clusters
    )


def datasets_of(cluster):
    (step,) = (step for step in cluster.steps if step.name == "Interpretation")
    return [word for word in step.args[2].split() if word.startswith("dr")]


def test_each_dataset_is_ingested_once_and_no_pool_is_exceeded(atlas, tmp_path):
    aws, web = atlas
    rng = random.Random(8)
    category = dict(enumerate(["small"] * 1100 + ["large"] * 4 + ["xlarge"] * 2))  # S3 lists 1,000 on a page.
    bounds = {"small": (0, 500_000), "large": (3 * 10**8, 2 * 10**9), "xlarge": (6 * 10**9, 9 * 10**9)}
    aws.put_archives({f"dr{number}": rng.randint(*bounds[kind]) for number, kind in category.items()})
    aws.put("atlas-archives", "dwca-imports/dr5000/notes.txt", 1)
    aws.busy = True
    write(tmp_path, "plugins/preload.py", PRELOAD)

    with running_airflow(tmp_path, settings(aws, web) | VARIABLES) as airflow:
        folder = shutil.copytree(ROOT / "examples/atlas", tmp_path / "atlas").rename(tmp_path / "dags/atlas")
        assert airconditioner("pools", folder, tmp_path / "pools.json", "--env", "test").returncode == 0
        airflow.command("pools", "import", "pools.json")
        airflow.wait("seven DAGs", lambda: airflow.query("SELECT count(DISTINCT dag_id) FROM serialized_dag") == [(7,)])
        airflow.command("dags", "trigger", "Ingest_all_datasets", "--conf", '{"run_index": "true"}')

        failures = "SELECT dag_id, task_id FROM task_instance WHERE state = 'failed'"
        airflow.wait("the pools to fill", lambda: len(aws.clusters) >= sum(SLOTS.values()) or airflow.query(failures))
        assert airflow.query(failures) == []
        (run,) = airflow.runs("Ingest_all_datasets")
        held_back = [task.partition("[")[0] for task, state in run.tasks.items() if state == "scheduled"]
        assert sorted(held_back) == sorted(f"ingest_{kind}" for kind in SLOTS)
        aws.busy = False
        (run,) = airflow.finished("Ingest_all_datasets")
        assert run.state == "success", run.tasks

    *ingests, index = sorted(aws.clusters, key=lambda cluster: cluster.creation_datetime)
    assert Counter(name for cluster in ingests for name in datasets_of(cluster)) == {f"dr{n}": 1 for n in category}
    for kind, slots in SLOTS.items():
        clusters = [cluster for cluster in ingests if category[int(datasets_of(cluster)[0][2:])] == kind]
        assert (len(clusters), most_at_once(clusters)) == (slots + 1, slots), kind
    assert label(index) == ("Full_index_to_solr", "ALL")
    assert index.creation_datetime > max(cluster.end_datetime for cluster in ingests)
    assert {cluster.state for cluster in aws.clusters} == {"TERMINATED"}
    assert len(web.messages) == len(aws.clusters) + 1
    assert "Ingest_all_datasets succeeded" in web.messages[-1]
    logs = "".join(path.read_text() for path in tmp_path.glob("logs/dag_id=*/**/*.log"))
    assert ("Job flow with id" in logs, API_KEY in logs, SLACK_TOKEN in logs) == (True, False, False)
