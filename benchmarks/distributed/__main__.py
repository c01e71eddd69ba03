"""Runs one fleet on a distributed Airflow, and prints the tables of docs/performance.md. Needs redis-server."""

import argparse
import random
import signal
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.distributed import faults, figures
from benchmarks.distributed.stack import distributed_airflow
from benchmarks.fleets import OURS, PEER, WRITERS, make_fleet
from benchmarks.timing import compile_bytecode

EDITS, GAMES_UNDER_LOAD, GAMES_IN_AN_ACCIDENT, QUIET_CYCLES = 24, 60, 3, 20


@contextmanager
def deployed(tool, fleet, options):
    with TemporaryDirectory(prefix="airconditioner-") as scratch:
        home = (options.keep or Path(scratch)) / f"{options.part}-{tool}"
        WRITERS[tool](fleet, home / "dags", options.files)
        with distributed_airflow(home, with_dag_factory=tool == PEER) as stack:
            yield stack


def processor(stack, fleet, seed):
    """Yields each row's title, figure and unit."""
    games = random.Random(seed).sample(list(fleet.games), len(fleet.games))
    edited, edited_later = games[:EDITS], games[EDITS : 2 * EDITS]
    yield "the database's growth", figures.first_load(stack, fleet), "MB"
    stored = "SELECT sum(length(data::text)) / 1e6::float FROM serialized_dag"
    yield "the stored DAGs, as Airflow reads them", stack.value(stored), "MB"
    cpu, wait = figures.processor_seconds(stack, partial(figures.edit_seconds, stack, edited, 60, seed))
    yield "the processor's CPU for each cycle", cpu, "s"
    yield "from an edit to the database", wait, "s"
    stack.start("dag-processor", settings=figures.WITHOUT_PAUSES)
    figures.Parses(stack).wait(1)
    yield "the same, without the processor's pauses", figures.edit_seconds(stack, edited_later, 40, seed), "s"


def workers(stack, fleet, seed):
    alone, *busy = random.Random(seed).sample(list(fleet.games), 1 + GAMES_UNDER_LOAD)
    figures.first_load(stack, fleet)
    stack.kill("dag-processor")  # It would have a machine of its own, and take no CPU from the workers.
    yield "a task, from queued to done", figures.task_seconds(stack, alone, 8), "s"
    yield "tasks finished", figures.tasks_per_minute(stack, busy, 75), "a minute"


def compare(measure, fleet, options):
    results = {}
    for tool in (OURS, PEER):
        with deployed(tool, fleet, options) as stack:
            for row in measure(stack, fleet, options.seed):
                print(tool, *row, sep=": ", file=sys.stderr, flush=True)
                results.setdefault(tool, []).append(row)
    print(f"| Work | {OURS} | {PEER} | Ratio |\n| --- | --- | --- | --- |")
    for (title, ours, unit), (_, theirs, _) in zip(results[OURS], results[PEER], strict=True):
        ratio = ours / theirs if unit == "a minute" else theirs / ours
        print(f"| {title} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {ratio:.1f}x |")


def endure(fleet, options):
    print("| In mid-run | Runs that succeed | Runs that fail, and succeed once cleared |\n| --- | --- | --- |")
    games = list(fleet.games)
    with deployed(OURS, fleet, options) as stack:
        figures.first_load(stack, fleet, faults.QUICK_RECOVERY)
        for title, accident in faults.ACCIDENTS.items():
            running = [games.pop() for _ in range(GAMES_IN_AN_ACCIDENT)]
            print("| {} | {} | {} |".format(title, *faults.survive(stack, fleet, accident, running)), flush=True)
        stack.start("dag-processor", settings=figures.WITHOUT_PAUSES)
        figures.Parses(stack).wait(1)
        before = figures.versions(stack)
        figures.Parses(stack).wait(QUIET_CYCLES)
        assert figures.versions(stack) == before, "an unchanged project has a new version"
        longest, mean = stack.query("SELECT max(last_parse_duration), avg(last_parse_duration) FROM dag")[0]
        print(f"\nNo new version in {QUIET_CYCLES} cycles. A file takes {mean:.1f} s, and {longest:.1f} s at most.")


PARTS = {"processor": partial(compare, processor), "workers": partial(compare, workers), "accidents": endure}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.distributed", description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--dags", type=int, default=1000)
    parser.add_argument("--tasks", type=int, default=30, help="in each DAG")
    parser.add_argument("--files", type=int, default=10, help="DAG files, for each tool")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for Airflow's homes and logs")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the services are stopped then too.
    compile_bytecode()
    fleet = make_fleet(options.dags, options.tasks, options.seed, mix={"bash": 9, "dummy": 1})
    PARTS[options.part](fleet, options)


if __name__ == "__main__":
    main()
