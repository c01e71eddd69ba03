"""Installs the package as users do, outside the checkout. This needs the package index."""

import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from uv import find_uv_bin

from tests.support.projects import ROOT, write_project

UV = find_uv_bin()


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Environment:
    def __init__(self, folder):
        call(UV, "venv", "--python", sys.executable, folder)
        self.python, self.command = folder / "bin/python", folder / "bin/airconditioner"

    def install(self, requirement):
        """Returns all packages that it then has."""
        call(UV, "pip", "install", "--python", self.python, requirement, cwd=self.python.parent)
        return set(call(UV, "pip", "freeze", "--python", self.python).splitlines())


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a new repository, so that what is not yet committed counts."""
    folder = tmp_path_factory.mktemp("source") / "repository"
    left_out = shutil.ignore_patterns(".git", *(line.strip("/") for line in (ROOT / ".gitignore").read_text().split()))
    shutil.copytree(ROOT, folder, ignore=left_out)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "--message", "All"]):
        call(*git, *arguments)
    return folder


@pytest.fixture(scope="module")
def dist(repository):
    """The wheel is built from the source archive, just as when that is installed."""
    call(UV, "build", "--python", sys.executable, cwd=repository)
    return repository / "dist"


@pytest.fixture(scope="module")
def bare(dist, tmp_path_factory):
    """The wheel in an empty environment, with the latest Airflow and no extra."""
    environment = Environment(tmp_path_factory.mktemp("bare"))
    environment.install(*dist.glob("*.whl"))
    return environment


def take_first_steps(offline, command):
    offline.run(command, "init", "studio")
    assert offline.run(command, "check", "--strict", "studio") == "2 games checked: no problems\n"
    assert "puzzle_ios: 3 tasks" in offline.run(command, "plan", "studio")
    assert offline.run(command, "run", "studio", "puzzle_ios").endswith("puzzle_ios: success\n")


def test_the_wheel_has_the_whole_package_and_nothing_else(repository, dist):
    names = zipfile.ZipFile(*dist.glob("*.whl")).namelist()
    tracked = call("git", "ls-files", "airconditioner", cwd=repository).splitlines()
    assert {name for name in names if ".dist-info/" not in name} == {*tracked, "airconditioner/py.typed"}
    assert any(name.endswith("/LICENSE") for name in names)


def test_the_source_archive_has_all_that_the_tests_and_the_manual_need(repository, dist):
    with tarfile.open(*dist.glob("*.tar.gz")) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    missing = set(call("git", "ls-files", cwd=repository).splitlines()) - names
    assert {name for name in missing if not name.startswith(".github/")} == set()


def test_the_wheel_works_in_an_empty_environment(bare, offline):
    take_first_steps(offline, bare.command)


def test_a_git_url_works_in_an_existing_airflow_2_and_changes_none_of_its_packages(repository, offline):
    environment = Environment(offline.folder / "venv")
    before = environment.install("apache-airflow==2.11.2")
    assert before < environment.install(f"git+{repository.as_uri()}")
    take_first_steps(offline, environment.command)


def test_a_missing_extra_of_the_converter_is_named(bare, offline):
    examples = ROOT / "examples/catalogue"
    convert = (bare.command, "xml-to-avro", "book", examples / "book.avsc")
    for extra, package, arguments in [
        ("s3", "s3fs", ["s3://lake/books.xml", "out"]),
        ("spark", "pyspark", [examples / "catalogue.xml", "out", "--engine", "spark"]),
    ]:
        done = offline.attempt(*convert, *arguments)
        assert done.returncode == 1
        assert f"extra '{extra}', or: pip install {package}\n" in done.stdout + done.stderr


def test_a_missing_extra_of_a_task_is_named(bare, offline):
    tasks = """
        query: {type: mysql, sql: SELECT 1}
        remote: {type: oozie_ssh, host: 127.0.0.1, command: "true"}
        job: {type: oozie_spark, master: local, jar: job.py}
        tidy: {type: oozie_fs, operations: [{mkdir: "s3://lake/new"}]}
    """
    write_project(offline.folder, tasks)
    done = offline.attempt(bare.command, "run", ".", "jelly", "--assume-done", "query")
    for extra, package in [
        ("mysql", "apache-airflow-providers-mysql"),
        ("oozie", "apache-airflow-providers-ssh"),
        ("oozie", "apache-airflow-providers-apache-spark"),
        ("s3", "s3fs"),
    ]:
        assert f"extra '{extra}', or: pip install {package}" in done.stdout + done.stderr
