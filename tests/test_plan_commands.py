"""`plan`, `explain`, `graph` and `diff`."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from tests.support.projects import GAME, ROOT, airconditioner, invoke, write, write_project

STUDIO, EVERYTHING = ROOT / "examples/yaml", ROOT / "tests/data/everything"


@pytest.mark.parametrize(
    "arguments",
    [["plan"], ["explain", "jelly_ios", "load"], ["graph", "jelly_ios"], ["diff", EVERYTHING]],
    ids=lambda arguments: arguments[0],
)
def test_neither_airflow_nor_the_projects_modules_are_imported(arguments):
    done = airconditioner(arguments[0], EVERYTHING, *arguments[1:], env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "airconditioner.plan" in imported
    assert not {"airflow", "jobs_for_everything"} & imported


def test_the_json_of_a_plan(tmp_path):
    tasks = "a: {type: bash, bash_command: x, queue: 007, retries: 2}\nb: {type: dummy, start_date: 2026-02-01}"
    result = invoke("plan", write_project(tmp_path, tasks, dependencies="b: a"), "--format", "json")
    assert json.loads(result.stdout) == {
        "dags": {
            "jelly": {
                "args": {
                    "schedule": "@daily",
                    "start_date": "2026-01-01T00:00:00+00:00",
                    "default_args": {"owner": "me"},
                },
                "params": {"game": "jelly", "platform": "ios", "profile": "default"},
                "tasks": {
                    "a": {"type": "bash", "args": {"bash_command": "x", "queue": "007", "retries": 2}, "upstream": []},
                    "b": {"type": "dummy", "args": {"start_date": "2026-02-01T00:00:00+00:00"}, "upstream": ["a"]},
                },
            }
        }
    }


def test_plan_shows_the_healthy_games_and_fails_for_the_others(tmp_path):
    result = airconditioner("plan", write_project(tmp_path, games=GAME + "broken: {}"), "--format", "json")
    assert (result.returncode, list(json.loads(result.stdout)["dags"])) == (1, ["jelly"])
    assert "game 'broken' has no 'platform'" in result.stderr


def test_plan_cannot_know_the_types_of_a_dag_file_and_says_so():
    result = invoke("plan", ROOT / "examples/custom")
    assert result.exit_code == 0
    assert "warning: unknown task type 'rating_alert', unless the DAG file defines it" in result.output


@pytest.mark.parametrize(
    "arguments", [["plan", "jely_ios"], ["graph", "jely_ios"], ["explain", "jelly_ios", "publish_reprot"]]
)
def test_an_unknown_name_gets_a_suggestion(arguments):
    result = invoke(arguments[0], STUDIO, *arguments[1:])
    assert result.exit_code == 1
    assert "did you mean" in result.output


def test_no_command_shows_a_secret(tmp_path):
    def project(name, secret):
        tasks = f'a: {{type: bash, bash_command: !format "login {{password}}", env: {{API_TOKEN: {secret}}}}}'
        return write_project(
            tmp_path / name,
            tasks,
            f"default: {{params: {{password: {secret}-weak}}}}\n{GAME}  params: {{password: {secret}}}",
        )

    old, new = project("old", "hunter2"), project("new", "hunter3")
    for arguments in (
        ["plan", new],
        ["plan", new, "--format", "json"],
        ["explain", new, "jelly"],
        ["explain", new, "jelly", "a"],
        ["diff", old, new],
    ):
        output = invoke(*arguments).output
        assert "***" in output
        assert "hunter" not in output


def test_explain_covers_dates_edges_and_absent_tasks():
    task = invoke("explain", STUDIO, "jelly_ios", "calc_bookings").output
    assert "start_date: 2025-03-01  [games.yaml:29, jelly_ios > clusters > bookings]\n      narrows 2025-01-01" in task
    assert (
        "wait_for_events  [time_delta chain" in invoke("explain", STUDIO, "jelly_ios", "wait_for_store_reports").output
    )
    assert "not calc_retention, which is optional" in invoke("explain", STUDIO, "pearls_ios", "publish_report").output
    assert "wait_for_store_reports: its type is 'none'" in invoke("explain", STUDIO, "bubbles_web").output


def test_explain_follows_templates_overrides_and_conditions():
    assert (
        "retries: 5  [games.yaml:28, jelly_{platform} > overrides > load]"
        in invoke("explain", EVERYTHING, "jelly_ios", "load").output
    )
    assert "load  [when failed, handled" in invoke("explain", EVERYTHING, "jelly_ios", "alert").output
    assert "timezone: Europe/Berlin  [games.yaml:12, .puzzle]" in invoke("explain", EVERYTHING, "jelly_ios").output


def test_graph_shows_conditions_mapping_assets_and_other_games():
    picture = invoke("graph", EVERYTHING, "jelly_ios").stdout + invoke("graph", EVERYTHING, "class").stdout
    wanted = [
        "when failed, handled",
        "branch small",
        "bash, mapped",
        "dummy, run_if",
        "bash, teardown",
        "subgraph",
        "s3://lake/jelly_ios<br/>asset",
        "payments_ios/settle-24h<br/>another game",
    ]
    assert [words for words in wanted if words not in picture] == []


def test_graphviz_draws_every_task_and_keeps_labels_as_text(tmp_path):
    label = 'a "b" <i>&amp; \\N'
    tasks = f"end: {{type: branch, cases: {{if: 'true', then: '{label}'}}}}\nnode: {{type: dummy}}"
    folder = write_project(
        tmp_path,
        tasks,
        GAME.replace("[all]", "{all: {group: true}}"),
        dependencies=f"node: {{task: end, branch: '{label}'}}",
    )
    picture = ElementTree.fromstring(invoke("graph", folder, "jelly", "--format", "svg").stdout)
    assert {text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")} == {
        "all",
        "end",
        "branch",
        "node",
        "dummy",
        f"branch {label}",
    }
    assert 'n0 -->|"branch a #34;b#34; #60;i#62;#38;amp#59; #92;N"| n1' in invoke("graph", folder, "jelly").stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("sql/load.sql", "SELECT", "select", "~ load: the content of sql/load.sql"),
        ("games.yaml", "minimum: 1", "minimum: 2", "~ params.limit.!param.minimum: 1 -> 2"),
        ("games.yaml", "full: false", "full: 0", "~ params.full: false -> 0"),
        ("games.yaml", "Europe/Berlin", "Europe/Paris", "~ timezone: Europe/Berlin -> Europe/Paris"),
        ("games.yaml", "group: true", "group: false", "- bookings: group: bookings"),
        ("games.yaml", "[ios, android]", "[ios, web]", "jelly_android\n  - the DAG is removed"),
        ("clusters.yaml", "  - each_call\n", "", "- each_call: the task is removed"),
        ("tasks.yaml", "{{ params.full }}", "{{ 1 }}", "~ maybe: run_if: {{ params.full }} -> {{ 1 }}"),
        ("dependencies.yaml", ", handled: true", "", "- alert: needs load (when failed, handled)"),
        ("dependencies.yaml", "timeout: 6h", "timeout: 7h", "+ give_up: needs payments_ios/settle-24h (timeout 7h)"),
    ],
)
def test_diff_sees_each_kind_of_change(name, old, new, expected, tmp_path):
    edited = shutil.copytree(EVERYTHING, tmp_path / "new")
    write(edited, name, (edited / name).read_text().replace(old, new))
    assert expected in invoke("diff", EVERYTHING, edited).output


def test_diff_ignores_what_changes_no_dag(tmp_path):
    edited = shutil.copytree(STUDIO, tmp_path / "new")
    write(edited, "tasks.yaml", "# a comment\nunused: {type: dummy}\n" + (edited / "tasks.yaml").read_text())
    assert invoke("diff", STUDIO, edited).output == "no changes in 5 DAGs\n"


def test_diff_tells_of_pools(tmp_path):
    old, new = write_project(tmp_path / "old"), write_project(tmp_path / "new")
    write(old, "pools.yaml", "db: {slots: 4}\ngone: {slots: 1}\nsame: {slots: 2}")
    write(new, "pools.yaml", "db: {slots: 8}\nsame: {slots: '2', include_deferred: yes}\napi: {slots: 3}")
    assert invoke("diff", old, new).output.splitlines() == [
        "pools",
        "  ~ pool db: slots: 4 -> 8",
        "  - pool gone is removed",
        "  + a new pool api, with slots: 3",
        "",
        "no changes in 1 DAG",
    ]
    write(new, "pools.yaml", "db: {slots: many}")
    refused = invoke("diff", old, new)
    assert (refused.exit_code, "must be a whole number" in refused.output, "removed" in refused.output) == (
        1,
        True,
        False,
    )


@pytest.mark.parametrize("script", ["load.sh", "größe.sh"])
def test_diff_sees_the_script_of_an_oozie_action(tmp_path, script):
    workflow = f"""
        <workflow-app name="wf"><start to="a"/><end name="end"/><kill name="stop"><message>no</message></kill>
        <action name="a"><shell><exec>{script}</exec><file>{script}</file></shell>
        <ok to="end"/><error to="stop"/></action>
        </workflow-app>"""
    for version in ("old", "new"):
        write(tmp_path / version, "app/workflow.xml", workflow)
        write(tmp_path / version, f"app/{script}", f"echo {version}")
    assert f"~ a: the content of app/{script}" in invoke("diff", tmp_path / "old", tmp_path / "new").output


def test_diff_against_a_git_revision(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True).stdout

    git("init")
    git("commit", "--allow-empty", "-m", "empty")
    folder = write_project(tmp_path / "dags/yaml")
    git("add", ".")
    git("commit", "-m", "project")
    write(folder, "tasks.yaml", "a: {type: dummy, retries: 1}")
    status = git("status", "--porcelain")

    changes = json.loads(invoke("diff", folder, "--base", "HEAD", "--format", "json").stdout)
    assert changes == {"changes": [{"sign": "+", "task": "a", "text": "retries: 1", "games": ["jelly"]}]}
    assert "a new DAG with 1 task" in invoke("diff", folder, "--base", "HEAD~").output
    assert invoke("diff", folder, "--base", "--output=x").exit_code == 2
    assert git("status", "--porcelain") == status
