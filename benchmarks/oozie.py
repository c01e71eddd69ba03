"""Measures the Oozie front end beside o2a, and prints that table of docs/performance.md."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import COMMAND, compile_bytecode, cost_of

# o2a's templates need these, and its examples leave them to be filled in.
O2A_SETTINGS = "dataproc_cluster=c\ngcp_conn_id=google_cloud_default\ngcp_region=r\ngcp_uri_prefix=gs://b/dags\nhadoop_jars=j\nhadoop_main_class=M\n"
O2A_IN_ONE_PROCESS = """
import sys
from o2a.o2a import main
for app, out in zip(sys.argv[1::2], sys.argv[2::2]):
    sys.argv = ["o2a", "-i", app, "-o", out, "-u", "etl"]
    try:
        main()
    except BaseException:
        pass
"""
COUNT_LOADED = """
import sys
from airflow.models import DagBag
bags = [DagBag(folder) for folder in sys.argv[1:]]
print(sum(bool(bag.dags) and not bag.import_errors for bag in bags))
"""
TWO_LINES = (
    "from airconditioner import DAGBuilder  # airflow DAG\n"
    'DAGBuilder(yaml_path=".").build(target=globals(), strict=True)\n'
)


def in_o2a_layout(estate, folder):
    """Each workflow with its properties and subfolders, but without any coordinator, which o2a cannot read."""
    workflows = sorted(estate.rglob("workflow.xml"))
    homes = {path: path.parent.parent if path.parent.name == "hdfs" else path.parent for path in workflows}
    apps = []
    for path, home in homes.items():
        if not any(other in home.parents for other in homes.values()):
            app = folder / home.relative_to(estate)
            shutil.copytree(
                path.parent,
                app / "hdfs",
                ignore=shutil.ignore_patterns("coordinator*", "job*.properties", "workflow-*"),
                copy_function=shutil.copyfile,
            )
            (app / "job.properties").write_bytes(
                stated.read_bytes() if (stated := home / "job.properties").exists() else b""
            )
            (app / "configuration.properties").write_text(O2A_SETTINGS)
            for name in ("id.pig", "script.q"):  # o2a stops without the script, and the public examples lack it.
                (app / "hdfs" / name).touch()
            apps.append(app)
    return apps


def beside_o2a(estate, o2a, scratch):
    apps = in_o2a_layout(estate, scratch / "apps")
    environment = {**os.environ, "AIRFLOW_HOME": str(scratch / "home3"), "AIRFLOW__CORE__LOAD_EXAMPLES": "False"}
    theirs = {**environment, "AIRFLOW_HOME": str(scratch / "home2"), "PATH": f"{o2a / 'bin'}:{os.environ['PATH']}"}
    results = {}
    for name, python, env in (("ours", sys.executable, environment), ("o2a", o2a / "bin/python", theirs)):
        seconds, converted = 0.0, []
        for number, app in enumerate(apps):
            out = scratch / name / str(number)
            command = (
                [*COMMAND, "oozie", "convert", app, out]
                if name == "ours"
                else ["o2a", "-i", app, "-o", out, "-u", "etl"]
            )
            cost = cost_of(command, expect=None, env=env)
            seconds += cost.seconds
            converted += [out] if cost.status == 0 else []
        for out in converted if name == "ours" else ():
            (out / "dags.py").write_text(TWO_LINES)
        loaded = cost_of([python, "-c", COUNT_LOADED, *converted], env=env).output.split()[-1]
        results[name] = len(converted), int(loaded), seconds
    whole = cost_of([*COMMAND, "oozie", "convert", scratch / "apps", scratch / "whole"]).seconds
    pairs = [path for number, app in enumerate(apps) for path in (app, scratch / "again" / str(number))]
    together = cost_of([o2a / "bin/python", "-c", O2A_IN_ONE_PROCESS, *pairs], env=theirs).seconds
    ours, peer = results["ours"], results["o2a"]
    print(f"| {len(apps)} applications | Airconditioner | o2a | Ratio |\n| --- | --- | --- | --- |")
    print(f"| converted | {ours[0]} | {peer[0]} | |\n| then loaded in Airflow | {ours[1]} | {peer[1]} | |")
    rows = {
        "the whole set, by each tool's command": (whole, peer[2]),
        "the same, with o2a called in one process": (whole, together),
        "one command for each application": (ours[2], peer[2]),
    }
    for title, (own, other) in rows.items():
        print(f"| {title} | {own:.2f} s | {other:.1f} s | {other / own:.1f}x |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.oozie", description=__doc__)
    parser.add_argument("estate", type=Path, help="A folder of Oozie applications to convert with both tools.")
    parser.add_argument("o2a", type=Path, help="A virtual environment with o2a and Airflow 2.")
    options = parser.parse_args()
    compile_bytecode()
    with TemporaryDirectory() as scratch:
        beside_o2a(options.estate.absolute(), options.o2a.absolute(), Path(scratch))


if __name__ == "__main__":
    main()
