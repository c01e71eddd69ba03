"""`schema`, `init` and `export`."""

import json
import shutil
import subprocess
import sys

import click
import pytest
import yaml
from jsonschema import Draft7Validator

from airconditioner import DAGBuilder
from airconditioner.cli.writing import write_files
from airconditioner.source.scalars import plain_value
from tests.support import airflow_home
from tests.support.projects import GAME, ROOT, airconditioner, write, write_project

PROJECTS = [ROOT / "examples/yaml", ROOT / "tests/data/everything"]
SECTIONS = ("games", "tasks", "clusters", "dependencies")


def as_an_editor_reads(text):
    """YAML 1.2, with the tags dropped."""

    def value(node):
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style or node.tag.startswith("!") else plain_value(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [value(item) for item in node.value]
        mapping = {key.value: value(item) for key, item in node.value}
        return {**mapping.pop("<<", {}), **mapping}

    document = yaml.compose(text, yaml.CSafeLoader)
    return document and value(document)


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    assert airconditioner("init", folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def validators(starter):
    assert airconditioner("schema", starter / ".schemas").returncode == 0
    schemas = {name: json.loads((starter / f".schemas/{name}.schema.json").read_text()) for name in SECTIONS}
    for schema in schemas.values():
        Draft7Validator.check_schema(schema)
    return {name: Draft7Validator(schema) for name, schema in schemas.items()}


def test_the_starter_names_its_schemas(starter):
    for name in SECTIONS:
        assert (starter / (starter / f"{name}.yaml").read_text().splitlines()[0].partition("$schema=")[2]).is_file()


def test_init_overwrites_nothing(starter):
    before = (starter / "games.yaml").stat().st_mtime_ns
    assert airconditioner("init", starter).returncode == 1
    assert (starter / "games.yaml").stat().st_mtime_ns == before


def test_the_schemas_accept_the_projects(validators, starter):
    for path in (path for folder in [*PROJECTS, ROOT / "examples/custom", starter] for path in folder.glob("*.yaml")):
        validators[path.stem].validate(as_an_editor_reads(path.read_text()))


def test_the_schemas_accept_each_file_that_builds_in_the_features(validators):
    """The YAML of every scenario that does not set out to be wrong."""
    from behave.parser import parse_file

    seen = 0
    for feature in map(parse_file, map(str, (ROOT / "features").glob("*.feature"))):
        for scenario in feature.walk_scenarios():
            steps = list(scenario.all_steps)
            if any(
                words in step.name
                for step in steps
                for words in ("building fails", "stand-in", "exits with 1", "is a failure")
            ):
                continue
            for step in steps:
                text = step.text or step.name.partition("with the task: ")[2]
                section = next(
                    (name for name in SECTIONS if f"{name}.yaml" in step.name),
                    "tasks" if "the game jelly" in step.name else None,
                )
                if "also says" in step.name:
                    validators["games"].validate({"jelly": as_an_editor_reads(str(text))})
                elif section and text:
                    validators[section].validate(as_an_editor_reads(str(text)))
                    seen += 1
    assert seen > 100


@pytest.mark.parametrize(
    ("section", "text"),
    [
        ("tasks", "a: {env: {A: c}, params: {A: c}}"),
        ("tasks", "a: {type: dummy, bash_command: !remove }"),
        ("games", "jelly: {overrides: {a: !remove }, clusters: {core: !remove }}"),
    ],
)
def test_the_schemas_accept_the_partial_entries_of_an_environment(validators, section, text):
    assert validators[section].is_valid(as_an_editor_reads(text))


@pytest.mark.parametrize(
    ("section", "text"),
    [
        ("games", "jelly: {platfrom: ios}"),
        ("games", "jelly: {default_args: {retries: many}}"),
        ("games", "jelly: {clusters: {core: {group: maybe}}}"),
        ("tasks", "a: {type: bash, bash_comand: x}"),
        ("tasks", "a: {default: {ios: {type: dummy, bash_command: x}}}"),
        ("tasks", "a: {default: {type: dummy}}"),
        ("tasks", "a: {type: dummy, trigger_rule: sometimes}"),
        ("clusters", "core: [[a]]"),
        ("dependencies", "a: [{task: b, when: never}]"),
        ("dependencies", "a: [{any: [{tsak: b}]}]"),
    ],
)
def test_the_schemas_refuse_mistakes(validators, section, text):
    assert not validators[section].is_valid(as_an_editor_reads(text))


@pytest.mark.parametrize(
    ("dag_file", "modules"),
    [
        ("dags/studio.py", []),
        ("dags/store_reviews.py", ["ratings.py"]),
        ("tests/data/everything/dags.py", ["jobs_for_everything.py"]),
    ],
)
def test_exported_files_are_clean_and_stored_as_the_built_dags(dag_file, modules, dags_folder):
    built = {name: airflow_home.serialized(dag) for name, dag in airflow_home.load_file(ROOT / dag_file).items()}
    done = airconditioner("export", ROOT / dag_file, dags_folder / "out")
    assert done.returncode == 0, done.stderr
    assert [path.name for path in (dags_folder / "out").glob("*.py") if not path.name.endswith("_dag.py")] == modules

    assert {
        name: airflow_home.serialized(dag) for name, dag in airflow_home.load_file(dags_folder / "out").items()
    } == built
    ruff = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--select",
        "E4,E7,E9,F,W,B",
        dags_folder / "out",
    ]
    linted = subprocess.run(ruff, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_any_text_survives_export(dags_folder):
    texts = ['"""', "'\"\\", "a\nb\r\n\n", "{x} %s \x7f \u2028 \U0001f600", "'); import os; ('", " "]
    tasks = {f"t{n}": {"type": "bash", "bash_command": text, "env": {text: text}} for n, text in enumerate(texts)}
    source = write_project(dags_folder / "yaml", yaml.safe_dump(tasks))
    assert airconditioner("export", source, dags_folder / "out").returncode == 0
    for dag in (airflow_home.load_file(dags_folder / "out")["jelly"], DAGBuilder(yaml_path=source).build()["jelly"]):
        assert [(task.bash_command, task.env) for task in dag.tasks] == [(text, {text: text}) for text in texts]


def test_export_takes_included_files_and_only_the_games_that_the_dag_file_builds(dags_folder):
    source = write_project(dags_folder / "yaml", "a: {type: bash, bash_command: run.sh}", GAME + "other: {platform: a}")
    write(source, "run.sh", "{% include 'parts/word.txt' %}")
    write(source, "parts/word.txt", "echo included")
    dag_file = write(dags_folder, "dags.py", airflow_home.TWO_LINE_FILE.replace("target=", "['jelly'], target="))
    assert airconditioner("export", dag_file, dags_folder / "out").returncode == 0
    shutil.rmtree(source)
    dag_file.unlink()
    (dag,) = airflow_home.load_file(dags_folder).values()
    assert airflow_home.run(dag).outputs == {"a": "included"}


def test_a_failed_export_leaves_nothing(tmp_path):
    write_project(tmp_path / "yaml", "a: {type: local}")
    local = ', custom_task_types={"local": lambda task_id: types["dummy"](task_id=task_id)})'
    code = "from airconditioner import system_task_types as types\n" + airflow_home.TWO_LINE_FILE.replace(")", local, 1)
    done = airconditioner("export", write(tmp_path, "dags.py", code), tmp_path / "out")
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert "move it from the DAG file into a module" in done.stderr


def test_files_are_written_all_or_not_at_all(tmp_path):
    mine = write(tmp_path, "mine", "keep")
    for files in ({"new": b"", "mine": b""}, {"deep/er/new": b"", "mine/impossible": b""}):
        with pytest.raises(click.ClickException):
            write_files(tmp_path, files)
        assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "keep\n")
