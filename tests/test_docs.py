"""Runs the examples of the manual. The titled blocks of a page are the files of one project."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from airconditioner.source import limits
from tests.support import airflow_home
from tests.support.manual import PAGES, add_to_file, blocks_of
from tests.support.projects import ROOT, airconditioner


def follow_transcript(transcript, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert transcript.startswith("$ ")
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$\n].*\n|\n)*)", transcript, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        shown = (done.stdout + done.stderr).strip()
        pattern = ".*".join(re.escape(part.strip()) for part in expected.split("..."))
        assert re.fullmatch(pattern, shown, re.DOTALL), f"$ {command}\n{shown}"


def check_and_run(dag_file):
    checked = airconditioner("check", dag_file, "--strict")
    assert checked.returncode == 0, checked.stdout
    for dag in airflow_home.load_file(dag_file).values():
        if not any(task.task_id.endswith("earlier") for task in dag.tasks):  # That one waits for another run.
            assert airflow_home.run(dag).state == "success"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.one_airflow] if page.stem == "tutorial" else [])
        for page in PAGES
        if "```" in page.read_text()
    ],
)
def test_the_examples_work(page, dags_folder):
    (dags_folder / "dags.py").unlink()
    blocks = blocks_of(page)
    for language, title, text in blocks:
        if title:
            add_to_file(dags_folder / title, text)
        else:
            assert language == "console", "a block that nothing runs"
            follow_transcript(text, dags_folder)

    titles = {title for _, title, _ in blocks}
    if "games.yaml" in titles and "dags.py" not in titles:
        add_to_file(dags_folder / "dags.py", airflow_home.TWO_LINE_FILE.replace('"yaml"', '"."'))
    if (dags_folder / "dags.py").exists():
        check_and_run(dags_folder / "dags.py")
    else:
        assert blocks[-1][0] == "console", "a file that no command reads"


def test_the_stated_limits_are_the_real_ones():
    stated = (ROOT / "docs/deployment.md").read_text()
    figures = [limits.NESTING, limits.ALIASED_VALUES, limits.MATRIX_GAMES, limits.FORMATTED_CHARACTERS]
    assert all(f"| {figure:,}" in stated for figure in figures)
    assert f"| {limits.FILE_BYTES // 2**20} MiB" in stated
