"""The task that starts a workflow with its properties: inside the same DAG, or as a run of another."""

from __future__ import annotations

from typing import Any

from airconditioner.diagnostics import quote
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.elements import Element
from airconditioner.oozie.links import Link, given_by, propagates
from airconditioner.oozie.properties import Properties
from airconditioner.oozie.references import param_name
from airconditioner.oozie.scope import Scope
from airconditioner.oozie.templates import Templates, param_code, template
from airconditioner.oozie.translation import Translation


def start_settings(child: Scope, parent: Templates, translation: Translation) -> dict[str, Any]:
    """Call it when the workflow is translated, which shows what it lacks."""
    draft, needs, *_ = translation
    supplied = needs.supplied.get(child, {})
    return {
        "type": "oozie_start",
        "configuration": {
            **_given(child.given, parent, draft),
            **{name: template([param_code(param_name(param))]) for name, param in supplied.items()},
        },
        "defaults": {
            name: needs.stored(child, name) for name in child.own if not draft.holds_password(name, child.own[name])
        },
        "propagate": child.propagates,
    }


def trigger_settings(call: Element, link: Link, parent: Templates, translation: Translation) -> dict[str, Any]:
    draft, needs, library, _, draft_of = translation
    scope, other = parent.scope, link.definition and draft_of(link.definition)
    dag_id = other.id if other else link.would_be(library, f"{draft.id}.workflow")
    if other is None:
        message = f"the workflow at {link.shown} is not found, so the task triggers the DAG {quote(dag_id)}"
        hint = "convert a folder that holds both, or deploy that workflow under this id"
        draft.problems.warn(link.path.place, message, hint)
    given, is_propagated = given_by(call, scope), propagates(call, scope)
    draft.uses_all |= is_propagated
    for name in sorted(other.required.keys() - given.keys()) if other and is_propagated else ():
        needs.note(scope, name, link.path.place)
    return {
        "type": "oozie_trigger",
        "trigger_dag_id": dag_id,
        "conf": _given(given, parent, draft),
        "propagate": is_propagated,
    }


def _given(given: Properties, parent: Templates, draft: Draft) -> dict[str, Any]:
    return {
        name: parent.text(value, name, secret=draft.is_password(name), one_argument=False)
        for name, value in given.items()
    }
