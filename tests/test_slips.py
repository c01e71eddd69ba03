"""What newcomers write: `check` says what will really happen, and what to write instead."""

import pytest

from airconditioner import DAGBuilder
from tests.support.projects import GAME, check, invoke, write, write_project

GATE = """
gate: {type: branch, cases: [{if: "{{ ds }}", then: publish}], else: poor}
publish: {type: dummy}
reject: {type: dummy}
"""


def told(folder):
    return [f"{problem.message}; {problem.hint}" for problem in check(folder)]


@pytest.mark.parametrize(
    ("dependencies", "warned"),
    [
        ("publish: gate\nreject: gate", {"publish": "publish", "reject": "LABEL"}),
        ("publish: gate\nreject: [{task: gate, branch: poor}]", {"publish": "publish"}),
        ("publish: [{task: gate, branch: publish}]\nreject: gate", {}),
        ("publish: [{task: gate, when: succeeded}]", {}),
    ],
)
def test_a_plain_dependency_does_not_follow_a_branch(tmp_path, dependencies, warned):
    assert told(write_project(tmp_path, GATE, dependencies=dependencies)) == [
        f"task '{task}' runs whatever 'gate' chooses; write {{task: gate, branch: {label}}};"
        " or 'when: succeeded' if that is meant"
        for task, label in warned.items()
    ]


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ('tags: [a, "{platform}"]', 1),
        ("description: for {{ params.game }}", 1),
        ('tags: [!format "{platform}"]', 0),
        ("description: a {set} of ${game}", 0),
    ],
)
def test_captions_are_filled_in_only_by_format(tmp_path, line, count):
    found = told(write_project(tmp_path, games=f"{GAME}  {line}"))
    assert ["is not filled in" in text and "!format" in text for text in found] == [True] * count


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ("bash_command: bin/dump.sh now", 1),
        ("bash_command: ./bin/dump.sh now, cwd: .", 1),
        ("bash_command: bash bin/dump.sh now", 1),
        ("bash_command: bin/dump.sh", 0),
        ("bash_command: bin/dump.sh now, cwd: /srv", 0),
        ("bash_command: echo bin/dump.sh now", 0),
    ],
)
def test_a_command_does_not_find_a_script_of_the_project(tmp_path, settings, count):
    write(tmp_path, "bin/dump.sh", "true")
    found = told(write_project(tmp_path, f"a: {{type: bash, {settings}}}"))
    assert ["will not find" in text for text in found] == [True] * count


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ("python_callable: textwrap.indent, op_kwargs: {text: a, prefx: b}", 1),
        ("python_callable: textwrap.indent, expand: {op_kwargs: [{prefix: a}, {prefx: b}]}", 1),
        ("python_callable: textwrap.fill, op_kwargs: {text: a, prefx: b}", 0),
    ],
)
def test_a_keyword_that_the_function_lacks(tmp_path, settings, count):
    warning = "function 'indent' has no argument 'prefx', so Airflow drops it; did you mean 'prefix'?"
    assert told(write_project(tmp_path, f"a: {{type: python, {settings}}}")) == [warning] * count


@pytest.mark.parametrize(
    ("arguments", "count"),
    [("'bets'", 1), ("task_ids=['best', 'bets']", 1), ("'bets', dag_id='other'", 0), ("'spare'", 0)],
)
def test_a_pull_from_a_task_that_is_nowhere(tmp_path, arguments, count):
    tasks = f'a: {{type: bash, bash_command: "echo {{{{ ti.xcom_pull({arguments}) }}}}"}}\n'
    folder = write_project(tmp_path, tasks + "best: {type: dummy}\nspare: {type: dummy}", clusters="all: [a, best]")
    warning = "there is no task 'bets', so xcom_pull finds nothing; did you mean 'best'?"
    assert [text for text in told(folder) if "xcom_pull" in text] == [warning] * count


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ("expand: {lr: [1, 2]}", "write 'expand: {op_kwargs: [{lr: ...}, ...]}'"),
        ("expand: {op_kwarg: [{}]}", "did you mean 'op_kwargs'?"),
        ("expand: {op_kwargs: {lr: [1, 2]}}", "list one mapping for each instance"),
        ("expand: {op_args: '{{ ds }}'}", "Airflow maps before it renders"),
        ("op_kwargs: {a: 1}, expand: {op_kwargs: [{b: 2}]}", "move the fixed keys into each mapped item"),
    ],
)
def test_a_sweep_over_the_arguments_of_a_function(tmp_path, settings, hint):
    [text] = told(write_project(tmp_path, f"a: {{type: python, python_callable: textwrap.fill, {settings}}}"))
    assert hint in text


def test_an_entry_for_one_game_of_a_matrix(tmp_path):
    games = "a_{platform}: {matrix: {platform: [ios, web]}}\na_ios: {params: {days: 30}}"
    assert any("take its value out of the matrix" in text for text in told(write_project(tmp_path, games=games)))


def test_an_output_inside_a_list_is_shown_as_it_is_written(tmp_path):
    tasks = "a: {type: dummy}\nb: {type: python, python_callable: os.getcwd, op_args: [!output a.w, {x: 1}]}"
    assert 'op_args: [!output a.w, {"x": 1}]' in invoke("explain", write_project(tmp_path, tasks), "jelly", "b").output


@pytest.mark.parametrize("file", ["games/less.yaml", "environments/prod/games.yaml"])
def test_one_game_of_a_matrix_can_be_removed(tmp_path, file):
    write_project(tmp_path, games=GAME.replace("jelly", "jelly_{n}") + "  matrix: {n: [1, 2, 3]}")
    (tmp_path / "environments/prod").mkdir(parents=True)
    write(tmp_path, file, "jelly_2: !remove\njelly_4: !remove")

    (problem,) = check(tmp_path, environment="prod")

    assert (problem.place.line, problem.message) == (2, "!remove has nothing to remove here")
    assert list(DAGBuilder(yaml_path=tmp_path, environment="prod").build(target={})) == ["jelly_1", "jelly_3"]
