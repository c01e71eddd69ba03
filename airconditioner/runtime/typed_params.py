"""Checks each `!param` on its own, since Airflow's complaint would not say which one is wrong."""

from __future__ import annotations

from typing import Any

from airconditioner.diagnostics import Misread, Problems, quote, suggest
from airconditioner.lower.specs import Call
from airconditioner.secrets import is_secret

# What Airflow's trigger form reads, and JSON Schema's words that validate nothing.
_FORM_KEYWORDS = {"default", "description", "description_md", "title", "section", "values_display", "examples"}
_DEPENDENT_KEYWORDS = {"then", "else", "minContains", "maxContains", "$defs", "custom_html_form"}
_found_sound: set[str] = set()  # Games share their params, and jsonschema is slow.


def without_bad_params(params: dict[str, Any], *, scheduled: bool, problems: Problems) -> dict[str, Any]:
    sound = {}
    for name, value in params.items():
        with problems.noting():
            if isinstance(value, Call) and (key := repr((value.kwargs, scheduled))) not in _found_sound:
                _check(name, value, scheduled)
                _found_sound.add(key)
            sound[name] = value
    return sound


def _check(name: str, param: Call, scheduled: bool) -> None:
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError

    assert param.place is not None
    known = {*Draft202012Validator.VALIDATORS, *_FORM_KEYWORDS, *_DEPENDENT_KEYWORDS}
    for keyword in sorted(param.kwargs.keys() - known):
        raise Misread(
            param.place, f"!param has no keyword {quote(keyword)}", suggest(keyword, known, "use those of JSON Schema")
        )
    schema = {keyword: value for keyword, value in param.kwargs.items() if keyword != "default"}
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        keyword = str(error.path[0]) if error.path else "its schema"
        message = f"in param {quote(name)}, {quote(keyword)} cannot be {schema.get(keyword)!r}"
        raise Misread(param.place, message, "follow JSON Schema, such as 'type: integer, minimum: 1'") from None
    if "default" not in param.kwargs:
        if scheduled:
            message = f"param {quote(name)} has no default, so a scheduled run would have no value"
            raise Misread(param.place, message, "add 'default: ...', or give the game 'schedule: null'")
        return
    for refusal in Draft202012Validator(schema, format_checker=FormatChecker()).iter_errors(param.kwargs["default"]):
        cause = f"it breaks {quote(str(refusal.validator))}" if is_secret(name) else refusal.message
        raise Misread(
            param.place, f"the default of param {quote(name)} is not valid: {cause}", "change the default or the rule"
        )
