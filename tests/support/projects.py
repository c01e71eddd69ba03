"""Writes projects, and calls the command line as a user does."""

import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
GAME = "jelly:\n  platform: ios\n  default_args: {owner: me, start_date: 2026-01-01}\n  clusters: [all]\n"


def write(folder, name, text):
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).strip("\n") + "\n", encoding="utf-8")
    return path


def cluster_of_all(tasks):
    lines = textwrap.dedent(tasks).splitlines()
    names = [line.partition(":")[0] for line in lines if line[:1].isalnum()]
    return f"all: [{', '.join(dict.fromkeys(names))}]"


def write_project(folder, tasks="a: {type: dummy}", games=GAME, clusters=None, dependencies=""):
    """Unless told otherwise: the game `jelly`, which has all the tasks."""
    files = {
        "games": games,
        "tasks": tasks,
        "clusters": clusters or cluster_of_all(tasks),
        "dependencies": dependencies,
    }
    for name, text in files.items():
        write(folder, f"{name}.yaml", text)
    return Path(folder)


def airconditioner(*arguments, **options):
    command = [sys.executable, "-m", "airconditioner", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def compiler_of(folder, **options):
    from airconditioner.builder import DAGBuilder, recording

    with recording() as usages:
        DAGBuilder(yaml_path=folder, **options)
    return usages[0].blueprint.compiler()


def check(folder, **options):
    """The problems that `airconditioner check` finds, without the cost of a new process."""
    from airconditioner.diagnostics import Report
    from airconditioner.runtime.checking import check_project

    report = Report()
    check_project(compiler_of(folder, **options), report)
    return report.problems


def invoke(*arguments):
    """A command that needs no Airflow, in this process."""
    import gc

    from click.testing import CliRunner

    from airconditioner.cli import main

    try:
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    finally:
        gc.enable()
