"""Games are broken and mended under a running scheduler.

Each story has a project of its own and notes what it sees. They mostly wait, so they are all told at once.
"""

from __future__ import annotations

import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest

from .project import BROKEN, Project, january
from .stack import AIRFLOW_3, Airflow, Run

STAND_IN = "game.__broken"
PROBLEM = "BashOperator has no argument 'bash_comand'"
TYPO = "bash_command: echo", "bash_comand: echo"
TICK = timedelta(seconds=5)

# The typo breaks `last` alone. Tasks leave files, as states say too little:
# Airflow 3 calls a task running before its worker has read the YAML.
TASKS = """
    first: {type: bash, bash_command: "true"}
    held:
      type: bash
      bash_command: |
        touch SIGNALS/held.{{ ti.dag_id }}.{{ ds }}
        until test -e SIGNALS/go -o -e SIGNALS/go.{{ ti.dag_id }}.{{ ds }}; do sleep 0.5; done
    retried: {type: bash, bash_command: test -e SIGNALS/go, retries: 1, retry_delay: 1d}
    last:
      type: bash
      bash_command: echo > SIGNALS/{{ ti.dag_id }}.{{ ts_nodash }}.last
    unharmed: {type: bash, bash_command: "true"}
    each: {type: bash, expand: {bash_command: ["true", "true"]}}
    nothing: {type: dummy}
"""
DEPENDENCIES = """
    held: [(first)]
    last: [(held), (retried)]
    unharmed: [(held)]
    each: [held]
"""
CLUSTERS = """
    long: [first, held, last]
    short: [held, last]
    retrying: [retried, last]
    mapped: [held, last, each]
    healthy: [held, unharmed]
    empty_task: [nothing]
    also_empty: [nothing]
"""


def deploy(airflow: Airflow, name: str, games: str) -> Project:
    return Project(airflow, name, games=games, tasks=TASKS, clusters=CLUSTERS, dependencies=DEPENDENCIES)


def reached_its_end(project: Project, game: str, run: Run) -> bool:
    return (project.signals / f"{game}.{run.date.astimezone(UTC):%Y%m%dT%H%M%S}.last").exists()


def own_tasks(run: Run) -> dict[str, str | None]:
    return {task: state for task, state in run.tasks.items() if task != STAND_IN}


def break_with_runs_in_flight(airflow: Airflow) -> SimpleNamespace:
    games = """
        busy: {clusters: [long], max_active_runs: 1, default_args: {end_date: 2020-01-02}}
        retrying: {clusters: [retrying]}
        neighbour: {clusters: [healthy]}
    """
    project = deploy(airflow, "in_flight", games)
    seen = SimpleNamespace(project=project)

    def note_runs() -> dict[str, Run]:
        busy = dict(zip(("history", "running", "queued"), airflow.runs("busy"), strict=True))
        return {**busy, "waiting": airflow.runs("retrying")[0]}

    project.signal("go.busy.2020-01-01")
    project.wait_for_signal("held.busy.2020-01-02")
    airflow.wait_for_task("retrying", "retried", "up_for_retry")
    project.wait_for_signal("held.neighbour.2020-01-01")
    airflow.trigger("busy", january(2, 12))
    seen.before = note_runs()

    project.edit("tasks", *TYPO)
    project.wait_until_broken("busy", "retrying")
    airflow.wait_for_task("busy", STAND_IN, "failed")
    project.signal("go.busy.2020-01-02")
    project.signal("go.neighbour.2020-01-01")
    [seen.neighbour] = airflow.finished("neighbour")
    project.wait_until_at_rest("busy", "retrying")
    seen.broken = note_runs()
    seen.import_errors, seen.neighbour_tags = project.import_errors(), airflow.tags("neighbour")

    project.edit("tasks", *reversed(TYPO))
    project.wait_until_mended("busy", "retrying")
    project.signal("go")
    airflow.clear("busy", since=january(2))
    airflow.clear("retrying", since=january(1))
    airflow.finished("busy")
    airflow.finished("retrying")
    seen.cleared = note_runs()
    return seen


def break_just_after_a_start(airflow: Airflow) -> SimpleNamespace:
    project = deploy(airflow, "fresh", "fresh: {clusters: [short]}\nbystander: {}")
    project.wait_for_signal("held.fresh.2020-01-01")
    project.edit("tasks", *TYPO)
    airflow.wait_for_task("fresh", "last", "failed", "removed")
    project.signal("go")
    return SimpleNamespace(run=airflow.finished("fresh")[0])


def break_across_ticks(airflow: Airflow) -> SimpleNamespace:
    start = datetime.now(UTC).replace(microsecond=0) - TICK
    games = f"""
        .ticking:
          schedule: {TICK.seconds}s
          default_args: {{start_date: {start.isoformat()}, end_date: 2999-01-01}}
        ticker: {{extends: .ticking, clusters: [empty_task]}}
        steady: {{extends: .ticking, clusters: [also_empty]}}
    """
    project = deploy(airflow, "ticks", games)
    seen = SimpleNamespace(start=start)
    typo = "[empty_task]", "[empty_tsak]"
    airflow.wait_for_task("ticker", "nothing", "success")

    project.edit("games", *typo)
    project.wait_until_broken("ticker")
    project.wait_until_at_rest("ticker")
    seen.latest = airflow.runs("ticker")[-1].date
    airflow.trigger("ticker", datetime.now(UTC))
    project.wait_until_at_rest("ticker")
    airflow.wait("ticks to pass", lambda: airflow.runs("steady")[-1].date >= seen.latest + 3 * TICK)
    airflow.wait_for_parses("ticker", 2)
    seen.broken, seen.stored, seen.row = airflow.runs("ticker"), airflow.stored("ticker"), airflow.row("dag", "ticker")
    seen.tags = airflow.tags("ticker")

    seen.mended_at = datetime.now(UTC)
    project.edit("games", *reversed(typo))
    airflow.wait("the catch-up", lambda: airflow.runs("ticker")[-1].date > seen.mended_at)
    project.edit("games", "2999-01-01", datetime.now(UTC).replace(microsecond=0).isoformat())
    seen.mended = [run for run in airflow.finished("ticker") if run.kind == "scheduled"]
    return seen


def break_between_parses(airflow: Airflow) -> SimpleNamespace:
    project = deploy(airflow, "workers", "asked: {clusters: [mapped]}\nmisspelt: {clusters: [no_such_cluster]}")
    project.wait_for_signal("held.asked.2020-01-01")
    with project.between_parses():
        project.edit("tasks", *TYPO)
        project.signal("go")
        return SimpleNamespace(run=airflow.finished("asked")[0], tags=airflow.tags("asked"))


def break_the_syntax(airflow: Airflow) -> SimpleNamespace:
    project = deploy(airflow, "syntax", "garbled: {clusters: [short]}")
    seen = SimpleNamespace(project=project)
    typo = "{type: dummy}", "{type: dummy]"
    project.wait_for_signal("held.garbled.2020-01-01")

    project.edit("tasks", *typo)
    seen.import_errors = airflow.wait("the import error", project.import_errors)
    project.signal("go")
    airflow.wait_for_task("garbled", "held", "success")
    if AIRFLOW_3:
        airflow.wait_for_scheduler_rounds(2)
    else:
        airflow.finished("garbled")
    [seen.broken] = airflow.runs("garbled")

    project.edit("tasks", *reversed(typo))
    airflow.wait("the import error to go", lambda: not project.import_errors())
    if seen.broken.state == "failed":
        airflow.clear("garbled", since=january(1))
    [seen.mended] = airflow.finished("garbled")
    return seen


@pytest.fixture(scope="module")
def told(airflow):
    """Gives what a story saw, once it has ended."""
    stories = [
        break_with_runs_in_flight,
        break_just_after_a_start,
        break_across_ticks,
        break_between_parses,
        break_the_syntax,
    ]
    pool = ThreadPoolExecutor(len(stories))
    futures = {story: pool.submit(story, airflow) for story in stories}

    def result(story):
        if error := futures[story].exception():
            pytest.fail("".join(traceback.format_exception(error)), pytrace=False)
        return futures[story].result()

    yield result
    pool.shutdown(wait=False)  # A story that no test asked for ends with the stack.


def test_a_broken_game_gives_its_file_no_import_error(told):
    assert told(break_with_runs_in_flight).import_errors == []


def test_the_neighbour_of_a_broken_game_finishes_its_run(told):
    seen = told(break_with_runs_in_flight)
    assert seen.neighbour_tags == []
    assert (seen.neighbour.state, seen.neighbour.tasks) == ("success", {"held": "success", "unharmed": "success"})


def test_the_stand_in_has_its_tag_its_problems_and_one_task(told):
    seen = told(break_across_ticks)
    assert seen.tags == [BROKEN]
    assert "empty_tsak" in seen.stored["doc_md"]
    assert [task["__var"]["task_id"] for task in seen.stored["tasks"]] == [STAND_IN]


def test_the_stand_in_is_not_scheduled_while_its_neighbour_is(told):
    seen = told(break_across_ticks)
    assert seen.row["next_dagrun"] is None
    assert [run for run in seen.broken if run.kind == "scheduled" and run.date > seen.latest] == []


def test_a_triggered_stand_in_fails_with_the_problems_in_its_log(airflow, told):
    [run] = [run for run in told(break_across_ticks).broken if run.kind == "manual"]
    assert (run.state, run.tasks[STAND_IN]) == ("failed", "failed")
    failure = airflow.log("ticker", run, STAND_IN).partition("game 'ticker' is broken:")[2]
    assert "games.yaml:" in failure
    assert "empty_tsak" in failure


def test_a_finished_run_and_its_logs_outlive_the_break_and_the_mend(airflow, told):
    seen = told(break_with_runs_in_flight)
    history = seen.before["history"]
    assert (history.state, history.tasks) == ("success", dict.fromkeys(["first", "held", "last"], "success"))
    assert seen.broken["history"] == seen.cleared["history"] == history
    assert "return code 0" in airflow.log("busy", history, "last")


def test_the_ticks_that_pass_while_a_game_is_broken_are_caught_up(told):
    seen = told(break_across_ticks)
    assert seen.mended[0].date == seen.start
    assert {later.date - earlier.date for earlier, later in pairwise(seen.mended)} == {TICK}
    missed = [run for run in seen.mended if seen.latest < run.date < seen.mended_at]
    assert len(missed) >= 3
    assert all((run.state, run.tasks) == ("success", {"nothing": "success"}) for run in missed), missed


@pytest.mark.parametrize(
    ("run", "state", "tasks"),
    [
        ("running", "running", {"first": "success", "held": "running", "last": None}),
        ("waiting", "running", {"retried": "up_for_retry", "last": None}),
        ("queued", "queued", {"first": None, "held": None, "last": None}),
    ],
)
def test_a_run_in_flight_fails_when_its_game_breaks(told, run, state, tasks):
    seen = told(break_with_runs_in_flight)
    assert (seen.before[run].state, seen.before[run].tasks) == (state, tasks)
    assert seen.broken[run].state == "failed"


def test_a_run_fails_even_if_the_scheduler_had_only_just_read_its_game(told):
    # As when a deployment restarts the scheduler. Airflow 2 then adds no new task to the run.
    assert told(break_just_after_a_start).run.state == "failed"


@pytest.mark.parametrize(("run", "game"), [("running", "busy"), ("waiting", "retrying"), ("queued", "busy")])
def test_clearing_after_the_mend_restores_a_run_that_was_in_flight(told, run, game):
    seen = told(break_with_runs_in_flight)
    cleared = seen.cleared[run]
    assert (cleared.id, cleared.state) == (seen.before[run].id, "success")
    assert own_tasks(cleared) == dict.fromkeys(seen.before[run].tasks, "success")
    assert reached_its_end(seen.project, game, cleared)


@pytest.mark.parametrize(("task", "instances"), [("last", ["last"]), ("each", ["each[0]", "each[1]"])])
def test_a_worker_asked_for_a_task_of_a_broken_game_fails_with_its_problems(airflow, told, task, instances):
    seen = told(break_between_parses)
    assert seen.tags == []  # The scheduler still knew the healthy game.
    assert {seen.run.state, *(seen.run.tasks[instance] for instance in instances)} == {"failed"}
    log = airflow.log("asked", seen.run, task)
    assert PROBLEM in log.partition("game 'asked' is broken:")[2]
    assert "no_such_cluster" not in log


def test_a_syntax_error_that_breaks_every_game_is_an_import_error(told):
    [error] = told(break_the_syntax).import_errors
    assert "tasks.yaml:" in error


def test_a_run_does_not_succeed_during_an_import_error(told):
    # Airflow 3 sets the run aside. Airflow 2 sends the next task to a worker, where it fails.
    run = told(break_the_syntax).broken
    state, last = ("running", None) if AIRFLOW_3 else ("failed", "failed")
    assert (run.state, run.tasks) == (state, {"held": "success", "last": last})


def test_a_run_is_completed_once_the_import_error_is_mended(told):
    seen = told(break_the_syntax)
    assert (seen.mended.state, seen.mended.tasks) == ("success", {"held": "success", "last": "success"})
    assert reached_its_end(seen.project, "garbled", seen.mended)
