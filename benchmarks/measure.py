"""Loads a DAG file or a folder as Airflow does, in this fresh process, and prints what that cost as JSON.

Usage: python -m benchmarks.measure PATH [DAG_ID TASK_ID]. With ids it is a worker's load, which serializes nothing.
"""

import gc
import hashlib
import importlib
import json
import os
import resource
import sys
import time

from airflow.dag_processing.dagbag import DagBag
from airflow.sdk import DAG, BaseOperator
from airflow.serialization.serialized_objects import DagSerialization

from benchmarks.fleets import OPERATORS


def graph_digest(dags):
    """Equal for DAGs with the same tasks, templates, settings, params and edges."""
    graphs = {
        dag.dag_id: [
            sorted(dag.params.dump().items()),
            *sorted(
                [
                    task.task_id,
                    task.task_type,
                    sorted(task.upstream_task_ids),
                    [task.owner, task.retries, task.priority_weight, task.start_date.timestamp()],
                    [getattr(task, field) for field in type(task).template_fields],
                ]
                for task in dag.tasks
            ),
        ]
        for dag in dags
    }
    return hashlib.sha256(json.dumps(graphs, sort_keys=True).encode()).hexdigest()


def main(dag_file, dag_id=None, task_id=None):
    for path in OPERATORS.values():
        importlib.import_module(path.rpartition(".")[0])
    if dag_id:
        os.environ.update(_AIRFLOW_PARSING_CONTEXT_DAG_ID=dag_id, _AIRFLOW_PARSING_CONTEXT_TASK_ID=task_id)
    # A first bag and a first DAG take Airflow's own lazy imports out of the measurement.
    DagBag(dag_folder=os.devnull)
    with DAG("first", schedule="@daily", params={"a": 1}) as first:
        BaseOperator(task_id="first")
    DagSerialization.to_dict(first)
    assert not {"airconditioner", "dagfactory", "gusty"} & sys.modules.keys(), "the factory's import must be timed"
    gc.freeze()  # As the processor and the workers do before they fork.

    start = time.process_time()
    bag = DagBag(dag_folder=dag_file, safe_mode=False)
    load = time.process_time() - start
    assert bag.dags and not bag.import_errors, bag.import_errors
    dags = [bag.dags[dag_id].get_task(task_id).dag] if dag_id else list(bag.dags.values())
    stored = 0 if dag_id else sum(len(json.dumps(DagSerialization.to_dict(dag))) for dag in dags)
    total = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"load": load, "total": total, "stored": stored / 1e6, "peak": peak, "graph": graph_digest(dags)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
