"""Tasks that the scheduler would never start, going by pools.yaml."""

from __future__ import annotations

from airconditioner.diagnostics import Problems, quote, suggest
from airconditioner.model.pools import DEFAULT_POOL, UNLIMITED
from airconditioner.model.project import Project
from airconditioner.plan import DagPlan, setting
from airconditioner.source.nodes import Scalar


def warn_of_pools(project: Project, plan: DagPlan, problems: Problems) -> None:
    """A project without the file keeps its pools elsewhere."""
    if not project.lists_pools:
        return
    pools = project.read_pools(Problems())
    for task in plan.tasks.values():
        pool, wanted = (
            entry.value if (entry := setting(task, plan.defaults, name)) else None for name in ("pool", "pool_slots")
        )
        name = pool.text if isinstance(pool, Scalar) and pool.is_text and pool.text else DEFAULT_POOL
        if pool and name != DEFAULT_POOL and name not in project.pools.entries:
            hint = suggest(name, project.pools.entries, "add it there; Airflow starts no task whose pool it lacks")
            problems.warn(pool.place, f"pool {quote(name)} is not in pools.yaml", hint)
        slots = pools[name].slots if name in pools else UNLIMITED
        # A pool with no slots is closed on purpose.
        if isinstance(wanted, Scalar) and isinstance(wanted.value, int) and 0 < slots < wanted.value:
            message = f"this asks for {wanted.text} slots of pool {quote(name)}, which has {slots}"
            problems.warn(wanted.place, message, "the task would never start; ask for fewer, or enlarge the pool")
