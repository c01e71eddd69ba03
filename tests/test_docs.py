"""Runs the examples of the manual. The titled blocks of a page are the files of one project."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from airconditioner.source import limits
from tests.support import airflow_home
from tests.support.projects import ROOT, airconditioner

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in page.read_text()], ids=lambda page: page.name)
def test_the_examples_work(page, dags_folder):
    blocks = BLOCK.findall(page.read_text())
    assert all(title or language == "console" for language, title, _ in blocks), "a block that nothing runs"
    files = {}
    for _, title, text in blocks:
        files[title] = files.get(title, "") + text
    consoles = files.pop("", "")
    if files:
        for name, text in {"dags.py": airflow_home.TWO_LINE_FILE.replace('"yaml"', '"."'), **files}.items():
            (dags_folder / name).parent.mkdir(parents=True, exist_ok=True)
            (dags_folder / name).write_text(text)
        checked = airconditioner("check", dags_folder / "dags.py", "--strict")
        assert checked.returncode == 0, checked.stdout
        for dag in airflow_home.load_file(dags_folder / "dags.py").values():
            if not any(task.task_id.endswith("earlier") for task in dag.tasks):  # That one waits for another run.
                assert airflow_home.run(dag).state == "success"

    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$\n].*\n|\n)*)", consoles, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, cwd=dags_folder, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        pattern = ".*".join(re.escape(part.strip()) for part in expected.split("..."))
        assert re.fullmatch(pattern, (done.stdout + done.stderr).strip(), re.DOTALL), (
            command,
            done.stdout + done.stderr,
        )


def test_links_lead_somewhere():
    links = [
        (page, *link) for page in PAGES for link in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links
    for page, name, anchor in links:
        headings = re.findall(r"^#+ (.*)", (page.parent / (name or page.name)).read_text(), re.MULTILINE)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]


def test_the_stated_limits_are_the_real_ones():
    stated = (ROOT / "docs/deployment.md").read_text()
    figures = [limits.NESTING, limits.ALIASED_VALUES, limits.MATRIX_GAMES, limits.FORMATTED_CHARACTERS]
    assert all(f"| {figure:,}" in stated for figure in figures)
    assert f"| {limits.FILE_BYTES // 2**20} MiB" in stated
