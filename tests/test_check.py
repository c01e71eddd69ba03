"""`check`: each mistake once, at its place; and nothing that it passes fails in Airflow."""

import json

import pytest

from airconditioner import AirconditionerException, DAGBuilder
from airconditioner.diagnostics import render
from airconditioner.runtime.compiler import round_trip
from tests.support.projects import GAME, ROOT, airconditioner, check, compiler_of, write, write_project

FILES = {
    "games": """\
default:
  default_args:
    owner: me
    start_date: 2026-01-01
  params: {table: sales}
  clusters: [core]
jelly:
  platform: ios
  schedule: 0 3 * * *
  timezone: Europe/Berlin
pearls:
  platform: android
  clusters:
    core: {exclude: report}
""",
    "tasks": """\
load:
  default:
    default:
      type: bash
      bash_command: echo {{ params.table }}
      retries: 2
      execution_timeout: 1h
    web:
      type: bash
      bash_command: echo unused
wait:
  type: sql_sensor
  conn_id: warehouse
  sql: ready.sql
  mode: poke
report:
  type: dummy
  trigger_rule: all_done
""",
    "clusters": "core:\n  - load\n  - wait\n  - report\nspare:\n  - load: {retries: 1}\n",
    "dependencies": "load:\n  - wait\nreport:\n  - load\n",
}
BOTH, JELLY, PEARLS = ("jelly", "pearls"), ("jelly",), ("pearls",)
# File, text, its replacement; then line, column, part of the message or hint, and the games affected.
ERRORS = [
    ("tasks", "      retries: 2", "\tretries: 2", 6, 1, "indented with a tab", BOTH),
    ("tasks", "echo {{ params.table }}", '"echo', 5, 21, "close the quote", BOTH),
    ("tasks", "      retries: 2", "       retries: 2", 6, 15, "check the indentation", BOTH),
    ("tasks", "  mode: poke", "  sql: x", 15, 3, "on lines 14 and 15", BOTH),
    ("games", "  timezone:", "  timzone:", 10, 3, "did you mean 'timezone'?", JELLY),
    ("games", "  platform: ios", "  platfrom: ios", 8, 3, "did you mean 'platform'?", JELLY),
    ("games", "  timezone: Europe/Berlin", "  retries: 1", 10, 3, "move it under default_args", JELLY),
    ("games", "    owner:", "    ownr:", 3, 5, "did you mean 'owner'?", BOTH),
    ("games", "[core]", "[croe]", 6, 14, "did you mean 'core'?", BOTH),
    ("games", "exclude: report", "exclude: reprot", 14, 21, "did you mean 'report'?", PEARLS),
    ("games", "exclude: report", "exlude: report", 14, 12, "did you mean 'exclude'?", PEARLS),
    ("games", "2026-01-01", "2026-13-01", 4, 17, "'2026-13-01'", BOTH),
    ("games", "0 3 * * *", "0 25 * * *", 9, 13, "'0 25 * * *'", JELLY),
    ("games", "0 3 * * *", "0 0 31 2 *", 9, 13, "that can occur", JELLY),
    ("games", "0 3 * * *", "daily", 9, 13, "did you mean '@daily'?", JELLY),
    ("games", "Europe/Berlin", "Europe/Berln", 10, 13, "did you mean 'Europe/Berlin'?", JELLY),
    ("games", "jelly:", "jelly splash:", 7, 1, "does not accept 'jelly splash'", ("jelly splash",)),
    ("tasks", "type: dummy", "type: dumy", 17, 9, "did you mean 'dummy'?", JELLY),
    ("tasks", "type: dummy", "tpye: dummy", 17, 3, "did you mean 'type'?", JELLY),
    (
        "tasks",
        "type: dummy",
        "type: airflow.providers.yandex.operators.yq.YQ",
        17,
        9,
        "pip install apache-airflow-providers-yandex",
        JELLY,
    ),
    ("tasks", "      retries: 2", "      retrys: 2", 6, 7, "did you mean 'retries'?", BOTH),
    ("tasks", "retries: 2", "retries: [2]", 6, 16, "must be a whole number", BOTH),
    ("tasks", "retries: 2", "task_id: x", 6, 7, "is set by Airconditioner", BOTH),
    ("tasks", "retries: 2", "pool_slots: 0", 6, 7, "cannot be less than 1", BOTH),
    ("tasks", "  conn_id: warehouse\n", "", 12, 9, "lacks 'conn_id'", BOTH),
    ("tasks", "1h", "1 hr 30", 7, 26, "'1 hr 30'", BOTH),
    ("tasks", "mode: poke", "mode: rescedule", 15, 9, "did you mean 'reschedule'?", BOTH),
    ("tasks", "all_done", "alldone", 18, 17, "did you mean 'all_done'?", JELLY),
    ("tasks", "params.table }}", "params.table }", 5, 26, "invalid Jinja", BOTH),
    ("tasks", "params.table }}", "params.table | uper }}", 5, 26, "'uper'", BOTH),
    ("tasks", "ready.sql", "redy.sql", 14, 8, "'redy.sql' is missing", BOTH),
    ("tasks", "bash_command: echo unused", "bash_comand: echo unused", 10, 7, "did you mean 'bash_command'?", ()),
    ("tasks", "      bash_command: echo unused\n", "", 9, 13, "lacks 'bash_command'", ()),
    ("tasks", "echo unused", "echo {% unused", 10, 26, "invalid Jinja", ()),
    ("tasks", "      retries: 2", "    retries: 2\n    other:\n      type: dummy", 6, 5, "indent an argument", BOTH),
    ("tasks", "retries: 2", "retries: -1", 6, 16, "from 0 to", BOTH),
    ("tasks", "retries: 2", "run_if: params.table", 6, 15, "put it between {{ and }}", BOTH),
    ("games", "  platform: ios", "  platform:\xa0ios\n  tags: a", 8, 12, "no-break space", ()),
    ("games", "  schedule:", "  schedule_interval:", 9, 3, "did you mean 'schedule'?", JELLY),
    ("games", "0 3 * * *", "[]", 9, 13, "a schedule is no list", JELLY),
    ("games", "0 3 * * *", "None", 9, 13, "write null", JELLY),
    ("games", "    owner: me", "    owner: me\n    catchup: true", 4, 5, "belongs to the game itself", BOTH),
    ("games", "timezone: Europe/Berlin", "max_active_runs: many", 10, 20, "must be a whole number", JELLY),
    ("games", "timezone: Europe/Berlin", "jinja_environment_kwargs: {trim: 1}", 10, 3, "'trim'", JELLY),
    ("games", "pearls:", ".spare: {clusters: core, schedule: often}\npearls:", 11, 36, "'often'", ()),
    ("clusters", "  - report\n", "  - report\n  - ghost\n", 5, 5, "'ghost' is not defined", BOTH),
    ("clusters", "load: {retries: 1}", "laod: {retries: 1}", 6, 5, "did you mean 'load'?", ()),
    ("clusters", "{retries: 1}", "{retrys: 1}", 6, 12, "did you mean 'retries'?", ()),
    ("clusters", "  - wait", "  - wait:\n    retries: 1", 4, 5, "indent a task's arguments", BOTH),
    ("dependencies", "  - wait", "  - wiat", 2, 5, "did you mean 'wait'?", BOTH),
    ("dependencies", "report:", "reprot:", 3, 1, "did you mean 'report'?", BOTH),
    ("dependencies", "  - wait", "  - (wait", 2, 5, "is not a task's name", BOTH),
    ("dependencies", "  - load\n", "  - load\nwait: load\n", 5, 7, "wait -> load -> wait", BOTH),
]
WARNINGS = [
    ("tasks", "retries: 2", "queue: '{{ params.table }}'", 6, 14, "write !format", BOTH),
    ("tasks", "mode: poke", "parameters: {zip: 01234}", 15, 21, "loses its spelling", BOTH),
    ("tasks", "params.table", "params.tabel", 5, 29, "did you mean 'table'?", BOTH),
    ("tasks", "params.table", "parms.table", 5, 29, "did you mean 'params'?", BOTH),
    ("tasks", "    web:", "    andriod:", 8, 5, "should it match 'android'", PEARLS),
    ("dependencies", "  - wait", "  - (wiat)", 2, 5, "did you mean 'wait'?", BOTH),
]


def project(folder, *edits):
    files = dict(FILES)
    for name, old, new in edits:
        assert old in files[name]
        files[name] = files[name].replace(old, new, 1)
    write(folder, "ready.sql", "SELECT 1\nFROM {{ params.table }}")
    return write_project(folder, **files)


def test_the_project_behind_these_tests_is_clean(tmp_path):
    assert check(project(tmp_path)) == []


@pytest.mark.parametrize("case", ERRORS + WARNINGS, ids=lambda case: case[2].strip() or case[5])
def test_a_mistake_is_shown_once_at_its_place(case, tmp_path):
    name, old, new, line, column, words, games = case
    problems = check(project(tmp_path, (name, old, new)))
    found = [
        (problem.place.source.short_name, *problem.place[1:3], problem.games, problem.severity) for problem in problems
    ]
    assert found == [(f"{name}.yaml", line, column, games, "error" if case in ERRORS else "warning")], render(problems)
    assert words in f"{problems[0].message} {problems[0].hint}"


def test_many_mistakes_come_in_one_pass(tmp_path):
    wanted = [
        "'2026-13-01'",
        "'0 25 * * *'",
        "did you mean 'dummy'?",
        "did you mean 'reschedule'?",
        "did you mean 'retries'?",
        "did you mean 'wait'?",
        "'1 hr 30'",
        "invalid Jinja",
    ]
    cases = [next(case for case in ERRORS if case[5] == words) for words in wanted]
    problems = check(project(tmp_path, *(case[:3] for case in cases)))
    assert sorted(str(problem.place) for problem in problems) == sorted(
        f"{case[0]}.yaml:{case[3]}" for case in cases
    ), render(problems)


def test_a_bad_argument_or_type_does_not_hide_other_mistakes(tmp_path):
    tasks = "a: {type: bash, bash_command: '{{ x', retries: x}\nb: {type: time_delt, delta: 1h}"
    games = GAME.replace("owner: me", "owner: me, retrys: 1, poke_interval: 5m")
    problems = check(write_project(tmp_path, tasks, games))
    assert [problem.hint[:22] for problem in problems] == [
        *["did you mean 'retries'", "mend it, or put text t", "write a whole number", "did you mean 'time_del"]
    ]


def test_a_mistake_in_a_template_file_is_shown_in_that_file(tmp_path):
    write(project(tmp_path), "ready.sql", "SELECT 1\nFROM {{ params.tabel }}\n{% include 'gone.sql' %}")
    assert [(problem.place.line, problem.severity) for problem in check(tmp_path)] == [(2, "warning"), (3, "error")]


def test_a_template_that_expects_a_missing_param_gets_no_warning(tmp_path):
    guarded = "{{ params.a | default(1) }} {{ params.get('b') }} {% if 'c' in params %}{{ params.c }}{% endif %}"
    assert check(project(tmp_path, ("tasks", "{{ params.table }}", guarded))) == []


def test_a_misnamed_file_is_not_ignored(tmp_path):
    (project(tmp_path) / "dependencies.yaml").rename(tmp_path / "dependancies.yaml")
    assert [(problem.hint, problem.games) for problem in check(tmp_path)] == [("rename it to dependencies.yaml", BOTH)]


def test_games_that_wait_for_each_other_are_a_cycle(tmp_path):
    games = GAME.replace("jelly", "default") + "one: {clusters: a}\ntwo: {clusters: b}"
    waits = "a: {game: two, task: b}\nb: {game: one, task: a}"
    folder = write_project(tmp_path, "a: {type: dummy}\nb: {type: dummy}", games, "{a: a, b: b, all: }", waits)
    assert [problem.message for problem in check(folder)] == ["the dependencies form a cycle: two/b -> one/a -> two/b"]


@pytest.mark.parametrize(
    "task",
    [
        "a: {type: dummy, password: hunter2}",
        "a: {type: bash, bash_command: x, env: {API_KEY: [hunter2]}}",
        "a:\n  type: bash\n  env:\n    token: 'hunter2\n",
        "a:\n  type: dummy\n  params:\n    secrets:\n      - !timedelta hunter2\n",
        "a:\n  type: dummy\n  params:\n    private_key: |\n      first\n     hunter2: [\n",
        "a:\n  type: dummy\n  params:\n    db_password: !hunter2\n",
        "a:\n  type: dummy\n  params:\n    db_password: *hunter2\n",
        "a:\n  type: dummy\n  params:\n    token: !param {default: hunter2, type: integer}\n",
        "a:\n  type: bash\n  bash_command: x\n  env:\n    SECRET: hunter2{{\n",
    ],
)
def test_secrets_are_masked_in_messages(task, tmp_path):
    text = render(check(write_project(tmp_path, task)))
    assert "error" in text
    assert "hunter2" not in text


VALUES = [
    "0",
    "-1",
    "1.5",
    "true",
    "text",
    "2h",
    "null",
    "[]",
    "[a]",
    "{a: b}",
    "{cpus: 1}",
    "''",
    "2026-03-04",
    "99999999999999999999",
    "x.md",
]


def test_whatever_builds_is_accepted_by_airflow(tmp_path):
    """Each argument of the DAG and of BaseOperator, with values of every kind. A refusal would fail the file."""
    lowering = compiler_of(write_project(tmp_path)).lowering
    lines = [f"{name}: {value}" for name in sorted(lowering.dag_arguments.names) for value in VALUES]
    lines += [
        f"clusters: {{all: {{{name}: {value}}}}}" for name in sorted(lowering.binder.base.names) for value in VALUES
    ]
    games = "default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}\n"
    write_project(tmp_path, games=games + "".join(f"g{number}: {{{line}}}\n" for number, line in enumerate(lines)))
    dags = DAGBuilder(yaml_path=tmp_path).build(target={})
    healthy = [dag for dag in dags.values() if "airconditioner-broken" not in dag.tags]
    assert len(lines) / 10 < len(healthy) < len(lines) / 2
    refused = {}
    for dag in healthy:
        try:
            dag.validate()
            round_trip(dag)
        except Exception as error:
            refused[lines[int(dag.dag_id[1:])]] = str(error)[:100]
    assert refused == {}


def test_build_raises_for_what_check_calls_an_error_short_of_templates(tmp_path):
    for name, old, new, _, _, words, games in ERRORS:
        if games and "Jinja" not in words and "missing" not in words and "uper" not in words:
            with pytest.raises(AirconditionerException) as raised:
                DAGBuilder(yaml_path=project(tmp_path, (name, old, new))).build()
            assert render(raised.value.problems) == render(check(tmp_path))


def test_json_github_and_strict(tmp_path):
    project(tmp_path / "a,b", ("tasks", "params.table", "params.tabel"))
    as_json = airconditioner("check", "a,b", "--format", "json", cwd=tmp_path)
    assert (as_json.returncode, as_json.stderr) == (0, "")
    message = "the template uses params.tabel, which the game does not define"
    assert json.loads(as_json.stdout) == {
        "problems": [
            {
                "severity": "warning",
                "file": "a,b/tasks.yaml",
                "line": 5,
                "column": 29,
                "message": message,
                "hint": "did you mean 'table'?",
                "games": list(BOTH),
            }
        ]
    }
    for_github = airconditioner("check", "a,b", "--format", "github", "--strict", cwd=tmp_path)
    assert for_github.returncode == 1
    assert for_github.stdout == (
        "::warning file=a%2Cb/tasks.yaml,line=5,col=29,endColumn=40::"
        f"{message}%0Adid you mean 'table'?%0Aaffects: jelly, pearls\n"
    )


def test_a_dag_file_that_crashes_is_a_problem_at_its_line(tmp_path):
    done = airconditioner("check", write(tmp_path, "dags.py", "x = 1\nimport no_such_module"))
    assert done.returncode == 1
    assert "dags.py:2:1: error: the DAG file fails: No module named 'no_such_module'" in done.stdout


def test_the_pre_commit_hook_checks_the_folder_it_is_given():
    import yaml

    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = hook["entry"].split()
    assert (program, hook["pass_filenames"]) == ("airconditioner", False)
    assert airconditioner(*arguments, "examples/yaml", cwd=ROOT).stdout == "5 games checked: no problems\n"
