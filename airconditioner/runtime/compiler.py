"""Takes one game through every stage. `build` and `check` both use it, so they cannot disagree."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Problems
from airconditioner.lower.dags import Lowering
from airconditioner.lower.specs import DagSpec
from airconditioner.model.project import Project
from airconditioner.names import valid_id
from airconditioner.plan import DagPlan
from airconditioner.resolve.resolver import Resolver
from airconditioner.runtime import compat
from airconditioner.runtime.construct import construct, refusal
from airconditioner.runtime.installed import default_zone, describe_airflow
from airconditioner.runtime.replicas import Replicas
from airconditioner.task_types import Registry


class Compiled(NamedTuple):
    """With errors, `spec` and `dag` are partial or missing."""

    problems: Problems
    spec: DagSpec | None = None
    dag: compat.DAG | None = None


class Compiler:
    """`dag_file` is the file that Airflow loads the DAGs from."""

    def __init__(self, project: Project, registry: Registry, dag_file: Path | None) -> None:
        self.project = project
        if project.folder is not None and str(project.folder) not in sys.path:
            sys.path.append(str(project.folder))  # Last, so that a module beside the YAML hides no other.
        self.resolver = Resolver(project, default_zone())
        self.lowering = Lowering(project, registry, describe_airflow())
        self.dag_file = dag_file
        self._vouched_for: set[str] = set()
        self._replicas = Replicas()

    def compile(self, game: str) -> Compiled:
        problems = Problems()
        plan = self.resolver.plan(game, problems)
        return Compiled(problems) if plan is None else self.compile_plan(plan, problems)

    def compile_plan(self, plan: DagPlan, problems: Problems) -> Compiled:
        spec = self.lowering.lower(plan, problems)
        # A bad id has its message, and must not hide what else is wrong.
        named = [task for task in spec.tasks if not problems or valid_id(task.id) == task.id]
        dag = construct(spec._replace(id=valid_id(spec.id), tasks=named), self._replicas, problems)
        if dag is not None and self.dag_file is not None:
            dag.fileloc = str(self.dag_file)
        return Compiled(problems, spec, dag)

    def vouch(self, compiled: Compiled, *, always: bool = False) -> None:
        """Serializes the DAG if it holds anything new that might not: in Airflow that would fail the whole file."""
        problems, spec, dag = compiled
        if spec is None or dag is None or problems.errors or not (always or spec.doubts - self._vouched_for):
            return
        try:
            dag.validate()
            round_trip(dag)
        except Exception as error:
            own = (entry for task in spec.plan.tasks.values() for entry in task.args.values())
            entries = [*spec.plan.args.values(), *spec.plan.defaults.values(), *own]
            cause = ValueError(_short_cause(error))
            problems.append(refusal(cause, "Airflow cannot store this game", entries, spec.plan.place, spec))
        else:
            self._vouched_for |= spec.doubts


def round_trip(dag: compat.DAG) -> None:
    """What the DAG processor does to store a DAG, and the scheduler to read it back."""
    serialization = compat.load("airflow.serialization.serialized_objects.DagSerialization")
    serialization.from_dict(json.loads(json.dumps(serialization.to_dict(dag), sort_keys=True)))


@contextmanager
def building() -> Iterator[None]:
    """Nearly all that a build allocates stays alive, so the collector's passes over Airflow's heap would be wasted."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with compat.allowing_email():
            yield
    finally:
        if was_collecting:
            gc.enable()


def _short_cause(error: Exception) -> str:
    """A schema error prints the whole schema and DAG; its path and message are enough."""
    path = getattr(error, "absolute_path", None)
    return str(error) if path is None else f"{'.'.join(map(str, path))}: {getattr(error, 'message', '')[:200]}"
