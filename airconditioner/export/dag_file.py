"""One game as a Python file that makes the same calls as the runtime."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from datetime import date, datetime, time, timedelta
from enum import Enum
from pathlib import Path
from typing import Any

from airconditioner.diagnostics import Misread, quote
from airconditioner.export.source_code import Bracketed, Code, Scope, call, lay_out, lines_of, text
from airconditioner.lower.imports import given
from airconditioner.lower.specs import Call, DagSpec, Installed, Pull, Ref, TaskSpec

_RUNTIME = "airconditioner.runtime"


def dag_file(spec: DagSpec, installed: Installed, folder: Path | None) -> str:
    return _Writer(spec, installed, folder).write()


class _Writer:
    def __init__(self, spec: DagSpec, installed: Installed, folder: Path | None) -> None:
        self._spec = spec
        self._locate = installed.locate
        self._folder = folder and Path(os.path.normpath(folder.absolute()))
        self._scope = Scope(["dag"])
        self._variables: dict[str, str] = {}
        self._names_users_code = False  # Such code may read `task.params`.

    def write(self) -> str:
        spec = self._spec
        arguments = {name: self._code(value) for name, value in spec.kwargs.items() if name != "template_searchpath"}
        if folders := [
            self._search_folder(Path(path))
            for path in spec.kwargs.get("template_searchpath") or ()
            if Path(path) != self._folder
        ]:
            arguments["template_searchpath"] = Bracketed("[", [("", folder) for folder in folders], "]")
        blocks = [lay_out(call(self._import("airflow.sdk.DAG"), arguments, text(spec.id)), before="dag = ")]
        for group_id, group in spec.groups.items():
            blocks.append(self._assignment(group_id, self._code(group, dag="dag")))
        blocks += (self._assignment(task.id, self._task(task)) for task in spec.tasks)
        blocks += ["\n".join(self._edges()), self._params()]
        header = '"""An Airflow DAG, exported from YAML by Airconditioner."""'
        return "\n\n".join(filter(None, [header, self._scope.import_block(), *blocks])) + "\n"

    def _assignment(self, node: str, code: Code) -> str:
        self._variables[node] = self._scope.variable(node.replace(".__", "_"))
        return lay_out(code, before=f"{self._variables[node]} = ")

    def _task(self, task: TaskSpec) -> Code:
        kwargs: dict[str, Code] = {"task_id": text(task.id), "dag": "dag"}
        if task.group is not None:
            kwargs["task_group"] = self._variables[task.group]
        kwargs.update((name, self._code(value, task.upstream)) for name, value in task.kwargs.items())
        operator = self._ref(task.operator)
        if task.expand is None and task.expand_kwargs is None:
            return call(operator, kwargs)
        partial = lay_out(call(f"{operator}.partial", kwargs))
        if task.expand is None:
            return call(f"{partial}.expand_kwargs", {}, self._mapped_input(task.expand_kwargs))
        return call(f"{partial}.expand", {name: self._mapped_input(value) for name, value in task.expand.items()})

    def _edges(self) -> Iterator[str]:
        for task in self._spec.tasks:
            name, sources = self._variables[task.id], [self._variables[source] for source in task.upstream]
            if sources:
                upstream = (
                    sources[0] if len(sources) == 1 else Bracketed("[", [("", source) for source in sources], "]")
                )
                yield lay_out(call(f"{name}.set_upstream", {}, upstream))
            if task.setups:
                setups = Bracketed("[", [("", self._variables[setup]) for setup in task.setups], "]")
                yield lay_out(call(f"{name}.as_teardown", {"setups": setups}))
        for edge, label in self._spec.edge_labels.items():
            yield lay_out(call("dag.set_edge_info", {}, *map(text, edge), self._code({"label": label})))

    def _params(self) -> str:
        spec, params = self._spec, self._code(self._spec.params)
        comment = "# Set last: Airflow would otherwise store a copy of them with every task.\n"
        own = (
            task.kwargs.get("arguments", task.kwargs).get("params", {})
            for task in spec.tasks
            if isinstance(task.kwargs.get("arguments", {}), dict)
        )
        if self._names_users_code or any(not params.keys().isdisjoint(spec.params) for params in own):
            return comment + lay_out(call(self._scope.imported(f"{_RUNTIME}.params.attach_params"), {}, "dag", params))
        return comment + lay_out(
            call(self._import("airflow.sdk.definitions.param.ParamsDict"), {}, params), before="dag.params = "
        )

    def _mapped_input(self, value: Any) -> Code:
        return self._code(value, [value.task] if isinstance(value, Pull) else ())

    def _code(self, value: Any, upstream: Collection[str] = (), **more: Code) -> Code:
        if isinstance(value, Ref):
            return self._ref(value)
        if isinstance(value, Call):
            return call(
                self._ref(value.callee), {**{name: self._code(item) for name, item in value.kwargs.items()}, **more}
            )
        if isinstance(value, Pull):
            if value.is_native(upstream):
                return f"{self._variables[value.task]}.output"
            return call(self._scope.imported(f"{_RUNTIME}.outputs.OutputOf"), {}, *map(text, filter(None, value)))
        if isinstance(value, dict):
            return Bracketed(
                "{",
                [
                    (f"{text(key) if isinstance(key, str) else key}: ", self._code(item, upstream))
                    for key, item in value.items()
                ],
                "}",
            )
        if isinstance(value, list):
            return Bracketed("[", [("", self._code(item, upstream)) for item in value], "]")
        if isinstance(value, tuple | set):
            items = sorted(value, key=repr) if isinstance(value, set) else list(value)
            return call(type(value).__name__, {}, self._code(items, upstream))
        return self._scalar(value)

    def _scalar(self, value: object) -> Code:
        if isinstance(value, Enum):
            return call(self._ref(given(type(value))), {}, self._scalar(value.value))
        if isinstance(value, Path):
            return call(self._scope.imported("pathlib.Path"), {}, text(str(value)))
        if isinstance(value, str):
            return lines_of(value)
        if value is None or isinstance(value, int | float):
            return repr(value).replace("e+", "e")
        if isinstance(value, datetime):
            return self._scope.moment(value)
        if isinstance(value, timedelta):
            return self._scope.duration(value)
        if isinstance(value, date | time):
            return (
                f"{self._scope.imported(f'datetime.{type(value).__name__}')}.fromisoformat({text(value.isoformat())})"
            )
        raise Misread(
            self._spec.plan.place,
            f"a {type(value).__name__} from conf cannot be exported",
            "write it as an !object in YAML",
        )

    def _ref(self, ref: Ref) -> str:
        if not ref.path:
            name = getattr(ref.target, "__name__", "a function")
            raise Misread(
                self._spec.plan.place,
                f"an exported file could not import {quote(name)}",
                "move it from the DAG file into a module",
            )
        self._names_users_code |= not ref.path.startswith(("airflow.", "airconditioner."))
        return self._scope.imported(ref.path)

    def _import(self, path: str) -> str:
        return self._scope.imported(self._locate(path))

    def _search_folder(self, path: Path) -> str:
        if self._folder is None or not path.is_relative_to(self._folder):
            return text(str(path))
        inside = text(path.relative_to(self._folder).as_posix())
        return f"str({self._scope.imported('pathlib.Path')}(__file__).parent / {inside})"
