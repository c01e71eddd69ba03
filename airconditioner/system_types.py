"""`system_task_types`, for code that looks up the operator of a classic type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from airconditioner.model.tasks import NO_TASK
from airconditioner.task_types import CLASSIC


class _SystemTaskTypes(Mapping[str, type | None]):
    """The eight classic types and their operators, each imported when it is looked up. `none` has no operator."""

    def __getitem__(self, name: str) -> type | None:
        if name == NO_TASK:
            return None
        path = str(CLASSIC[name].operator)
        from airconditioner.runtime.compat import load

        operator: type = load(path)
        return operator

    def __contains__(self, name: object) -> bool:
        return name == NO_TASK or name in CLASSIC

    def __iter__(self) -> Iterator[str]:
        return iter([*CLASSIC, NO_TASK])

    def __len__(self) -> int:
        return len(CLASSIC) + 1


system_task_types: Mapping[str, type | None] = _SystemTaskTypes()
