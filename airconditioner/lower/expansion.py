"""`expand` and `expand_kwargs`: Airflow's dynamic task mapping."""

from __future__ import annotations

from datetime import tzinfo
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Problems, closest, quote
from airconditioner.lower.binding import Binder, Taker
from airconditioner.lower.shapes import ANY, shape
from airconditioner.lower.specs import Pull
from airconditioner.lower.values import Reader
from airconditioner.plan import TaskPlan
from airconditioner.source.nodes import Entry, Map, Scalar, Seq, as_mapping, is_tagged, mismatch

KWARGS = "kwargs"  # The name under which the input of `expand_kwargs` is kept.


class Expansion(NamedTuple):
    """`named` is None where the arguments are known only at run time."""

    inputs: dict[str, Any]
    by_kwargs: bool
    named: frozenset[str] | None

    @property
    def pulls(self) -> dict[str, Pull]:
        return {name: value for name, value in self.inputs.items() if isinstance(value, Pull)}


def read_expansion(task: TaskPlan, taker: Taker, binder: Binder, zone: tzinfo, problems: Problems) -> Expansion | None:
    by_name, by_kwargs = task.args.get("expand"), task.args.get("expand_kwargs")
    stated = by_kwargs or by_name
    if stated is None:
        return None
    if by_name and by_kwargs:
        raise Misread(stated.place, "a task has either 'expand' or 'expand_kwargs'", "remove one of them")
    if taker.is_factory or task.variant.type.text == "branch" or task.links.setups:
        raise Misread(
            stated.place, "a factory function, a branch or a teardown cannot be mapped", "use an operator class"
        )

    def read(entry: Entry, *, many: bool) -> Any:
        if not taker.takes(entry.name):
            refusal = binder.refusal(taker, entry)
            if taker.takes("op_kwargs") and not closest(entry.name, taker.names, cutoff=0.8):
                hint = f"for the function's arguments, write 'expand: {{op_kwargs: [{{{entry.name}: ...}}, ...]}}'"
                raise Misread(entry.place, refusal.problem.message, hint)
            raise refusal
        if entry.name in task.args:
            is_mapping = isinstance(task.args[entry.name].value, Map)
            hint = "move the fixed keys into each mapped item" if is_mapping else "remove one of them"
            problems.error(entry.place, f"{quote(entry.name)} is both mapped and fixed", hint)
        whole = many and is_tagged(entry.value, "!output")
        if many and not whole and not isinstance(entry.value, Seq):
            raise _no_list(entry)
        extensions = () if whole else taker.extensions(entry.name)
        reader = Reader(quote(entry.name), zone, binder.installed, problems, extensions, task.links.outputs)
        return reader.read(
            entry.value, shape("list", item=taker.shape(entry.name)) if many else taker.shape(entry.name)
        )

    if by_name:
        inputs = {
            taker.name_of(name): read(entry, many=True) for name, entry in as_mapping(stated.value, "'expand'").items()
        }
        if not inputs:
            raise Misread(stated.place, "'expand' names no argument", "write 'expand: {argument: [...]}'")
        return Expansion(inputs, False, frozenset(inputs))
    if is_tagged(stated.value, "!output"):
        reader = Reader("'expand_kwargs'", zone, binder.installed, problems, (), task.links.outputs)
        return Expansion({KWARGS: reader.read(stated.value, ANY)}, True, None)
    if not isinstance(stated.value, Seq):
        raise mismatch(stated.value, "'expand_kwargs'", "a list of mappings or an !output")
    calls = [
        {
            taker.name_of(name): read(entry, many=False)
            for name, entry in as_mapping(item, "each item of 'expand_kwargs'").items()
        }
        for item in stated.value
    ]
    return Expansion({KWARGS: calls}, True, frozenset(set.intersection(*map(set, calls))) if calls else None)


def _no_list(entry: Entry) -> Misread:
    misread = mismatch(entry.value, f"{quote(entry.name)} under 'expand'", "a list or an !output")
    if isinstance(entry.value, Map):
        hint = "list one mapping for each instance, or let a task return them and write '!output TASK'"
    elif isinstance(entry.value, Scalar) and "{{" in entry.value.text:
        hint = "Airflow maps before it renders; let a task return the list, and write '!output TASK'"
    else:
        return misread
    return Misread(misread.problem.place, misread.problem.message, hint)
