"""The constructor call of each task of one game."""

from __future__ import annotations

from typing import Any

from airconditioner.diagnostics import Problems, closest, listing, quote
from airconditioner.lower import imports
from airconditioner.lower.binding import STRUCTURAL, Binder, Bound, Taker, doubts_about
from airconditioner.lower.expansion import KWARGS, Expansion, read_expansion
from airconditioner.lower.params import lower_params
from airconditioner.lower.specs import Call, TaskSpec
from airconditioner.lower.wiring import Wiring
from airconditioner.plan import DagPlan, TaskPlan

_HOOKS = "airconditioner.runtime.hooks"


class TaskLowering:
    """`default_args` are those of the DAG; `params` the game's."""

    def __init__(
        self, plan: DagPlan, binder: Binder, default_args: Bound, params: dict[str, Any], problems: Problems
    ) -> None:
        self._plan = plan
        self._binder = binder
        self._default_args = default_args
        self._params = params
        self._problems = problems
        self._particular = [entry for name, entry in plan.defaults.items() if name not in default_args.named]
        self._inherited: dict[tuple[str, Taker], Bound] = {}
        self.doubts: set[str] = set()

    def lower(self, task: TaskPlan, taker: Taker, wiring: Wiring, group: str | None) -> TaskSpec | None:
        """None if the task cannot be constructed."""
        plan, problems = self._plan, self._problems
        before = len(problems)
        own = self._binder.own(taker, task.args, plan.zone, task.links.outputs, problems)
        inherited = self._inherit(task, taker)
        expansion = read_expansion(task, taker, self._binder, plan.zone, problems)
        inputs = wiring.connect(task, expansion.pulls if expansion else {})
        if len(inherited.kwargs) < len(inherited.named) or not self._has_required(
            task, taker, own, inherited, expansion
        ):
            return None
        params = lower_params(task.params, self._binder.installed, problems) if task.params else {}
        if len(problems) > before and Problems(problems[before:]).errors:
            return None

        self.doubts |= own.doubts | inherited.doubts
        defaults = {**taker.type.presets, **inherited.kwargs}
        kwargs = {**own.kwargs, **task.window.beyond(plan.window)}  # Airflow hands on the DAG's dates by itself.
        if task.id in wiring.rules:
            kwargs["trigger_rule"] = wiring.rules[task.id]
        if "start_date" in kwargs:
            self._let_first_instance_start(kwargs, defaults)
        if "run_if" in kwargs or "run_if" in defaults:
            self._add_run_if(taker, kwargs, defaults)
        if task.id in wiring.routes and taker.type.built_in:
            kwargs["routes"] = wiring.routes[task.id]
        elif task.id in wiring.routes:
            self._refuse_labels(task)
        if not taker.type.built_in:
            self.doubts.add(taker.signature.name)
            if not taker.ref.path.startswith("airflow.") and expansion is None:
                params = {**self._params, **params}  # Its constructor may read them.
        if params:
            kwargs["params"] = params
        spec = TaskSpec(task.id, taker.ref, kwargs, wiring.upstream[task.id], group, task, setups=task.links.setups)
        return self._with_defaults(
            spec, taker, defaults, expansion and expansion._replace(inputs={**expansion.inputs, **inputs})
        )

    def _with_defaults(
        self, spec: TaskSpec, taker: Taker, defaults: dict[str, Any], expansion: Expansion | None
    ) -> TaskSpec:
        if expansion is not None:
            self.doubts |= doubts_about({f"mapped {taker.signature.name}": expansion.inputs})
            kwargs = {
                name: value
                for name, value in {**defaults, **spec.kwargs}.items()
                if name not in (expansion.named or ())
            }
            if expansion.by_kwargs:
                return spec._replace(kwargs=kwargs, expand_kwargs=expansion.inputs[KWARGS])
            return spec._replace(kwargs=kwargs, expand=expansion.inputs)
        if taker.is_factory:
            kwargs = {"factory": taker.ref, "arguments": spec.kwargs, "default_args": defaults}
            return spec._replace(
                operator=imports.known("airconditioner.runtime.factories.call_factory", self._binder.installed),
                kwargs=kwargs,
            )
        if not defaults:
            return spec
        # A subclass may pass an argument to its parent by itself; as a default, ours then gives way.
        return spec._replace(
            kwargs={**defaults, **spec.kwargs} if taker.type.built_in else {**spec.kwargs, "default_args": defaults}
        )

    def _inherit(self, task: TaskPlan, taker: Taker) -> Bound:
        key = task.cluster, taker
        if key not in self._inherited:
            zone, outputs = self._plan.zone, task.links.outputs
            of_cluster = self._binder.offered(taker, list(task.inherited.values()), zone, outputs, self._problems)
            weaker = [entry for entry in self._particular if taker.name_of(entry.name) not in of_cluster.named]
            of_game = self._binder.offered(taker, weaker, zone, {}, self._problems)
            self._inherited[key] = Bound(
                {**of_game.kwargs, **of_cluster.kwargs},
                of_game.named | of_cluster.named,
                of_game.doubts | of_cluster.doubts,
            )
        return self._inherited[key]

    def _has_required(
        self, task: TaskPlan, taker: Taker, own: Bound, inherited: Bound, expansion: Expansion | None
    ) -> bool:
        if taker.required <= own.named or (expansion and expansion.named is None):
            return True
        given = own.named.union(
            inherited.named, self._default_args.named, taker.type.presets, (expansion and expansion.named) or ()
        )
        missing = taker.required - given
        refused = [name for name in task.args if name not in STRUCTURAL and not taker.takes(name)]
        # One that was misspelt has its own message.
        unexplained = sorted(name for name in missing if closest(name, refused, cutoff=0.8) is None)
        if unexplained:
            names = listing([quote(name) for name in unexplained])
            message = f"task {quote(task.id)} lacks {names}, which {taker.signature.name} requires"
            self._problems.error(task.variant.type.place, message, f"add '{unexplained[0]}: ...'")
        return not missing

    def _refuse_labels(self, task: TaskPlan) -> None:
        """A custom type that is merely named `branch` would skip nothing."""
        for edge in (edge for other in self._plan.tasks.values() for edge in other.links.all_edges):
            if edge.source == task.id and edge.branch:
                message = f"task {quote(task.id)} chooses no label: a custom type has taken the name 'branch'"
                self._problems.error(edge.place, message, "give the custom type another name")

    def _let_first_instance_start(self, kwargs: dict[str, Any], defaults: dict[str, Any]) -> None:
        """Without catch-up, a task that starts after its game would wait for ever for an instance in the run before."""
        effective = {**self._default_args.kwargs, **defaults, **kwargs}
        if effective.get("depends_on_past") or effective.get("wait_for_downstream"):
            kwargs["ignore_first_depends_on_past"] = effective.get("ignore_first_depends_on_past", True)

    def _add_run_if(self, taker: Taker, kwargs: dict[str, Any], defaults: dict[str, Any]) -> None:
        installed = self._binder.installed
        effective = {**self._default_args.kwargs, **defaults, **kwargs}
        kwargs.pop("run_if", None)
        defaults.pop("run_if", None)
        hook = {
            "condition": effective["run_if"],
            **({"then": effective["pre_execute"]} if effective.get("pre_execute") else {}),
        }
        kwargs["pre_execute"] = Call(imports.known(f"{_HOOKS}.RunIf", installed), hook)
        # The scheduler marks an empty task as a success without starting it, unless it has a callback.
        if getattr(taker.signature.made, "inherits_from_empty_operator", None) is True and not effective.get(
            "on_execute_callback"
        ):
            kwargs["on_execute_callback"] = imports.known(f"{_HOOKS}.do_nothing", installed)
