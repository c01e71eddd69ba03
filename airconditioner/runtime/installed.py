"""What the Airflow at hand accepts, beyond its signatures."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo
from functools import lru_cache

from airflow import settings

from airconditioner.diagnostics import suggest
from airconditioner.lower.specs import Installed
from airconditioner.runtime import compat

_WEIGHT_RULES = ("downstream", "upstream", "absolute")


def describe_airflow() -> Installed:
    rules = tuple(rule.value for rule in compat.load("airflow.sdk.TriggerRule"))
    checks: dict[str, Callable[[str], str | None]] = {
        "schedule": _check_schedule,
        "executor": _check_executor,
        "weight_rule": _check_weight_rule,
    }
    return Installed(
        compat.locate,
        {"trigger_rule": rules},
        checks,
        compat.UNANNOTATED_DURATIONS,
        {"retry_exponential_backoff": compat.backoff},
    )


def default_zone() -> tzinfo:
    zone: tzinfo = settings.TIMEZONE
    return zone


@lru_cache(maxsize=1024)
def _check_schedule(text: str) -> str | None:
    from airflow.utils.dates import cron_presets
    from croniter import croniter

    presets = [*cron_presets, "@once", "@continuous"]
    if text in presets:
        return None
    try:
        croniter(text).get_next()  # A line such as 0 0 31 2 * parses, and then stops the DAG processor.
    except (ValueError, LookupError):
        return suggest(
            text, presets, "write a cron line that can occur, such as '0 3 * * *'; a duration; or null for no schedule"
        )
    return None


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
