"""A job as a game: its translation from end to end, and the params that its properties become."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from airconditioner.diagnostics import Problems, listing, quote
from airconditioner.oozie.actions import Mappers
from airconditioner.oozie.coordinator import translate_coordinator
from airconditioner.oozie.documents import Tag
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.jobs import Job
from airconditioner.oozie.library import Definition
from airconditioner.oozie.needs import Needs
from airconditioner.oozie.passwords import password_spans
from airconditioner.oozie.properties import FOR_THE_LAUNCHER
from airconditioner.oozie.references import GROUPS, REFERENCE, USER, param_name
from airconditioner.oozie.scope import GAP, Scope
from airconditioner.oozie.times import PROCESSING_ZONE
from airconditioner.oozie.translation import Translation
from airconditioner.oozie.workflow import Frame, Workflow

_NO_START = datetime(2000, 1, 1, tzinfo=UTC)  # Airflow wants one even of a DAG without a schedule.
_NOT_CARRIED_OVER = {
    "notification.url": "nothing calls this URL; set a callback on the DAG",
    **dict.fromkeys(FOR_THE_LAUNCHER, "there is no launcher; give Airflow's workers what the programs need"),
    "oozie.libpath": "put its files into the application's lib folder",
    "oozie.default.configuration.path": "copy its properties into config-default.xml",
    "classpath.inheritance": "put the parent's libraries into the sub-workflow's lib folder too",
    "oozie.wf.rerun.": "clear tasks in Airflow to run them again",
}
# These reach the run although no expression names them.
_READ_BY_TASKS = (USER, PROCESSING_ZONE, "nameNode", *GROUPS)


def translate(job: Job, mappers: Mappers, draft_of: Callable[[Definition], Draft | None]) -> Draft:
    """A property may show itself to be a password after it was used, and then all is translated again."""
    passwords: set[str] = set()
    while True:
        draft = Draft(job.id, job.place, job.library, set(passwords), Problems(job.problems), job.is_triggered)
        with draft.problems.noting():
            if not draft.problems.errors:
                _translate(job, Translation(draft, Needs(draft), job.library, mappers, draft_of))
        if draft.passwords == passwords:
            draft.problems[:] = dict.fromkeys(draft.problems)
            return draft
        passwords = draft.passwords


def _translate(job: Job, translation: Translation) -> None:
    draft, needs, *_ = translation
    scope = job.scope
    if job.definition.kind == "coordinator":
        translate_coordinator(job.definition, scope, translation)
    else:
        Workflow(job.definition, scope, translation, Frame()).translate([])
    _add_params(scope, draft, needs)
    user = scope.value(USER)
    dates = {name: draft.settings.pop(name) for name in ("start_date", "end_date") if name in draft.settings}
    draft.settings = {
        "schedule": None,
        **draft.settings,
        **job.settings,
        **({"is_paused_upon_creation": False} if job.is_triggered else {}),  # A paused DAG's run would never start.
        "default_args": {
            "owner": "oozie" if GAP.search(user) or not user else user,
            "start_date": _NO_START,
            **dates,
            "retries": 0,
        },
    }


def _add_params(scope: Scope, draft: Draft, needs: Needs) -> None:
    """Properties that only shaped the DAG are left out, as another value would change nothing."""
    for name, value in scope.own.items():
        for part, remedy in _NOT_CARRIED_OVER.items():
            if name.startswith("oozie.") and part in name:
                draft.problems.warn(value.place, f"{quote(name)} is not carried over", remedy)
        is_spare = name.startswith(("oozie.", "airconditioner.")) or (name in scope.consulted and not draft.uses_all)
        hides = password_spans(value, one_argument=False) or any(map(draft.is_password, REFERENCE.findall(value)))
        is_wanted = name in draft.used or name in _READ_BY_TASKS or not (is_spare or (hides and not draft.uses_all))
        if is_wanted and not draft.holds_password(name, value):
            draft.params[param_name(name)] = needs.stored(scope, name)
    for name, place in draft.optional.items():
        if name not in draft.required:
            draft.params[param_name(name)] = None
            draft.problems.warn(
                place, f"{quote(name)} is not defined, so it is empty unless a run gives it", "define it with -D"
            )
    required: dict[str, Any] = {param_name(name): Tag("!param", {"type": "string"}) for name in draft.required}
    draft.params.update(required)
    if required and scope.part != "coordinator":
        message = f"each run must give these params, as no file defines them: {listing(sorted(required), 200)}"
        hint = "or define them in job.properties, or with -D name=value"
        draft.problems.warn(next(iter(draft.required.values())), message, hint)
