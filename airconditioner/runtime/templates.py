"""Reads each Jinja template as its task will, so that `check` finds what would fail at run time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import jinja2
from jinja2 import meta, nodes

from airconditioner.diagnostics import Place, Problems, Source, listing, quote, suggest
from airconditioner.lower.binding import Binder
from airconditioner.lower.specs import DagSpec
from airconditioner.plan import TaskPlan, setting
from airconditioner.runtime import compat
from airconditioner.source.nodes import Map, Node, Scalar, Seq, describe

_CONDITIONS = ("run_if", "cases")  # Rendered by our own operators.
_NEVER_RENDERED = ("queue", "pool", "owner", "outlets")
_SETTINGS_OF_JINJA = ("jinja_environment_kwargs", "user_defined_filters", "user_defined_macros", "template_searchpath")
# Variables that Airflow 3 has dropped.
_SUCCESSORS = {
    "execution_date": "logical_date",
    "next_execution_date": "data_interval_end",
    "prev_execution_date_success": "prev_data_interval_start_success",
    "next_ds": "data_interval_end | ds",
    "next_ds_nodash": "data_interval_end | ds_nodash",
    "yesterday_ds": "macros.ds_add(ds, -1)",
    "yesterday_ds_nodash": "macros.ds_add(ds, -1) | replace('-', '')",
    "tomorrow_ds": "macros.ds_add(ds, 1)",
    "tomorrow_ds_nodash": "macros.ds_add(ds, 1) | replace('-', '')",
}


class _Findings(NamedTuple):
    problems: Problems
    params: list[tuple[str, Place]]
    pulled: list[tuple[str, Place]]


class TemplateChecker:
    """Games share most templates, so each is parsed once."""

    def __init__(self, binder: Binder, defined_tasks: Iterable[str]) -> None:
        self._binder = binder
        self._defined_tasks = {name.rpartition("/")[2] for name in defined_tasks}
        self._known: dict[tuple[Place, str, tuple[str, ...], str], _Findings] = {}
        self._files: dict[str, Source] = {}
        self._variables = compat.context_keys()

    def check(self, spec: DagSpec, dag: compat.DAG, problems: Problems) -> None:
        plan, environment = spec.plan, dag.get_template_env()
        variety = repr([spec.kwargs.get(name) for name in _SETTINGS_OF_JINJA])
        for task in plan.tasks.values():
            operator = dag.task_dict.get(task.id) or self._class_of(task)
            _warn_of_unrendered(task, plan.defaults, problems)
            for template, extensions in _templates_of(task, plan.defaults, operator):
                key = template.place, template.text, extensions, variety
                if key not in self._known:
                    self._known[key] = self._read(template, extensions, environment)
                problems += self._known[key].problems
                for name, place in self._known[key].params if plan.params else ():  # A made-up game has none.
                    if name not in plan.params and name not in task.params:
                        hint = suggest(name, [*plan.params, *task.params], "add it to the game's params")
                        problems.warn(place, f"the template uses params.{name}, which the game does not define", hint)
                for name, place in self._known[key].pulled if plan.params and plan.complete else ():
                    if name not in dag.task_dict and name not in self._defined_tasks:  # Other games may have it.
                        message = f"there is no task {quote(name)}, so xcom_pull finds nothing"
                        problems.warn(place, message, suggest(name, plan.tasks, "name one of the game's tasks"))

    def _class_of(self, task: TaskPlan) -> type | None:
        """Stands in for an operator that could not be made."""
        with Problems().noting():
            return self._binder.taker(task.variant.type).signature.made
        return None

    def _read(self, template: Scalar, extensions: tuple[str, ...], environment: jinja2.Environment) -> _Findings:
        found = _Findings(Problems(), [], [])
        if template.text.endswith(extensions):
            hint = "put it beside the YAML; if this is a command and no file to render, end it with a space"
            self._read_file(template.text, template, hint, environment, found, set())
        elif "{" in template.text:
            self._read_text(template, environment, found, set())
        return found

    def _read_file(
        self, name: str, mention: Scalar, hint: str, environment: jinja2.Environment, found: _Findings, seen: set[str]
    ) -> None:
        if name in seen or environment.loader is None:
            return
        seen.add(name)
        source = mention.place.source
        beside = f"{source.short_name.rpartition('/')[0]}/{name}"
        try:
            try:
                text, path, _ = environment.loader.get_source(environment, beside)
            except jinja2.TemplateNotFound:
                text, path, _ = environment.loader.get_source(environment, name)
        except jinja2.TemplateNotFound:
            found.problems.error(mention.place, f"template file {describe(mention)} is missing", hint)
        except (OSError, ValueError):
            found.problems.error(mention.place, f"cannot read template file {describe(mention)}", "save it as UTF-8")
        else:
            whole = Scalar(
                text, text, Place(self._files.setdefault(path or name, Source(path or name, source.kind, text)))
            )
            self._read_text(whole, environment, found, seen)

    def _read_text(self, template: Scalar, environment: jinja2.Environment, found: _Findings, seen: set[str]) -> None:
        try:
            tree = environment.parse(template.text)
            variables = meta.find_undeclared_variables(tree)  # Compiles, and so also finds unknown filters.
        except jinja2.TemplateSyntaxError as error:
            cause = "it does not parse" if template.secret else error.message
            hint = "mend it, or put text that is no Jinja between {% raw %} and {% endraw %}"
            found.problems.error(_place(template, error.lineno, "{"), f"invalid Jinja: {cause}", hint)
            return
        except RecursionError:
            found.problems.error(template.place, "invalid Jinja: it is nested too deeply", "simplify it")
            return
        guarded = _guarded(tree)
        for name in tree.find_all(nodes.Name):
            if (
                name.name in variables
                and name.name not in {*self._variables, *environment.globals, *guarded}
                and not template.secret
            ):
                hint = suggest(name.name, self._variables, f"use one of {listing(sorted(self._variables), 60)}")
                hint = f"write {_SUCCESSORS[name.name]}" if name.name in _SUCCESSORS else hint
                message = f"the template uses {quote(name.name)}, which this Airflow does not provide"
                found.problems.warn(_place(template, name.lineno, name.name), message, hint)
        for param, line in _params_used(tree) if "params" in variables else ():
            if f"params.{param}" not in guarded:
                found.params.append((param, _place(template, line, f"params.{param}")))
        for task, line in () if template.secret else _tasks_pulled(tree):
            found.pulled.append((task, _place(template, line, task)))
        for include in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
            target = getattr(include, "template", None)
            if (
                isinstance(target, nodes.Const)
                and isinstance(target.value, str)
                and not getattr(include, "ignore_missing", False)
            ):
                mention = Scalar(target.value, target.value, _place(template, include.lineno, target.value))
                self._read_file(target.value, mention, "give its path from the YAML folder", environment, found, seen)


def _templates_of(task: TaskPlan, defaults: Map, operator: Any) -> Iterator[tuple[Scalar, tuple[str, ...]]]:
    mapped = task.args.node("expand")
    for field in (*_listed(operator, "template_fields"), *_CONDITIONS):
        name = field.lstrip("_")
        entry = setting(task, defaults, name) or (mapped.get(name) if isinstance(mapped, Map) else None)
        if entry is not None:
            extensions = () if field in _CONDITIONS else _listed(operator, "template_ext")
            yield from ((text, extensions) for text in _texts(entry.value))


def _listed(operator: Any, attribute: str) -> tuple[str, ...]:
    names = getattr(operator, attribute, ())
    return tuple(names) if isinstance(names, list | tuple | set) else ()


def _warn_of_unrendered(task: TaskPlan, defaults: Map, problems: Problems) -> None:
    for entry in filter(None, (setting(task, defaults, name) for name in _NEVER_RENDERED)):
        for text in _texts(entry.value):
            if "{" in text.text:
                message = f"Airflow does not render {quote(entry.name)}, so it stays {describe(text)}"
                problems.warn(text.place, message, 'write !format "{name}" to fill in a param while building')


def _texts(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar) and isinstance(node.value, str):
        yield node
    elif isinstance(node, Map | Seq):
        for inner in [entry.value for entry in node.values()] if isinstance(node, Map) else node:
            yield from _texts(inner)


def _param_name(node: nodes.Node) -> str | None:
    if (
        isinstance(node, nodes.Getattr | nodes.Getitem)
        and isinstance(node.node, nodes.Name)
        and node.node.name == "params"
    ):
        name = node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", None)
        return name if isinstance(name, str) else None
    return None


def _params_used(tree: nodes.Template) -> Iterator[tuple[str, int]]:
    methods = {id(call.node) for call in tree.find_all(nodes.Call)}
    for node in tree.find_all((nodes.Getattr, nodes.Getitem)):
        if id(node) not in methods and (name := _param_name(node)):
            yield name, node.lineno


def _tasks_pulled(tree: nodes.Template) -> Iterator[tuple[str, int]]:
    """The tasks of the same DAG that `xcom_pull` names outright."""
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Getattr) and call.node.attr == "xcom_pull":
            given = dict(zip(("task_ids", "dag_id"), call.args, strict=False))
            given |= {keyword.key: keyword.value for keyword in call.kwargs}
            named = None if "dag_id" in given else given.get("task_ids")
            if isinstance(named, nodes.Const):  # Compiling has folded a list of names into one constant.
                tasks = named.value if isinstance(named.value, list | tuple) else [named.value]
                yield from ((task, call.lineno) for task in tasks if isinstance(task, str))


def _guarded(tree: nodes.Template) -> set[str]:
    """What the template itself expects to be undefined at times."""
    guarded = set()
    for node in tree.find_all((nodes.Filter, nodes.Test, nodes.Compare)):
        if isinstance(node, nodes.Compare) and isinstance(node.expr, nodes.Const) and node.ops[0].op in ("in", "notin"):
            guarded.add(f"params.{node.expr.value}")
        elif (
            isinstance(node, nodes.Filter | nodes.Test)
            and node.name in ("default", "d", "defined", "undefined")
            and node.node
        ):
            guarded.add(node.node.name if isinstance(node.node, nodes.Name) else f"params.{_param_name(node.node)}")
    return guarded


def _place(template: Scalar, line: int, word: str) -> Place:
    """The place of a word on a line of the template, as nearly as it can be told."""
    source, first, column, _ = template.place
    if not source.text:
        return template.place
    is_block = first == 0 or source.lines[first - 1][column - 1 : column] == "|"
    line, start = (min(first + line, len(source.lines)), 0) if is_block else (first, column - 1)
    index = source.lines[line - 1].find(word, start)
    if index < 0:
        return Place(source, line, 1) if is_block else template.place
    return Place(source, line, index + 1, len(word))
