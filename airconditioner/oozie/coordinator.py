"""A coordinator as a DAG: a wait for its inputs, a start with the properties it sets, and its workflow."""

from __future__ import annotations

from airconditioner.oozie.draft import Task, Way
from airconditioner.oozie.events import Events
from airconditioner.oozie.flow import NODES
from airconditioner.oozie.library import Definition
from airconditioner.oozie.links import link_of, scope_of_workflow
from airconditioner.oozie.schedules import concurrency, schedule_settings, timeout
from airconditioner.oozie.scope import Scope
from airconditioner.oozie.starts import start_settings, trigger_settings
from airconditioner.oozie.templates import Templates
from airconditioner.oozie.translation import Translation
from airconditioner.oozie.workflow import Frame, Workflow, report_sla

_PARTS = ("parameters", "controls", "datasets", "input-events", "input-logic", "output-events", "action")


def translate_coordinator(definition: Definition, scope: Scope, translation: Translation) -> None:
    draft, needs, library, *_ = translation
    root = definition.element.expect(*_PARTS, attributes=("name", "frequency", "start", "end", "timezone"))
    action = root.required("action").expect("workflow", "info")
    report_sla(action, draft)
    call = action.required("workflow").expect("app-path", "configuration")
    link = link_of(call, scope, library)
    needs.note_parameters(scope, root)
    nodes = (
        {node.optional_attribute("name") for node in link.definition.element.all(*NODES)} if link.definition else set()
    )

    def add(wish: str, task: Task) -> list[Way]:
        while wish in nodes:  # The workflow's nodes keep their names.
            wish += "_"
        draft.tasks[draft.new_id(wish, task.place)] = task
        return [Way(wish)]

    events, before = Events(root, scope, translation), []
    if events.settings["datasets"]:
        settings = {
            "type": "oozie_inputs",
            **events.settings,
            "timeout": timeout(root.one("controls"), scope, draft.problems),
        }
        before = [add("inputs", Task(root.required("datasets").place, settings, []))]
    templates = Templates(scope, draft, needs, "action", events=events.names)
    start = Task(call.place, {}, before)
    ends = add("start", start)
    if link.definition is None:
        start.settings.update(trigger_settings(call, link, templates, translation))
    else:
        library.paths.warn_of_guess(link.found, link.target, link.path.place, draft.problems)
        child = scope_of_workflow(call, link, link.definition, scope, library)
        ends = Workflow(link.definition, child, translation, Frame()).translate(ends).succeeded
        start.settings.update(start_settings(child, templates, translation), whole_dag=True)
    for end in ends:
        draft.tasks[end.task].settings["outlets"] = list(dict.fromkeys(events.assets))
    draft.settings.update(concurrency(root.one("controls"), scope, draft.problems))
    draft.settings.update(schedule_settings(root, scope, draft))
