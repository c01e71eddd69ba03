"""The elements of an fs action and of <prepare> as a task's settings."""

from __future__ import annotations

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.elements import Element
from airconditioner.oozie.fs_operations import OPERATIONS, key_of


def operation(action: Action, element: Element) -> dict[str, str]:
    """It is written like {move: source, target: ...}."""
    takes, surroundings = OPERATIONS[element.name], action.surroundings
    element.expect(*takes.children, attributes=(takes.path, *takes.required, *takes.optional))
    path = element.attribute(takes.path)
    if surroundings.scope.known(path).startswith("hcat:"):
        action.block(element.place, "dropping an HCatalog partition is not supported", "drop it in a hive action")
    stated = {name: element.attribute(name) for name in takes.required}
    stated.update({name: value for name in takes.optional if (value := element.optional_attribute(name))})
    return {
        element.name: (surroundings.templates.path if element.name in ("delete", "move") else action.template)(path),
        **{key_of(name): action.template(value) for name, value in stated.items()},
        **{child.name: "true" for child in element.children},
    }
