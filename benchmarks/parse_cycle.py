"""Measures what Airflow's processor and workers spend on a fleet, beside each peer."""

import argparse
import json
import os
import shutil
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fleets import OPERATORS, OURS, PEER, WRITERS, make_fleet
from benchmarks.timing import COMMAND, compile_bytecode, cost_of

# Name: DAGs, tasks in each, whether the games share their tasks.
FLEETS = {
    "100 x 100": (100, 100, True),
    "10 x 50": (10, 50, True),
    "1 x 20": (1, 20, True),
    "50 x 100, no task shared": (50, 100, False),
}
SETTINGS = {
    "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "0",
    "AIRFLOW__CORE__LOAD_EXAMPLES": "0",
    "AIRFLOW__DAG_PROCESSOR__DAG_IMPORTER_CONFIGS": '["airflow.sdk.importers.yaml_importer.YamlDagImporter"]',
}
_LONG_ENOUGH = 2  # CPU seconds. A shorter measurement is repeated.


def measure(folder, *worker):
    """The median of each figure over fresh processes. A worker loads just the file that has its DAG."""
    own_files = folder.glob(f"{worker[0]}.*") if worker else iter(())
    path = next(own_files, None) or next(folder.glob("dags_0.py"), folder)
    runs = []
    while not runs or (len(runs) < 3 and runs[0]["total"] < _LONG_ENOUGH):
        output = cost_of([sys.executable, "-m", "benchmarks.measure", path, *worker]).output
        runs.append(json.loads(output.splitlines()[-1]))
    return {key: runs[0][key] if key == "graph" else statistics.median(run[key] for run in runs) for key in runs[0]}


def parse_cycle(name, folder, fleet):
    """Returns dag-factory's time to load and serialize."""

    def measure_all(*worker):
        results = {tool: measure(folder / tool, *worker) for tool in WRITERS}
        assert len({result["graph"] for result in results.values()}) == 1, f"the fleets differ: {results}"
        return results

    def compare(title, results, key, unit):
        figures = {tool: results[tool][key] for tool in WRITERS}
        best = min(figure for tool, figure in figures.items() if tool != OURS)
        cells = [f"{figure:.3g} {unit}" for figure in figures.values()]
        ratios = [f"{figure / figures[OURS]:.1f}x" for figure in (figures[PEER], best)]
        print(f"| {name} | {title} | {' | '.join(cells + ratios)} |", flush=True)

    results = measure_all()
    compare("load + serialize", results, "total", "s")
    compare("stored", results, "stored", "MB")
    if len(fleet.games) >= 50:
        compare("load alone", results, "load", "s")
        compare("peak memory", results, "peak", "MiB")
        game = list(fleet.games)[len(fleet.games) // 2]
        compare("a worker's load", measure_all(game, next(fleet.tasks_of(game))[0]), "load", "s")
    return results[PEER]["total"]


def commands(folder, fleet):
    """The CPU seconds of whole commands, start-up included."""
    project, edited = folder / OURS / "yaml", folder / "edited"
    shutil.copytree(project, edited)
    (edited / "tasks.yaml").write_text((project / "tasks.yaml").read_text().replace("run_job task_1_", "run task_1_"))
    game = next(iter(fleet.games))
    modules = ", ".join(path.rpartition(".")[0] for path in OPERATORS.values())
    lines = {
        "`plan`": [*COMMAND, "plan", project],
        "`explain`": [*COMMAND, "explain", project, game, next(fleet.tasks_of(game))[0]],
        "`graph`": [*COMMAND, "graph", project, game],
        "`diff`": [*COMMAND, "diff", project, edited],
        "For scale: importing Airflow's operators": [sys.executable, "-c", f"import {modules}"],
        "`check`": [*COMMAND, "check", project, "--strict"],
    }
    return {title: statistics.median(cost_of(line).seconds for _ in range(3)) for title, line in lines.items()}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.parse_cycle", description=__doc__)
    parser.add_argument("fleets", nargs="*", default=list(FLEETS), help=f"any of {list(FLEETS)}")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    compile_bytecode()
    columns = {}
    print(
        f"| DAGs x tasks | Work | {' | '.join(WRITERS)} | Ratio | To the best peer |\n|{' --- |' * (len(WRITERS) + 4)}"
    )
    with TemporaryDirectory() as scratch:
        os.environ.update(SETTINGS, AIRFLOW_HOME=scratch)
        for name in options.fleets:
            dags, tasks, shared = FLEETS[name]
            fleet, folder = make_fleet(dags, tasks, options.seed, shared=shared), Path(scratch, name)
            for tool, write in WRITERS.items():
                write(fleet, folder / tool)
            peer_seconds = parse_cycle(name, folder, fleet)
            if dags >= 50:
                seconds = commands(folder, fleet)
                columns[name] = {title: f"{value:.2f} s" for title, value in seconds.items()}
                columns[name][f"{PEER}'s load + serialize, divided by `check`"] = (
                    f"{peer_seconds / seconds['`check`']:.1f}x"
                )
    print(f"\n| Command | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for title in next(iter(columns.values()), ()):
        print(f"| {title} | {' | '.join(column[title] for column in columns.values())} |")


if __name__ == "__main__":
    main()
