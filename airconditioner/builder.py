"""`DAGBuilder`, which wires the stages together."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airconditioner.diagnostics import GameException, Place, Problem, Source, exception_for
from airconditioner.model.project import Project
from airconditioner.model.tasks import NO_TASK
from airconditioner.resolve.catalogue import list_games
from airconditioner.shards import Shard
from airconditioner.source.documents import ENVIRONMENT_VARIABLE, holds_yaml, read_conf, read_folder
from airconditioner.source.steadiness import again_if_changed
from airconditioner.task_types import CLASSIC, CustomType, Registry

if TYPE_CHECKING:
    from airconditioner.oozie.actions import Mapper
    from airconditioner.runtime.compat import DAG
    from airconditioner.runtime.compiler import Compiler

# The command line sets this while it runs a DAG file, to learn which builders the file makes.
made_builders: ContextVar[list[DAGBuilder] | None] = ContextVar("made_builders", default=None)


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
        self._dag_file = caller.absolute() if caller.is_file() else None
        here = self._dag_file.parent if self._dag_file else Path.cwd()
        self._conf = conf
        self._folder = None if yaml_path is None else here / yaml_path
        self._oozie = None if oozie_path is None else (here / oozie_path, oozie_properties, oozie_actions)
        self._registry = Registry(custom_task_types)
        self._environment = environment
        self.shards = 1  # For the command line; not a public interface.
        self._requests: list[list[str] | None] = []
        if (made := made_builders.get()) is not None:
            made.append(self)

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
        self._requests.append(wanted)
        share = Shard.of((0, 1) if shard is None else shard)
        self.shards = share.total
        isolate = target is not None and not strict
        # The first shard reads everything, so that the mistakes that reach no game are logged too.
        needs_few = wanted is not None or get_parsing_context().dag_id is not None or (isolate and share.number > 0)
        with building():
            dags = again_if_changed(
                self._folder, lambda: load_dags(self.compiler(on_demand=needs_few), wanted, share, isolate=isolate)
            )
        if target is not None:
            target.update(dags)
        return dags

    @classmethod
    def at(cls, path: Path, environment: str | None = None) -> DAGBuilder:
        """As if a DAG file beside the YAML or XML had made it. For the command line; not a public interface."""
        path = path.absolute()
        if path.is_file() and path.suffix.lower() != ".xml":
            place = Place(Source(str(path), GameException))
            hint = "name the folder that holds games.yaml, or an Oozie application"
            raise exception_for([Problem(place, "this is no folder and no DAG file that this command can read", hint)])
        is_oozie = path.is_file() or not (holds_yaml(path) or next(path.rglob("*.xml"), None) is None)
        if is_oozie and environment and environment != os.environ.get(ENVIRONMENT_VARIABLE):
            place = Place(Source(str(path), GameException))
            raise exception_for([Problem(place, "Oozie applications have no environments", "leave out --env")])
        builder = cls(oozie_path=path) if is_oozie else cls(yaml_path=path, environment=environment)
        builder._dag_file = path.resolve().parent / "dags.py"
        return builder

    def has_built(self, game: str) -> bool:
        """False if each call of `build` left the game out. For the command line; not a public interface."""
        return not self._requests or any(wanted is None or game in wanted for wanted in self._requests)

    def compiler(self, *, on_demand: bool = False) -> Compiler:
        """For the command line; not a public interface."""
        from airconditioner.runtime.compiler import Compiler

        return Compiler(self.project(on_demand=on_demand), self._registry, self._dag_file)

    def project(self, *, on_demand: bool = False) -> Project:
        """Reads it anew. For the command line; not a public interface."""
        if self._folder is None:
            documents = read_conf(self._conf or {})
        else:
            environment = self._environment or os.environ.get(ENVIRONMENT_VARIABLE)
            documents = read_folder(self._folder, environment, on_demand=on_demand)
        if self._oozie is None:
            return Project(documents)
        from airconditioner.oozie.estate import Estate

        return Project(documents, Estate(*self._oozie, taken=list_games(Project(documents))))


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
