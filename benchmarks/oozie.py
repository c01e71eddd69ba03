"""Measures the Oozie front end beside o2a, and on growing workflows. Prints the tables of docs/performance.md."""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

OURS = [sys.executable, "-m", "airconditioner"]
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
BUILD = """
import sys, time
import airflow.models.baseoperator, airconditioner.runtime.compiler, airconditioner.runtime.oozie.programs
from airconditioner import DAGBuilder
start = time.process_time()
DAGBuilder(oozie_path=sys.argv[1]).build()
print(time.process_time() - start)
"""
TWO_LINES = (
    "from airconditioner import DAGBuilder  # airflow DAG\n"
    'DAGBuilder(yaml_path=".").build(target=globals(), strict=True)\n'
)


def timed(command, **options):
    """The CPU seconds of a whole command, and how it ended."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done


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
                [*OURS, "oozie", "convert", app, out] if name == "ours" else ["o2a", "-i", app, "-o", out, "-u", "etl"]
            )
            cost, done = timed(command, env=env)
            seconds += cost
            converted += [out] if done.returncode == 0 else []
        for out in converted if name == "ours" else ():
            (out / "dags.py").write_text(TWO_LINES)
        loaded = timed([python, "-c", COUNT_LOADED, *converted], env=env)[1].stdout.split()[-1]
        results[name] = len(converted), int(loaded), seconds
    whole, done = timed([*OURS, "oozie", "convert", scratch / "apps", scratch / "whole"])
    assert done.returncode == 0, done.stderr
    pairs = [path for number, app in enumerate(apps) for path in (app, scratch / "again" / str(number))]
    together = timed([o2a / "bin/python", "-c", O2A_IN_ONE_PROCESS, *pairs], env=theirs)[0]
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


def large_workflow(shape, size, rng):
    def action(name, ok, error="fail"):
        words = "".join(f"<argument>${{root}}/{rng.randrange(10**6)}</argument>" for _ in range(3))
        return (
            f'<action name="{name}"><shell><exec>echo</exec>{words}</shell><ok to="{ok}"/>'
            f'<error to="{error}"/></action>'
        )

    names = [f"n{number}" for number in range(size)] + ["end"] * 2
    if shape == "chain":
        nodes = [action(names[at], names[at + 1]) for at in range(size)]
    elif shape == "fork":
        paths = "".join(f'<path start="{name}"/>' for name in names[1:size])
        nodes = [
            f'<fork name="n0">{paths}</fork><join name="join" to="end"/>',
            *(action(name, "join") for name in names[1:size]),
        ]
    else:
        nodes = [
            action(names[at], names[at + 1], names[at + 2])
            if at % 2
            else (
                f'<decision name="{names[at]}"><switch><case to="{names[at + 1]}">${{n gt {at}}}</case><default '
                f'to="{names[at + 2]}"/></switch></decision>'
            )
            for at in range(size)
        ]
    ending = '<kill name="fail"><message>failed</message></kill><end name="end"/></workflow-app>'
    return "\n".join(['<workflow-app name="large"><start to="n0"/>', *nodes, ending])


def growth(scratch, seed):
    print(
        "\n| Workflow | `oozie convert`, 500 nodes | 5,000 | Building the DAG, 500 | 5,000 |\n"
        "| --- | --- | --- | --- | --- |"
    )
    environment = {**os.environ, "AIRFLOW_HOME": str(scratch / "home3")}
    for shape in ("chain", "fork", "decisions and handled errors"):
        converting, building = [], []
        for size in (500, 5000):
            app = scratch / f"{shape}{size}"
            app.mkdir()
            (app / "workflow.xml").write_text(large_workflow(shape, size, random.Random(seed)))
            (app / "job.properties").write_text("root=/data\nn=7\n")
            seconds, done = timed([*OURS, "oozie", "convert", app, scratch / f"{shape}{size}.out"])
            assert done.returncode == 0, done.stderr
            converting.append(seconds)
            building.append(float(timed([sys.executable, "-c", BUILD, app], env=environment)[1].stdout.split()[-1]))
        print(
            f"| {shape} | " + " | ".join(f"{seconds:.2f} s" for seconds in (*converting, *building)) + " |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--estate", type=Path, help="A folder of Oozie applications to convert with both tools.")
    parser.add_argument("--o2a", type=Path, help="A virtual environment with o2a and Airflow 2.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if bool(options.estate) != bool(options.o2a):
        parser.error("--estate and --o2a go together")
    with TemporaryDirectory() as scratch:
        if options.estate:
            beside_o2a(options.estate.absolute(), options.o2a.absolute(), Path(scratch))
        growth(Path(scratch), options.seed)


if __name__ == "__main__":
    main()
