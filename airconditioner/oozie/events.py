"""A coordinator's datasets and events as the settings of the task that waits for its inputs."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote as percent_encoded

from airconditioner.diagnostics import Misread, quote, suggest
from airconditioner.oozie import limits
from airconditioner.oozie.datasets import Dataset, check_instances
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text, blaming
from airconditioner.oozie.input_logic import KINDS
from airconditioner.oozie.references import TIME_VARIABLES
from airconditioner.oozie.schedules import processing_zone
from airconditioner.oozie.scope import GAP, Scope, undefined_in, with_references
from airconditioner.oozie.templates import Templates
from airconditioner.oozie.translation import Translation

_DATASET_ATTRIBUTES = ("name", "frequency", "initial-instance", "timezone")


class Events:
    """`names` are, by tag, what coord:dataIn and coord:dataOut may ask for."""

    def __init__(self, coordinator: Element, scope: Scope, translation: Translation) -> None:
        self._scope, self._translation = scope, translation
        self._problems = translation.draft.problems
        self._templates = Templates(scope, translation.draft, translation.needs, "coordinator")
        self._lost_includes: list[Text] = []
        self._compares_zones = False
        self._defined = self._datasets(coordinator.one("datasets"), ())
        self._used: dict[str, dict[str, Text]] = {}
        self.names: dict[str, list[str]] = {"data-in": [], "data-out": []}
        self.assets: list[str] = []
        self.settings: dict[str, Any] = {
            "datasets": self._used,
            "inputs": self._events(coordinator.one("input-events"), "data-in"),
            "outputs": self._events(coordinator.one("output-events"), "data-out"),
        }
        if self._compares_zones:
            zone = scope.known(written := coordinator.attribute("timezone"))
            self.settings["timezone"] = self._templates.text(written, "timezone") if GAP.search(zone) else zone
        if (logic := coordinator.one("input-logic")) and logic.children:
            inputs = list(self.names["data-in"])
            rules = [self._rule(child, inputs) for child in logic.expect("data-in", *KINDS).children]
            self.settings["logic"] = rules[0] if len(rules) == 1 else {"and": rules}

    def _datasets(self, holder: Element | None, including: tuple[Path, ...]) -> dict[str, Element]:
        """The coordinator's own win over included ones."""
        library, found = self._translation.library, dict[str, Element]()
        for include in holder.expect("include", "dataset", "async-dataset").all("include") if holder else ():
            target = self._scope.known(include.text)
            path, _ = located = library.paths.include(target, self._scope)
            library.paths.warn_of_guess(located, target, include.text.place, self._problems)
            if path is None:
                self._lost_includes.append(include.text)
                continue
            if path in including or len(including) > limits.SUB_WORKFLOW_DEPTH:
                raise Misread(
                    include.text.place, f"{quote(library.paths.key(path))} includes itself", "remove the <include>"
                )
            for name, dataset in self._datasets(library.xml(path), (*including, path)).items():
                if found.setdefault(name, dataset) is not dataset:
                    message = f"dataset {quote(name)} is also defined at {found[name].place}, in another included file"
                    raise Misread(dataset.place, message, "rename one of them")
        own: dict[str, Element] = {}
        for dataset in holder.all("dataset", "async-dataset") if holder else ():
            name = self._name(dataset.attribute("name"))
            if own.setdefault(name, dataset) is not dataset:
                raise Misread(dataset.place, f"dataset {quote(name)} is defined twice", "rename one of them")
        return {**found, **own}

    def _events(self, holder: Element | None, tag: str) -> dict[str, Any]:
        events = {}
        for event in holder.expect(tag).children if holder else ():
            with self._problems.noting():
                event.expect("instance", "start-instance", "end-instance", attributes=("name", "dataset", "nocleanup"))
                name = self._name(event.attribute("name"))
                if name in self.names[tag]:
                    raise Misread(event.place, f"{tag} {quote(name)} is defined twice", "rename one of them")
                self.names[tag].append(name)
                events[name] = self._event(event)
        return events

    def _event(self, event: Element) -> dict[str, Any]:
        name = self._use(event.attribute("dataset"))
        if event.name == "data-out":
            self.assets.append(self._asset(name))
        draft, needs, *_ = self._translation
        templates = Templates(self._scope, draft, needs, "instance", dataset=name)
        is_range = not event.all("instance")
        if not is_range and event.all("start-instance", "end-instance"):
            raise Misread(event.place, f"<{event.name}> has both instances and a range", "keep one of the two")
        elements = [event.required("start-instance"), event.required("end-instance")] if is_range else event.children
        instances = [templates.text(element.text, name) for element in elements]
        self._compares_zones |= "zone_offset" in templates.macros
        for pair in [instances] if is_range else [[instance] for instance in instances]:
            if "{{" not in "".join(pair) and all(pair):
                with blaming(pair[0].place):
                    check_instances(*pair)
        return {
            "dataset": name,
            **({"start": instances[0], "end": instances[1]} if is_range else {"instances": instances}),
        }

    def _use(self, written: Text) -> str:
        name = self._name(written)
        dataset = self._defined.get(name)
        if dataset is None and self._lost_includes:
            lost = self._lost_includes[0]
            shown = quote(with_references(self._scope.known(lost)))
            message = f"the file {shown} is not found, and no other defines the dataset {quote(name)}"
            raise Misread(lost.place, message, "put it beside the coordinator")
        if dataset is None:
            raise Misread(
                written.place,
                f"there is no dataset {quote(name)}",
                suggest(name, self._defined, "add it to <datasets>"),
            )
        if dataset.name != "dataset":
            raise Misread(dataset.place, "Oozie itself never implemented <async-dataset>", "write a <dataset>")
        if name not in self._used:
            dataset.expect("uri-template", "done-flag", attributes=_DATASET_ATTRIBUTES)
            texts = {key.replace("-", "_"): dataset.attribute(key) for key in _DATASET_ATTRIBUTES[1:]}
            texts["uri_template"] = Text(
                "".join(map(str.strip, (uri := dataset.required("uri-template").text).split("\n"))), uri.place
            )
            texts.update({"done_flag": flag.text} if (flag := dataset.one("done-flag")) else {})
            self._used[name] = {key: self._templates.text(text, name) for key, text in texts.items()}
            self._check(dataset, {key: self._scope.known(text) for key, text in texts.items()})
        return name

    def _check(self, dataset: Element, known: dict[str, str]) -> None:
        if known["uri_template"].startswith("hcat:"):
            self._translation.draft.clients.add("hive")
        if not any(GAP.search(known[key]) for key in ("frequency", "initial_instance", "timezone")):
            with blaming(dataset.place):
                Dataset.of(known, processing_zone(self._scope))

    def _asset(self, name: str) -> str:
        """An asset stands for all instances: it is the URI up to the first part that changes with time."""
        uri = self._scope.known(self._defined[name].required("uri-template").text)
        segments = uri.split("/")
        changing = (
            at
            for at, segment in enumerate(segments)
            if "${" in segment or set(undefined_in(segment)) & set(TIME_VARIABLES)
        )
        fixed = "/".join(segments[: next(changing, len(segments))]).rstrip("/")
        fixed = percent_encoded(GAP.sub(r"\1", fixed), safe=":/=")
        return (
            fixed if re.fullmatch(r"(?:[\w+.-]+://[^/]*|[^:]*)/.+|[\w+.-]+://[^/]+", fixed) else percent_encoded(name)
        )

    def _rule(self, element: Element, inputs: list[str]) -> dict[str, Any]:
        inner = () if element.name == "data-in" else ("data-in",) if element.name == "combine" else ("data-in", *KINDS)
        element.expect(*inner, attributes=("name", "min", "wait", "dataset"))
        rule: dict[str, Any] = {}
        if element.name == "data-in":
            named = element.attribute("dataset")
            if self._name(named) not in inputs:
                raise Misread(
                    named.place,
                    f"there is no data-in {quote(named)}",
                    suggest(named, inputs, "add it to <input-events>"),
                )
            rule["input"] = self._name(named)
        else:
            rules = [self._rule(child, inputs) for child in element.children or [element.required("data-in")]]
            rule[element.name] = [each["input"] for each in rules] if element.name == "combine" else rules
        for key in ("min", "wait"):
            rule.update({key: self._templates.text(value, key)} if (value := element.optional_attribute(key)) else {})
        if name := element.optional_attribute("name"):
            rule["name"] = self._name(name)
            self.names["data-in"].append(rule["name"])
        return rule

    def _name(self, written: Text) -> str:
        return with_references(self._scope.known(written))
