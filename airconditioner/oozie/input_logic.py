"""Whether a run's inputs are there, by a coordinator's <input-logic>."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from airconditioner.oozie.values import whole

# For each input, its URIs and whether each is there. None while it is not known which they are.
Instances = Mapping[str, list[tuple[str, bool]] | None]
Rule = Mapping[str, Any]
KINDS = ("and", "or", "combine")


class Verdict(NamedTuple):
    """`waiting` holds back the alternatives that come after it."""

    state: Literal["met", "unmet", "waiting"]
    uris: list[str]


def judge(rule: Rule, instances: Instances, waited: timedelta, inherited: Rule | None = None) -> Verdict:
    """A rule has the key `input`, `and`, `or` or `combine`. Its `min` and `wait` hold for the rules inside it too."""
    options = _options(rule, inherited)
    if "and" in rule or "or" in rule:
        verdicts = [judge(inner, instances, waited, options) for inner in rule.get("and") or rule.get("or") or ()]
        deciding = (verdict for verdict in verdicts if verdict.state != ("met" if "and" in rule else "unmet"))
        uris = [uri for verdict in verdicts for uri in verdict.uris]
        return next(deciding, Verdict("met", uris) if "and" in rule else Verdict("unmet", []))
    sources = [instances[name] for name in rule.get("combine") or [rule["input"]]]
    if None in sources:
        return Verdict("unmet", [])
    wanted = sources[0] or []
    # Each instance comes from the first of the combined inputs that has it.
    choices = ([source[at] for source in sources if source and at < len(source)] for at in range(len(wanted)))
    found = [uri for choice in choices for uri in [uri for uri, there in choice if there][:1]]
    if len(found) == len(wanted):
        return Verdict("met", found)
    if waited < timedelta(minutes=whole(options.get("wait"))):
        return Verdict("waiting", [])
    return (
        Verdict("met", found) if "min" in options and 0 <= whole(options["min"]) <= len(found) else Verdict("unmet", [])
    )


def named_results(rule: Rule, instances: Instances, inherited: Rule | None = None) -> dict[str, list[str]]:
    """What coord:dataIn gives for each rule that has a `name`."""
    results = {rule["name"]: judge(rule, instances, timedelta.max, inherited).uris} if "name" in rule else {}
    for inner in rule.get("and") or rule.get("or") or ():
        results.update(named_results(inner, instances, _options(rule, inherited)))
    return results


def _options(rule: Rule, inherited: Rule | None) -> Rule:
    return {**(inherited or {}), **{key: rule[key] for key in ("min", "wait") if key in rule}}
