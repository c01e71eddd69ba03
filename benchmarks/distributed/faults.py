"""Accidents in mid-run. After each, every run must still be there, and a success must have done all of its work."""

import time
from contextlib import suppress
from datetime import UTC, datetime

import psutil

from benchmarks.distributed.figures import Parses
from benchmarks.distributed.stack import WORKERS

# Airflow's defaults wait for five to ten minutes in each of these cases.
QUICK_RECOVERY = {
    "core.default_task_retry_delay": 30,
    "scheduler.task_instance_heartbeat_timeout": 40,
    "scheduler.task_queued_timeout": 60,
    "scheduler.task_queued_timeout_check_interval": 10,
    "scheduler.orphaned_tasks_check_interval": 15,
    "scheduler.scheduler_health_check_threshold": 20,
    "dag_processor.min_file_process_interval": 10,
    "core.min_serialized_dag_update_interval": 0,
}


def _kill(name):
    def accident(stack):
        stack.wait(f"work for {name}", lambda: name not in WORKERS or _runs_a_job(stack, name))
        stack.kill(name)
        time.sleep(10)
        stack.start(name, settings=QUICK_RECOVERY)

    return accident


def _half_write(name, half):
    def accident(stack):
        path = stack.home / "dags/yaml" / name
        whole, parses = path.read_text(), Parses(stack)
        path.write_text(half(whole))
        errors = "SELECT count(DISTINCT filename) FROM import_error"
        files = len(list(stack.home.glob("dags/*.py")))
        stack.wait("every file to be parsed", lambda: parses.cycles() or stack.value(errors) == files)
        time.sleep(10)  # So that the scheduler acts on it too.
        path.write_text(whole)
        Parses(stack).wait(1)

    return accident


ACCIDENTS = {
    "a worker is killed": _kill(WORKERS[0]),
    "the processor is killed": _kill("dag-processor"),
    "the scheduler is killed": _kill("scheduler"),
    "tasks.yaml is cut off in a key": _half_write(
        "tasks.yaml", lambda text: text[: text.index("command", len(text) // 2)]
    ),
    "games.yaml is cut off between two games": _half_write(
        "games.yaml", lambda text: text[: text.index("\ngame_", len(text) // 2) + 1]
    ),
}


def survive(stack, fleet, accident, games):
    """Starts a run of each game, and returns how many succeed by themselves and how many once they are cleared."""
    (stack.home / "delay").write_text("2")
    stack.unpause(games)
    for game in games:
        stack.wait(f"{game} to be under way", lambda game=game: _jobs_done(stack, game))
    started = {game: [run.id for run in stack.runs(game)] for game in games}
    assert all(stack.runs(game)[0].state == "running" for game in games), "a run ended before the accident"
    accident(stack)
    (stack.home / "delay").unlink()

    failed = [game for game in games if _outcome(stack, fleet, game, started[game]) == "failed"]
    for game in failed:
        stack.clear(game, datetime(2025, 1, 1, tzinfo=UTC))
    assert all(_outcome(stack, fleet, game, started[game]) == "success" for game in failed), "clearing did not mend it"
    return len(games) - len(failed), len(failed)


def _outcome(stack, fleet, game, run_ids):
    runs = stack.finished(game)
    assert [run.id for run in runs] == run_ids, f"{game} lost or gained a run"
    (run,) = runs
    if run.state == "success":
        tasks = {name: (kind, sources) for name, kind, _, sources in fleet.tasks_of(game)}
        assert all(run.tasks.get(name) == "success" for name in tasks), f"{game} is wrongly a success: {run.tasks}"
        done = _jobs_done(stack, game)
        for name, (kind, sources) in tasks.items():
            if kind == "bash":
                assert name in done, f"{game} is a success, but {name} did not do its work"
                before = done[: done.index(name)]
                assert all(tasks[source][0] != "bash" or source in before for source in sources), f"{name} ran early"
    return run.state


def _jobs_done(stack, game):
    ledger = stack.home / "ledger"
    lines = ledger.read_text().splitlines() if ledger.exists() else []
    return [line.split()[-1] for line in lines if line.startswith(f"{game} ")]


def _runs_a_job(stack, worker):
    with suppress(psutil.NoSuchProcess):
        return any(process.name() == "sleep" for process in stack.processes(worker))
    return False
