"""The wait for a task of another game."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from airconditioner.runtime import compat
from airconditioner.runtime.hooks import Fail, Skip

if TYPE_CHECKING:
    from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
else:
    ExternalTaskSensor = compat.load("airflow.providers.standard.sensors.external_task.ExternalTaskSensor")

Dates = list[datetime | None]


class OtherGameSensor(ExternalTaskSensor):
    """All but recent versions of its parent wait until exactly one instance of a mapped task has succeeded."""

    custom_operator_name = "ExternalTaskSensor"

    def poke(self, context: Any) -> bool:
        super().poke(context)  # Raises if an instance has failed or was skipped.
        (date,) = self._get_dttm_filter(context)
        count = partial(compat.count_instances_in, context, self.external_dag_id, date, str(self.external_task_id))
        return count(["success"]) > 0 and count(["success", "removed"]) == count(None)


class AwaitedRun:
    """An `execution_date_fn`: the other game's latest scheduled run at or before our logical date plus `offset`."""

    def __init__(self, *, cron: str, zone: str, offset: timedelta, game_dates: Dates, task_dates: Dates) -> None:
        self._cron, self._zone, self._offset = cron, zone, offset
        self._game_dates, self._task_dates = game_dates, task_dates

    def __call__(self, logical_date: datetime) -> datetime:
        import pendulum
        from airflow.timetables.interval import CronDataIntervalTimetable

        if not self._cron:
            raise Fail("the other game is broken, so its schedule is not known")
        first, last = self._game_dates
        wanted = pendulum.instance(logical_date).in_timezone("UTC") + self._offset
        latest = pendulum.instance(min(wanted, last or wanted))
        # A manual run's interval ends at the last tick that is not after it.
        timetable = CronDataIntervalTimetable(self._cron, self._zone)
        run: datetime = timetable.infer_manual_data_interval(run_after=latest).end
        if first and run < first:
            raise Fail(f"the other game has no scheduled run at or before {wanted}: it starts at {first}")
        start, end = self._task_dates
        if (start and run < start) or (end and run > end):
            raise Skip(f"the other game's task does not run on {run}")
        return run
