"""`DAGBuilder`, which wires the stages together."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from airconditioner.model.project import FindGuests, Guests, Project
from airconditioner.shards import Shard
from airconditioner.source.documents import ENVIRONMENT_VARIABLE, read_conf, read_folder
from airconditioner.source.steadiness import again_if_changed
from airconditioner.task_types import CustomType, Registry

if TYPE_CHECKING:
    from airconditioner.oozie.actions import Mapper
    from airconditioner.runtime.compat import DAG
    from airconditioner.runtime.compiler import Compiler


class Blueprint(NamedTuple):
    """Where a project is, and what it is built with. The command line works from these too."""

    registry: Registry
    dag_file: Path | None
    folder: Path | None = None
    environment: str | None = None
    conf: Mapping[str, Any] | None = None
    find_guests: FindGuests | None = None

    def project(self, *, on_demand: bool = False) -> Project:
        """Reads it anew."""
        if self.folder is None:
            return Project(read_conf(self.conf or {}), self.find_guests)
        environment = self.environment or os.environ.get(ENVIRONMENT_VARIABLE)
        return Project(read_folder(self.folder, environment, on_demand=on_demand), self.find_guests)

    def compiler(self, *, on_demand: bool = False) -> Compiler:
        from airconditioner.runtime.compiler import Compiler

        return Compiler(self.project(on_demand=on_demand), self.registry, self.dag_file)


class Usage:
    """What a DAG file asks of one builder."""

    def __init__(self, blueprint: Blueprint, shards: int = 1) -> None:
        self.blueprint = blueprint
        self.shards = shards
        self.requests: list[list[str] | None] = []

    def has_built(self, game: str) -> bool:
        """False if each call of `build` left the game out."""
        return not self.requests or any(wanted is None or game in wanted for wanted in self.requests)


_recorded: ContextVar[list[Usage] | None] = ContextVar("recorded", default=None)


@contextmanager
def recording() -> Iterator[list[Usage]]:
    """One for each builder that is made meanwhile."""
    usages: list[Usage] = []
    token = _recorded.set(usages)
    try:
        yield usages
    finally:
        _recorded.reset(token)


def oozie_guests(
    path: Path, properties: Mapping[str, object] | None = None, actions: Mapping[str, Mapper] | None = None
) -> FindGuests:
    def find(taken: Collection[str]) -> Guests:
        from airconditioner.oozie.estate import Estate

        return Estate(path, properties, actions, taken=taken)

    return find


class DAGBuilder:
    """Builds one Airflow DAG for each game, and for each Oozie workflow or coordinator.

    Args:
        conf: A mapping with the keys `games`, `tasks`, `clusters`, `dependencies` and `pools`. It is never changed.
        yaml_path: The folder of the YAML files, relative to the file that makes this call.
        custom_task_types: Operator classes, factory functions or dotted paths, by type name.
        environment: The folder under `environments/` to lay over the files; `AIRCONDITIONER_ENV` by default.
        oozie_path: An Oozie file, an application or a folder of applications, relative like `yaml_path`.
        oozie_properties: Properties that are stronger than those of the applications' files, as with `-D`.
        oozie_actions: Mappers for custom actions, by the name of their element.
    """

    def __init__(
        self,
        conf: Mapping[str, Any] | None = None,
        yaml_path: str | os.PathLike[str] | None = None,
        custom_task_types: Mapping[str, CustomType] | None = None,
        *,
        environment: str | None = None,
        oozie_path: str | os.PathLike[str] | None = None,
        oozie_properties: Mapping[str, object] | None = None,
        oozie_actions: Mapping[str, Mapper] | None = None,
    ) -> None:
        given = (conf is not None) + (yaml_path is not None)
        if given > 1 or not (given or oozie_path is not None) or not isinstance(conf, Mapping | None):
            raise TypeError("give either conf, a mapping, or yaml_path, a folder; or oozie_path, alone or beside one")
        if yaml_path is None and environment:
            raise TypeError("an environment is a folder of YAML files, so it needs yaml_path")
        if oozie_path is None and (oozie_properties or oozie_actions):
            raise TypeError("oozie_properties and oozie_actions need oozie_path")
        caller = Path(sys._getframe(1).f_globals.get("__file__") or "")
        dag_file = caller.absolute() if caller.is_file() else None
        here = dag_file.parent if dag_file else Path.cwd()
        folder = None if yaml_path is None else here / yaml_path
        guests = None if oozie_path is None else oozie_guests(here / oozie_path, oozie_properties, oozie_actions)
        self._usage = Usage(Blueprint(Registry(custom_task_types), dag_file, folder, environment, conf, guests))
        if (recorded := _recorded.get()) is not None:
            recorded.append(self._usage)

    def build(
        self,
        dag_ids: Iterable[str] | None = None,
        target: MutableMapping[str, Any] | None = None,
        *,
        strict: bool = False,
        shard: tuple[int, int] | None = None,
    ) -> dict[str, DAG]:
        """Returns the DAGs by id, and copies them into `target`. On a worker, only the DAG that it runs is built.

        With a `target`, a broken game becomes a stand-in DAG and the others load. Without one, with `strict`,
        or when no game can be built, this raises an `AirconditionerException` that lists every problem.
        With `shard=(i, n)`, only the i-th of n shares of the games is built, counting from 0.
        """
        from airconditioner.runtime.compat import get_parsing_context
        from airconditioner.runtime.compiler import building
        from airconditioner.runtime.loading import load_dags

        wanted = None if dag_ids is None else [dag_ids] if isinstance(dag_ids, str) else list(dag_ids)
        self._usage.requests.append(wanted)
        share = Shard.of((0, 1) if shard is None else shard)
        self._usage.shards = share.total
        blueprint = self._usage.blueprint
        isolate = target is not None and not strict
        # The first shard reads everything, so that the mistakes that reach no game are logged too.
        needs_few = wanted is not None or get_parsing_context().dag_id is not None or (isolate and share.number > 0)
        with building():
            dags = again_if_changed(
                blueprint.folder,
                lambda: load_dags(blueprint.compiler(on_demand=needs_few), wanted, share, isolate=isolate),
            )
        if target is not None:
            target.update(dags)
        return dags
