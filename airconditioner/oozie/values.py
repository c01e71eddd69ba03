"""The operators of Oozie's expression language, with the coercions of the JSP 2.0 specification."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

_LONG = re.compile(r"[-+]?[0-9]{1,19}")
_DOUBLE = re.compile(r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|NaN|Infinity)")


class ExpressionError(Exception):
    """An expression has no value."""

    def __init__(self, message: str, hint: str = "mend the value") -> None:
        super().__init__(message)
        self.hint = hint


def text(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "", True: "true", False: "false"}[value]
    if isinstance(value, float):
        return _double_text(value)
    if type(value) is dict:
        return "{" + ", ".join(f"{key}={text(item)}" for key, item in value.items()) + "}"
    return str(value)


def truth(value: object) -> bool:
    if value is None or isinstance(value, bool | str):
        return text(value).lower() == "true"
    raise ExpressionError(f"{text(value)!r} is neither true nor false")


def whole(value: object) -> int:
    if value is None or value == "":
        return 0
    if isinstance(value, str) and _LONG.fullmatch(value) and -(2**63) <= int(value) < 2**63:
        return int(value)
    if isinstance(value, float):
        return 0 if math.isnan(value) else int(max(-(2**63), min(value, 2**63 - 1)))
    if type(value) is int:
        return value
    raise ExpressionError(f"{text(value)!r} is not a whole number")


def fraction(value: object) -> float:
    if value is None or value == "":
        return 0.0
    if type(value) in (int, float) or (isinstance(value, str) and _DOUBLE.fullmatch(value.strip())):
        return float(str(value))
    raise ExpressionError(f"{text(value)!r} is not a number")


def add(left: object, right: object) -> float:
    return _calculate(operator.add, left, right)


def subtract(left: object, right: object) -> float:
    return _calculate(operator.sub, left, right)


def multiply(left: object, right: object) -> float:
    return _calculate(operator.mul, left, right)


def negate(value: object) -> float:
    return _calculate(operator.mul, value, -1)


def divide(left: object, right: object) -> float:
    if left is None and right is None:
        return 0
    top, bottom = fraction(left), fraction(right)
    return top / bottom if bottom else top * math.copysign(math.inf, bottom)


def remainder(left: object, right: object) -> float:
    def with_sign_of_left(top: Any, bottom: Any) -> Any:
        if isinstance(top, float):
            return math.fmod(top, bottom) if bottom and not math.isinf(top) else math.nan
        if not bottom:
            raise ExpressionError("division by zero")
        return abs(top) % abs(bottom) * (-1 if top < 0 else 1)

    return 0 if left is None and right is None else _calculate(with_sign_of_left, left, right)


def eq(left: object, right: object) -> bool:
    return left is right if left is None or right is None else _compare(operator.eq, left, right)


def ne(left: object, right: object) -> bool:
    return not eq(left, right)


def lt(left: object, right: object) -> bool:
    return left is not None and right is not None and _compare(operator.lt, left, right)


def gt(left: object, right: object) -> bool:
    return lt(right, left)


def le(left: object, right: object) -> bool:
    return left is right if left is None or right is None else _compare(operator.le, left, right)


def ge(left: object, right: object) -> bool:
    return le(right, left)


def empty(value: object) -> bool:
    return value is None or (isinstance(value, str | Mapping) and not value)


def item(mapping: object, key: object) -> object:
    if mapping is None or key is None:
        return None
    if not isinstance(mapping, Mapping):
        raise ExpressionError(f"{text(mapping)!r} is no map, so it has no {text(key)!r}")
    return mapping.get(key) if isinstance(key, str) else None


def _calculate(operation: Callable[[Any, Any], Any], left: object, right: object) -> float:
    if any(isinstance(side, float) or (isinstance(side, str) and re.search("[.eE]", side)) for side in (left, right)):
        return float(operation(fraction(left), fraction(right)))
    return (int(operation(whole(left), whole(right))) + 2**63) % 2**64 - 2**63  # Java's long wraps around.


def _compare(test: Callable[[Any, Any], bool], left: object, right: object) -> bool:
    kinds = {type(left), type(right)}
    coerce = fraction if float in kinds else whole if int in kinds else truth if bool in kinds else text
    return test(coerce(left), coerce(right))


def _double_text(value: float) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, exponent = f"{Decimal(repr(value)).normalize():E}".split("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"
