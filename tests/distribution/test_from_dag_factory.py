"""The manual's DAG, built by dag-factory and by us. That is installed apart, as its plugin sends telemetry."""

import subprocess
import sys

from uv import find_uv_bin

from tests.support.manual import add_to_file, blocks_of
from tests.support.projects import ROOT

COMPARISON = """
from pathlib import Path
from airconditioner import DAGBuilder
from dagfactory import load_yaml_dags

def outline(dag):
    names = "task_type owner start_date execution_timeout upstream_task_ids bash_command".split()
    return dag.schedule, {task.task_id: [getattr(task, name, None) for name in names] for task in dag.tasks}

theirs = {}
load_yaml_dags(globals_dict=theirs, config_filepath=str(Path("before/orders.yml").absolute()))
ours = DAGBuilder(yaml_path=".").build()
assert outline(theirs["orders"]) == outline(ours["orders"]), (outline(theirs["orders"]), outline(ours["orders"]))
"""


def test_before_and_after_are_the_same_dag(offline):
    install = [find_uv_bin(), "pip", "install", "--python", sys.executable, "--no-deps", "--target", offline.folder]
    subprocess.run([*install, "dag-factory==1.1.0"], check=True)
    for _, title, text in blocks_of(ROOT / "docs/from-dag-factory.md"):
        add_to_file(offline.folder / title, text)
    offline.run(sys.executable, "-c", COMPARISON)
