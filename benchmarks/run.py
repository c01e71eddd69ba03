"""Measures Airconditioner beside dag-factory and plain Python, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fleets import OPERATORS, WRITERS, make_fleet

OURS, PEER = "airconditioner", "dag-factory"
# Name: DAGs, tasks in each, whether the games share their tasks.
FLEETS = {
    "100x100": (100, 100, True),
    "10x50": (10, 50, True),
    "1x20": (1, 20, True),
    "50x100-unshared": (50, 100, False),
}


def measure(dag_file, repeats, *worker):
    """The median of each figure over fresh processes."""
    command = [sys.executable, str(Path(__file__).with_name("measure.py")), str(dag_file), *worker]
    runs = [json.loads(_run(command).splitlines()[-1]) for _ in range(repeats)]
    return {key: runs[0][key] if key == "graph" else statistics.median(run[key] for run in runs) for key in runs[0]}


def command_seconds(arguments, repeats):
    """The CPU time of a whole command, start-up included."""
    times = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        _run([sys.executable, *map(str, arguments)])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(times)


def _run(command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def compare(title, results, key, unit):
    cells = [f"{results[name][key]:.3g} {unit}" for name in WRITERS]
    print(f"| {title} | {' | '.join(cells)} | {results[PEER][key] / results[OURS][key]:.1f}x |", flush=True)


def parse_cycle(name, folder, fleet, repeats):
    """Returns the peer's time to load and serialize."""

    def measure_all(*worker):
        results = {writer: measure(folder / writer / "dags.py", repeats, *worker) for writer in WRITERS}
        assert len({result["graph"] for result in results.values()}) == 1, "the three fleets differ"
        return results

    results = measure_all()
    compare(f"{name}: load + serialize", results, "total", "s")
    compare(f"{name}: stored", results, "stored", "MB")
    compare(f"{name}: peak memory", results, "peak", "MiB")
    if len(fleet.games) >= 50:
        compare(f"{name}: load", results, "load", "s")
        game = list(fleet.games)[len(fleet.games) // 2]
        compare(f"{name}: a worker's load of one task", measure_all(game, next(fleet.tasks_of(game))[0]), "load", "s")
    return results[PEER]["total"]


def commands(name, folder, fleet, repeats, peer_seconds):
    project, edited = folder / OURS / "yaml", folder / "edited"
    shutil.copytree(project, edited)
    (edited / "tasks.yaml").write_text((project / "tasks.yaml").read_text().replace("run_job task_1_", "run task_1_"))
    game = next(iter(fleet.games))
    modules = ", ".join(path.rpartition(".")[0] for path in OPERATORS.values())
    importing = "importing the operators", command_seconds(["-c", f"import {modules}"], repeats)
    peer = "dag-factory's load + serialize", peer_seconds
    for arguments, (yardstick, other) in [
        (["plan", project], importing),
        (["plan", project, "--format", "json"], importing),
        (["explain", project, game, next(fleet.tasks_of(game))[0]], importing),
        (["graph", project, game], importing),
        (["diff", project, edited], importing),
        (["check", project, "--strict"], peer),
    ]:
        ours = command_seconds(["-m", OURS, *arguments], repeats)
        label = arguments[0] + (" as JSON" if "json" in arguments else "")
        yield f"| {name}: `{label}` | {ours:.2f} s | {yardstick}, {other:.2f} s | {other / ours:.1f}x |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fleets", nargs="*", default=list(FLEETS), help=f"any of {', '.join(FLEETS)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=5, help="for small fleets; large ones get --large-repeats")
    parser.add_argument("--large-repeats", type=int, default=1)
    options = parser.parse_args()
    command_rows = []
    print(f"| work | {' | '.join(WRITERS)} | dag-factory / ours |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        os.environ.update(
            AIRFLOW_HOME=scratch, AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT="0", AIRFLOW__CORE__LOAD_EXAMPLES="0"
        )
        _run(
            [sys.executable, "-m", "compileall", "-q", str(Path(__file__).parents[1] / OURS)]
        )  # As pip does for the peer.
        for name in options.fleets:
            dags, tasks, shared = FLEETS[name]
            fleet, folder = make_fleet(dags, tasks, options.seed, shared=shared), Path(scratch, name)
            for writer, write in WRITERS.items():
                write(fleet, folder / writer)
            peer_seconds = parse_cycle(name, folder, fleet, options.large_repeats if dags >= 50 else options.repeats)
            if dags >= 50:
                command_rows += commands(name, folder, fleet, 3, peer_seconds)
    print("\n| command | CPU time | compared with | ratio |\n|---|---|---|---|", *command_rows, sep="\n")


if __name__ == "__main__":
    main()
