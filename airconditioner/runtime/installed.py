"""What the Airflow at hand accepts, beyond its signatures."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from airflow import settings

from airconditioner.diagnostics import suggest
from airconditioner.lower.specs import Installed
from airconditioner.runtime import compat
from airconditioner.source.scalars import check_condition

_WEIGHT_RULES = ("downstream", "upstream", "absolute")
_DURATIONS = ("retry_delay", "max_retry_delay", "execution_timeout", "dagrun_timeout")
_COUNTS = ("retries", "pool_slots", "max_active_runs", "max_active_tasks", "max_consecutive_failed_dag_runs")
_LARGEST_COUNT = 2**31 - 1  # A larger one does not fit Airflow's database, and stops the scheduler.


def describe_airflow() -> Installed:
    rules = tuple(rule.value for rule in compat.load("airflow.sdk.TriggerRule"))
    checks: dict[str, Callable[[Any], str | None]] = {
        "schedule": _check_schedule,
        "executor": _check_executor,
        "weight_rule": _check_weight_rule,
        "run_if": check_condition,
        **dict.fromkeys(
            _DURATIONS, lambda value: "write a duration that is not negative" if _is_negative(value) else None
        ),
        **dict.fromkeys(
            _COUNTS,
            lambda value: None if 0 <= value <= _LARGEST_COUNT else f"write a number from 0 to {_LARGEST_COUNT}",
        ),
    }
    return Installed(
        compat.locate,
        {"trigger_rule": rules},
        checks,
        compat.UNANNOTATED_DURATIONS,
        {"retry_exponential_backoff": compat.backoff},
    )


def default_zone() -> tzinfo:
    """As the standard library has it: the zones of pendulum 3.1 cannot be hashed."""
    zone: tzinfo = settings.TIMEZONE
    return ZoneInfo(key) if (key := getattr(zone, "key", None)) else zone


@lru_cache(maxsize=1024)
def _check_schedule(text: str | timedelta) -> str | None:
    from airflow.utils.dates import cron_presets
    from croniter import croniter

    presets = [*cron_presets, "@once", "@continuous"]
    if isinstance(text, timedelta) or text in presets:
        return None
    if text.lower() in ("none", "@none", "manual", "never"):
        return "write null for no schedule"
    try:
        croniter(text).get_next()  # A line such as 0 0 31 2 * parses, and then stops the DAG processor.
    except (ValueError, LookupError):
        return suggest(
            text, presets, "write a cron line that can occur, such as '0 3 * * *'; a duration; or null for no schedule"
        )
    return None


def _is_negative(value: float | timedelta) -> bool:
    return value < timedelta() if isinstance(value, timedelta) else value < 0


def _check_executor(name: str) -> str | None:
    from airflow.executors.executor_loader import ExecutorLoader

    try:
        ExecutorLoader.lookup_executor_name_by_str(name)
    except Exception:
        return "name one of the executors in Airflow's setting [core] executor"
    return None


def _check_weight_rule(name: str) -> str | None:
    if name in _WEIGHT_RULES or "." in name:
        return None
    return suggest(name, _WEIGHT_RULES, f"use one of {', '.join(_WEIGHT_RULES)}")
