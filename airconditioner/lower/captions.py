"""What Airflow's pages say of helper tasks, to a reader who has not seen the YAML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from airconditioner.lower.markdown import code
from airconditioner.lower.specs import Pull
from airconditioner.plan import DagPlan, Wait

_OUTCOMES = {
    "failed": ("if {} failed", "Succeeds if {} itself ran and failed, and is skipped otherwise."),
    "succeeded": ("if {} succeeded", "Succeeds if {} did. A failure of it is handled, and only skips this path."),
    "not_failed": ("unless {} failed", "Succeeds if {} succeeded or was skipped."),
    "done": ("when {} is done", "Succeeds once {} has ended, in whatever state."),
}


class Caption(NamedTuple):
    """`label` stands in the graph and the grid; `purpose` is Markdown for the task's page."""

    label: str
    purpose: str

    @property
    def kwargs(self) -> dict[str, str]:
        # Airflow 3 sets the last 12 letters of a name apart, and loses a plain space before them.
        return {"task_display_name": re.sub(" (?=.{12}$)", "\N{NO-BREAK SPACE}", self.label), "doc_md": self.purpose}


def outcome(source: str, when: str) -> Caption:
    label, purpose = _OUTCOMES[when]
    return Caption(label.format(source), purpose.format(code(source)))


def branch(source: str, label: str) -> Caption:
    purpose = f"Succeeds if the branch {code(source)} chose {code(label)}, and is skipped if it chose another way."
    return Caption(f"if {source} chose {label}", purpose)


def any_of(task: str) -> Caption:
    return Caption(f"any way to {task}", f"Succeeds as soon as one task before it does: {code(task)} needs only one.")


def way(source: str, task: str) -> Caption:
    return Caption(f"by way of {source}", f"Succeeds if {code(task)} can be reached by way of {code(source)}.")


def presence(plan: DagPlan, source: str, passes_if: str) -> Caption:
    dates = plan.tasks[source].window.beyond(plan.window)
    inside = {"start_date": "from", "end_date": "until"}
    outside = {"start_date": "before", "end_date": "after"}
    moments = {name: moment.astimezone(plan.zone) for name, moment in dates.items()}
    exact = " ".join(f"{inside[name]} {moment:%Y-%m-%d %H:%M %Z}" for name, moment in moments.items())
    purpose = f"{code(source)} runs only {exact}."
    if passes_if == "present":
        days = " ".join(f"{inside[name]} {moment.date()}" for name, moment in moments.items())
        return Caption(f"{source} runs {days}", f"{purpose} On other dates this skips what needs its outcome.")
    days = " or ".join(f"{outside[name]} {moment.date()}" for name, moment in moments.items())
    purpose += " On other dates this succeeds in its place, so that nothing waits for it. Otherwise it is skipped."
    return Caption(f"no {source} {days}", purpose)


def or_absent(source: str) -> Caption:
    purpose = f"Waits for {code(source)} on the dates when that runs, and succeeds without it on the others."
    return Caption(f"{source}, if it runs", purpose)


def mapped_input(pull: Pull, task: str) -> Caption:
    output = ".".join(filter(None, pull))
    return Caption(f"items of {output}", f"Hands on the output {code(output)}, for {code(task)} to be mapped over.")


def wait(source: str, awaited: Wait) -> Caption:
    """The id `source` ends in the offset, as in `__wait_1d_earlier`."""
    game, task = awaited.game.text, awaited.task.text
    offset = re.search(r"__wait_(.+)_(earlier|later)$", source)
    label, moved = (f", {offset[1]} {offset[2]}", f", moved {offset[1]} {offset[2]}") if offset else ("", "")
    purpose = (
        f"Waits for {code(task)} in the DAG {code(game)}: in its latest scheduled run at or before this run's logical"
        f" date{moved}. It fails if that task does or after {awaited.timeout}, and is skipped if that task is."
    )
    return Caption(f"wait for {game}: {task}{label}", purpose)


def watcher(nodes: Sequence[str], *, of_the_run: bool) -> Caption:
    some = nodes[0] + (f" and {len(nodes) - 1} more" if len(nodes) > 1 else "")
    purpose = (
        "Airflow judges a run by its last tasks, and conditions can hide a failure from those."
        " This one fails the run if a task before it fails, unless that failure is handled."
    )
    return Caption("a failure fails the run" if of_the_run else f"a failure of {some} fails the run", purpose)
