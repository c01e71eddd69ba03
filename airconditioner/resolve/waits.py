"""Dependencies on other games: is the task there, and can its runs be told from its schedule?"""

from __future__ import annotations

from datetime import timedelta

from airconditioner.diagnostics import Problems, quote, suggest
from airconditioner.plan import DagPlan, Wait
from airconditioner.resolve.roster import Roster
from airconditioner.source.durations import duration_of
from airconditioner.source.nodes import Fault, Scalar, describe


def complete_wait(game: str, wait: Wait, other: DagPlan | None, roster: Roster | None, problems: Problems) -> Wait:
    """The other game's own mistakes are not ours: they fail the sensor when it runs, not the build."""
    if other is None or roster is None:
        return wait
    name, task = quote(other.id), wait.task.text
    if other.id == game and wait.offset >= timedelta():
        hint = "use a plain dependency, or a negative 'offset' for an earlier run"
        problems.error(wait.game.place, f"game {name} would wait for itself", hint)
    if task not in roster and roster.known_in_full:
        reason, remedy = roster.why_absent(task)
        problems.error(
            wait.task.place, f"game {name} lacks task {quote(task)}: {reason}", suggest(task, roster.seats, remedy)
        )
    schedule = other.args["schedule"].value
    if isinstance(schedule, Fault):
        return wait
    if not isinstance(schedule, Scalar) or not _is_cron(schedule):
        message = f"the runs of game {name} cannot be told in advance: its schedule is {describe(schedule)}"
        problems.error(wait.game.place, message, "give it a cron line or a preset such as @daily, or use an asset")
        return wait
    window = other.tasks[task].window if task in other.tasks else other.window
    return wait._replace(schedule=schedule.text, zone=other.zone, game_window=other.window, task_window=window)


def _is_cron(schedule: Scalar) -> bool:
    return schedule.is_text and schedule.text not in ("@once", "@continuous") and duration_of(schedule) is None
