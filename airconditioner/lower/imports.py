"""Imports what a dotted path names."""

from __future__ import annotations

import importlib
import re
import sys
from typing import Any

from airconditioner.diagnostics import Misread, quote, suggest
from airconditioner.lower.specs import Installed, Ref
from airconditioner.source.nodes import Scalar

_PROVIDER_FAMILIES = {"apache", "atlassian", "cncf", "common", "dbt", "microsoft"}


def known(path: str, installed: Installed) -> Ref:
    """For paths of our own choosing, which are there."""
    located = installed.locate(path)
    return Ref(located, member(located))


def member(path: str) -> Any:
    """A module's member, by its dotted path."""
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def named(written: Scalar, installed: Installed) -> Ref:
    if not re.fullmatch(r"[^\W\d]\w*([.:][^\W\d]\w*)+", written.text):
        raise Misread(
            written.place, f"{quote(written.text)} is not a dotted path", "write it like my_package.module.name"
        )
    path = installed.locate(written.text.replace(":", "."))
    try:
        return Ref(path, _import(path, written))
    except Misread:
        raise
    except (Exception, SystemExit) as error:  # Importing runs the user's code.
        message = f"cannot import {quote(written.text)}: {error}"
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        raise Misread(written.place, message, _remedy(path, missing)) from None


def given(target: Any) -> Ref:
    """With the path that leads back to the object, if there is one."""
    module, name = getattr(target, "__module__", ""), getattr(target, "__name__", "")
    found = getattr(sys.modules.get(module), name, None) is target
    return Ref(f"{module}.{name}" if found else "", target)


def _import(path: str, written: Scalar) -> Any:
    first, *parts = path.split(".")
    target = importlib.import_module(first)
    for part in parts:
        if hasattr(target, "__path__") and part not in vars(target):
            try:
                target = importlib.import_module(f"{target.__name__}.{part}")
                continue
            except ModuleNotFoundError as error:
                if error.name != f"{target.__name__}.{part}" or (part is not parts[-1] and not hasattr(target, part)):
                    raise
        if not hasattr(target, part):
            hint = suggest(part, dir(target), "check its spelling")
            raise Misread(written.place, f"{quote(target.__name__)} has no {quote(part)}", hint)
        target = getattr(target, part)
    return target


def _remedy(path: str, missing: str | None) -> str:
    if missing is None:
        return "mend that module"
    parts = path.split(".")
    if parts[:2] == ["airflow", "providers"] and len(parts) > 3:
        provider = parts[2 : 4 if parts[2] in _PROVIDER_FAMILIES else 3]
        if ".".join([*parts[:2], *provider, ""]).startswith(missing + "."):
            return "install the provider: pip install apache-airflow-providers-" + "-".join(provider).replace("_", "-")
    return f"check the spelling, or install {quote(missing)}; yours go beside the YAML or the DAG file"
