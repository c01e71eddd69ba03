"""Single rules of the language, each on the smallest project that tells it from its nearest wrong reading."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from airconditioner.cli.views import Viewer
from airconditioner.diagnostics import Problems
from airconditioner.lower.wiring import Wiring
from airconditioner.model.project import Project
from airconditioner.resolve.pools import warn_of_pools
from airconditioner.resolve.resolver import Resolver
from airconditioner.source import limits
from airconditioner.source.documents import read_conf, read_folder
from tests.support.projects import write, write_project

DEFAULT = "default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}, clusters: all}\n"
ABC = "a: {type: dummy}\nb: {type: dummy}\nc: {type: dummy}\n"
LATE = "late: {type: dummy, start_date: 2026-06-01}\n"
ROUTE = "route: {type: branch, cases: [{if: '{{ 1 }}', then: left}], else: right}\n"


class Studio:
    """Unless told otherwise: the game `jelly`, which has all the tasks. `files` go by their path."""

    def __init__(self, folder, tasks=ABC, games="jelly:", clusters=None, dependencies="", files=(), environment=None):
        write_project(folder, tasks, DEFAULT + games, clusters, dependencies)
        for name, text in dict(files).items():
            write(folder, name, text)
        self.resolver = Resolver(Project(read_folder(folder, environment)), UTC)

    def plan(self, game="jelly"):
        problems = Problems()
        plan = self.resolver.plan(game, problems)
        assert not problems.errors
        return plan

    def view(self, game="jelly"):
        return Viewer().dag(self.plan(game))

    def task(self, name, game="jelly"):
        return self.view(game)["tasks"][name]

    def problems(self, game="jelly"):
        self.resolver.plan(game, problems := Problems())
        return [problem.message for problem in problems]

    def wiring(self, problems=None):
        plan = self.plan()
        wiring = Wiring(plan, Problems() if problems is None else problems)
        for task in plan.tasks.values():
            wiring.connect(task, {})
        return wiring


@pytest.fixture
def studio(tmp_path):
    return lambda *arguments, **options: Studio(tmp_path, *arguments, **options)


@pytest.mark.parametrize(
    ("games", "expected"),
    [
        ("jelly: {extends: [.b, .a]}\n.a: {params: {x: a}}\n.b: {params: {x: b}}", "a"),
        ("jelly: {extends: .a, params: {x: own}}\n.a: {params: {x: a}}", "own"),
        ("jelly: {params: {x: stated}, matrix: {x: [matrix]}}", "matrix"),
        ("jelly: {params: {y: 1, x: !format '${y} {y} {{ y }}'}}", "${y} 1 {{ y }}"),
        ("jelly: {params: {x: [!format '{game}']}}", ["jelly"]),
        (
            ".a: {params: {x: !param {minimum: 1}}}\njelly: {extends: .a, params: {x: !param {default: 0}}}",
            {"!param": {"default": 0}},
        ),
    ],
)
def test_the_value_of_a_param(studio, games, expected):
    assert studio(games=games).view()["params"]["x"] == expected


def test_a_matrix_beats_an_inherited_platform(studio):
    assert studio(games="j_{platform}: {matrix: {platform: [web]}}").view("j_web")["params"]["platform"] == "web"


def test_text_made_from_a_secret_is_a_secret(studio):
    params = studio(games="jelly: {params: {password: hunter2, url: !format 'db://{password}'}}").view()["params"]
    assert "hunter2" not in repr(params)


def test_the_limit_of_games_counts_all_matrices(studio, monkeypatch):
    monkeypatch.setattr(limits, "MATRIX_GAMES", 3)
    (message,) = studio(games="a{n}: {matrix: {n: [1, 2]}}\nb{n}: {matrix: {n: [1, 2]}}").problems("b{n}")
    assert "past the limit of 3" in message


def test_the_layers_of_a_task(studio):
    games = """
jelly:
  clusters: {all: {queue: !format 'q_{game}', params: {x: cluster, kept: cluster}}}
  overrides: {a: {retries: 3}}
"""
    tasks = "a: {type: dummy, retries: 2, params: {x: task, deep: {task: 1}}}"
    assert studio(tasks, games, "all: [a: {params: {deep: {member: 1}}}]").task("a")["args"] == {
        "queue": "q_jelly",
        "retries": 3,
        "params": {"x": "task", "kept": "cluster", "deep": {"member": 1, "task": 1}},
    }


def test_empty_overrides_take_nothing_away(studio):
    games = ".a: {overrides: {a: {retries: 3}}}\njelly: {extends: .a, overrides: }"
    assert studio(games=games).task("a")["args"] == {"retries": 3}


def test_a_merged_value_remembers_what_it_overrode(studio):
    plan = studio(games="jelly: {default_args: {owner: you}}").plan()
    assert [entry.value.text for entry in plan.defaults["owner"].history()] == ["you", "me"]


def test_games_that_share_a_task_keep_their_own_zone_and_cluster_line(studio):
    games = "jelly:\ntokyo: {timezone: Asia/Tokyo}\nother: {clusters: [more]}"
    made = studio(LATE, games, "all: [late: {retries: 1}]\nmore: [late: {retries: 2}]")
    assert [made.task("late", game)["args"] for game in ("jelly", "tokyo", "other")] == [
        {"retries": 1, "start_date": "2026-06-01T00:00:00+00:00"},
        {"retries": 1, "start_date": "2026-06-01T00:00:00+09:00"},
        {"retries": 2, "start_date": "2026-06-01T00:00:00+00:00"},
    ]


def test_a_stated_zone_beats_that_of_the_start():
    start = datetime(2026, 1, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    game = {"platform": "ios", "default_args": {"start_date": start}}
    resolver = Resolver(Project(read_conf({"games": {"a": game, "b": {**game, "timezone": "Asia/Tokyo"}}})), UTC)
    assert [str(resolver.plan(name, Problems()).zone) for name in "ab"] == ["Europe/Berlin", "Asia/Tokyo"]


@pytest.mark.parametrize("months", [(2, 3), (3, 2)])
def test_a_games_two_start_dates_narrow(studio, months):
    games = "jelly: {{start_date: 2026-0{}-01, default_args: {{start_date: 2026-0{}-01}}}}".format(*months)
    assert studio(games=games).plan().window.start.moment.month == 3


@pytest.mark.parametrize("needs", ["(late)", "{any: [late, b]}", "{cluster: all}"])
def test_only_a_required_task_passes_its_dates_on(studio, needs):
    task = studio(ABC + LATE, dependencies=f"a: [{needs}]").task("a")
    assert ("late" in task["upstream"], "a" in task["upstream"], task["args"]) == (True, False, {})


def test_an_output_makes_an_optional_task_required(studio):
    task = studio(LATE + "a: {type: bash, bash_command: !output late}", dependencies="a: (late)").task("a")
    assert task["args"]["start_date"].startswith("2026-06-01")


def test_an_output_names_the_longest_task_that_fits(studio):
    tasks = "x: {type: dummy}\nx.y: {type: dummy}\na: {type: bash, bash_command: !output x.y.key}"
    assert list(studio(tasks).plan().tasks["a"].links.outputs.values()) == [("x.y", "key")]


def test_an_output_in_the_options_of_a_cluster_is_a_dependency(studio):
    games = "jelly: {clusters: {more: {bash_command: !output a}}}"
    assert studio(games=games, clusters="all: a\nmore: b").task("b")["upstream"] == ["a"]


def test_an_output_that_only_an_environment_has_is_a_dependency(studio):
    files = {"environments/prod/tasks.yaml": "b: {type: bash, bash_command: !output a}"}
    assert studio(files=files, environment="prod").task("b")["upstream"] == ["a"]


def test_a_choice_with_no_task_left_is_unmet_only_if_every_way_needs_a_run(studio):
    failed = "{task: (c), when: failed}"
    made = studio(clusters="all: [a, b]", dependencies=f"a: [any: [{failed}, (c)]]\nb: [any: [{failed}]]")
    assert (made.task("a")["args"], made.task("b")["args"]) == ({}, {"run_if": False})


def test_a_delay_far_below_a_condition_holds_up_no_other(studio):
    tasks = ABC + "short: {type: time_delta, delta: 1h}\nlong: {type: time_delta, delta: 2h}"
    assert studio(tasks, dependencies="b: [{task: a, when: failed}]\nshort: b").task("long")["upstream"] == []


def test_a_clusters_own_task_hides_the_common_one_and_its_dependencies(studio):
    tasks = ABC + "one/b: {type: dummy, queue: one}\ntwo/b: {type: dummy, queue: two}"
    games = "jelly:\nown: {clusters: [one, two]}"
    made = studio(tasks, games, "all: [a, b]\none: [a, b]\ntwo: [b]", "b: a")
    assert made.task("b") == {"type": "dummy", "args": {}, "upstream": ["a"]}
    assert made.task("b", "own") == {"type": "dummy", "args": {"queue": "one"}, "upstream": []}


def test_waits_share_a_sensor_for_each_offset_with_the_longest_timeout(studio):
    wait = "game: other, task: late"
    needs = f"a: [{{{wait}, timeout: 1h}}]\nb: [{{{wait}, timeout: 2h}}]\nc: [{{{wait}, offset: -1d}}]"
    waits = studio(ABC + LATE, "jelly:\nother: {clusters: [more]}", "all: [a, b, c]\nmore: late", needs).plan().waits
    assert [(wait.offset.days, wait.timeout, wait.task_window.start.moment.month) for wait in waits.values()] == [
        (0, timedelta(hours=2), 6),
        (-1, timedelta(days=1), 6),
    ]


def test_a_mistake_of_the_awaited_game_is_not_ours(studio):
    games = "jelly:\nother: {clusters: [more, nowhere]}"
    made = studio(ABC, games, "all: a\nmore: b", "a: [{game: other, task: b}]")
    assert (made.problems(), len(made.problems("other"))) == ([], 1)


def test_a_task_may_ask_for_all_slots_of_its_pool(studio):
    tasks = "a: {type: dummy, pool: db, pool_slots: 2}\nb: {type: dummy, pool: db, pool_slots: 3}"
    made = studio(tasks, files={"pools.yaml": "db: {slots: 2}"})
    warn_of_pools(made.resolver.project, made.plan(), problems := Problems())
    assert [problem.place.line for problem in problems] == [2]


def test_the_label_under_else_may_be_named(studio):
    assert studio(ABC + ROUTE).plan().branch_labels == {"route": ("left", "right")}


def test_each_cycle_is_told(studio):
    assert len(studio(dependencies="a: b\nb: a\nc: c").problems()) == 2


UNREADABLE = "a: [b"
MISTAKES = {
    "is defined twice": {"games": "jelly:\nj{rest}: {matrix: {rest: [elly]}}"},
    "cannot handle a failure": {"tasks": ABC + LATE, "dependencies": "late: [{task: a, when: failed, handled: true}]"},
    "never runs": {
        "tasks": ABC + ROUTE,
        "dependencies": "a: [{task: route, branch: left}, {task: route, branch: right}]",
    },
    "never chooses 'up'": {"tasks": ABC + ROUTE, "dependencies": "a: [any: [{task: route, branch: up}, b]]"},
    "follow the setup task": {
        "tasks": ABC + "stop: {type: dummy, teardown_of: a}",
        "dependencies": "b: [{task: a, when: done}]\nstop: b",
    },
    "not drawn as a group": {
        "games": "jelly: {clusters: {all: {group: true}, more: }}",
        "clusters": "all: [a, c]\nmore: b",
        "dependencies": "b: a\nc: [any: [a, b]]",
    },
    "cannot be told in advance": {
        "games": "jelly:\nother: {schedule: 6h, clusters: [more]}",
        "clusters": "all: a\nmore: b",
        "dependencies": "a: [{game: other, task: b}]",
    },
    "'.a' is not defined": {"tasks": ".a: {type: dummy}", "clusters": "all: .a"},
    "where a platform is expected": {"tasks": "a: {default: {default: {type: dummy}, retries: 1}}"},
    "unknown tag": {"games": ".a: {params: !secret x}\njelly: {extends: .a, params: {x: 1}}"},
}


@pytest.mark.parametrize("told", MISTAKES)
def test_a_mistake_is_told(studio, told):
    (message,) = set(studio(**MISTAKES[told]).problems())
    assert told in message


@pytest.mark.parametrize(
    "files",
    [
        {"dependencies.yaml": UNREADABLE},
        {"environments/prod/tasks.yaml": UNREADABLE},
        {"games.yaml": DEFAULT.replace("default:", "jelly:"), "games/default.yaml": UNREADABLE},
    ],
    ids=lambda files: list(files)[-1],
)
def test_no_game_is_built_without_a_file_that_may_change_it(studio, files):
    made = studio(files={"environments/prod/games.yaml": "", **files}, environment="prod")
    made.resolver.plan("jelly", problems := Problems())
    assert [problem.place.source.short_name for problem in problems.errors] == [list(files)[-1]]


def test_a_failure_below_other_tasks_is_told_from_one_above(studio):
    """`one_failed` would also fire when `b` is `upstream_failed`."""
    wiring = studio(dependencies="b: a\nc: [{task: b, when: failed}]").wiring()
    (gate,) = wiring.upstream["c"]
    assert wiring.helpers[gate].kwargs == {"watched": "b", "passes_if": "failed"}


def test_a_handled_failure_skips_those_who_need_no_failure(studio):
    """`none_failed` would make them `upstream_failed`."""
    wiring = studio(
        dependencies="b: [{task: a, when: failed, handled: true}]\nc: [{task: a, when: not_failed}]"
    ).wiring()
    (gate,) = wiring.upstream["c"]
    assert (wiring.helpers[gate].rule, wiring.helpers[gate].kwargs["passes_if"]) == ("all_done", "not_failed")


def test_a_handled_failure_of_a_branch_task_does_not_block_its_branches(studio):
    needs = "a: [{task: route, when: failed, handled: true}]\nb: [{task: route, branch: left}]"
    wiring = studio(ABC + ROUTE, dependencies=needs).wiring()
    (taken,) = wiring.routes["route"]["left"]
    assert wiring.helpers[taken].rule == "all_done"


def test_a_task_needs_each_of_its_choices(studio):
    wiring = studio(ABC + "d: {type: dummy}", dependencies="d: [any: [a, b], any: [b, c]]").wiring()
    assert wiring.rules["d"] == "all_success"
    assert [wiring.helpers[node].upstream for node in wiring.upstream["d"]] == [("a", "b"), ("b", "c")]


def test_a_task_without_an_instance_has_not_failed(studio):
    wiring = studio(ABC + LATE, dependencies="a: [{task: (late), when: failed}]").wiring()
    assert {"watched": "late", "passes_if": "present"} in [wiring.helpers[node].kwargs for node in wiring.upstream["a"]]


def test_labels_that_make_the_same_id_stay_apart(studio):
    needs = "b: [a, {task: route, branch: x y}]\nc: [a, {task: route, branch: x/y}]"
    routes = studio(ABC + "route: {type: branch}", dependencies=needs).wiring().routes["route"]
    assert routes["x y"] != routes["x/y"]


def test_a_rule_that_an_absent_task_would_satisfy_is_refused(studio):
    studio(LATE + "a: {type: dummy, trigger_rule: one_success}", dependencies="a: (late)").wiring(found := Problems())
    assert ["cannot do without 'late'" in problem.message for problem in found.errors] == [True]
