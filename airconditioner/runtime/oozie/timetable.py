"""The timetable for the frequencies that none of Airflow's own has exactly, and the plugin that registers it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Any

import pendulum
from airflow.plugins_manager import AirflowPlugin
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction, Timetable

from airconditioner.oozie.frequencies import nominal_times
from airconditioner.oozie.times import plain, zone_named

_INSTANT = timedelta(microseconds=1)


class OozieTimetable(Timetable):
    """Each run starts at its nominal time, which is its logical date. The times are counted from `start`."""

    def __init__(self, frequency: str, start: str, timezone: str = "UTC", processing_timezone: str = "UTC") -> None:
        self._settings = {
            "frequency": frequency,
            "start": start,
            "timezone": timezone,
            "processing_timezone": processing_timezone,
        }
        first = plain(datetime.fromisoformat(start))
        self._times = nominal_times(frequency, first, zone_named(timezone), zone_named(processing_timezone))
        self.description = f"Oozie's frequency {frequency} in {timezone}, counted from {start}"

    @property
    def summary(self) -> str:
        return self._settings["frequency"]

    def serialize(self) -> dict[str, Any]:
        return dict(self._settings)

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> OozieTimetable:
        return cls(**data)

    def infer_manual_data_interval(self, *, run_after: pendulum.DateTime) -> DataInterval:
        return DataInterval.exact(run_after)

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        """Without catch-up it goes on with the latest time that has come, as Airflow's own timetables do."""
        bounds = [plain(restriction.earliest) - _INSTANT if restriction.earliest else datetime(1900, 1, 1, tzinfo=UTC)]
        if last_automated_data_interval:
            bounds.append(plain(last_automated_data_interval.end))
        if not restriction.catchup and (latest := self._times.latest(datetime.now(UTC))):
            bounds.append(latest - _INSTANT)
        time = self._times.after(max(bounds))
        if time is None or (restriction.latest and time > restriction.latest):
            return None
        return DagRunInfo.exact(pendulum.instance(time, "UTC").in_timezone("UTC"))


class Plugin(AirflowPlugin):
    name = "airconditioner"
    timetables = [OozieTimetable]  # noqa: RUF012
