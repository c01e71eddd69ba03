"""The grammar of Oozie's expression language. Text becomes a list of its plain pieces and its expressions."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from airconditioner.diagnostics import Misread, quote
from airconditioner.oozie import limits
from airconditioner.oozie.files import Text
from airconditioner.oozie.values import ExpressionError

_GRAMMAR = r"""
?start: or_ | or_ "?" start ":" start -> choose
?or_: and_ | or_ ("or" | "||") and_ -> either
?and_: equality | and_ ("and" | "&&") equality -> both
?equality: relation
    | equality ("==" | "eq") relation -> eq
    | equality ("!=" | "ne") relation -> ne
?relation: sum
    | relation ("<" | "lt") sum -> lt
    | relation (">" | "gt") sum -> gt
    | relation ("<=" | "le") sum -> le
    | relation (">=" | "ge") sum -> ge
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: unary
    | product "*" unary -> multiply
    | product ("/" | "div") unary -> divide
    | product ("%" | "mod") unary -> remainder
?unary: value | "-" unary -> negate | ("not" | "!") unary -> invert | "empty" unary -> empty
?value: "(" start ")"
    | value "[" start "]" -> item
    | value "." NAME -> member
    | (NAME | PREFIXED) "(" (start ("," start)*)? ")" -> call
    | NAME -> name
    | STRING -> string
    | NUMBER -> number

PREFIXED.2: /[^\W\d]\w*:[^\W\d]\w*(?=\s*\()/
NAME: /[^\W\d]\w*/
STRING: /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/s
NUMBER: /(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?/
%ignore /\s+/
"""
_PIECE = re.compile(
    r"""\\\$(?=\{)|\$\{(?P<body>(?:[^}'"]++|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")*+)(?P<end>\})?""", re.S
)
_BARE = re.compile(r"(?:connection:)?[A-Za-z_]\w*")
_WORDS = {"true": True, "false": False, "null": None}
_KEYWORDS = {"and", "or", "not", "eq", "ne", "lt", "gt", "le", "ge", "div", "mod", "empty"}
# A run of these is one step, so that its length counts for no depth.
_CHAINS = ("either", "both")
LOGICAL_OPERATORS = ("choose", "invert", *_CHAINS)


class Constant(NamedTuple):
    value: object


class Name(NamedTuple):
    name: str


class Apply(NamedTuple):
    """An operator, or a function with `()` after its name."""

    name: str
    arguments: tuple[Expression, ...]
    depth: int = 1


Expression: TypeAlias = Constant | Name | Apply


class Embedded(NamedTuple):
    expression: Expression
    written: str


def pieces(text: Text) -> list[str | Embedded]:
    found: list[str | Embedded] = []
    plain, done = "", 0
    for match in _PIECE.finditer(text):
        plain += text[done : match.start()]
        done = match.end()
        if match["body"] is None:
            plain += "$"
            continue
        if not match["end"]:
            hint = "close it, and each quote inside it; for a plain ${, write \\${"
            raise Misread(text.place_of(match[0][:20]), "this ${ is never closed", hint)
        try:
            found += [*filter(None, [plain]), Embedded(_parse(match["body"].strip()), match[0])]
        except ExpressionError as error:
            raise Misread(text.place_of(match[0]), f"invalid expression: {error}", "mend it") from None
        plain = ""
    return [*found, *filter(None, [plain + text[done:]])]


@lru_cache(maxsize=4096)
def _parse(body: str) -> Expression:
    if _BARE.fullmatch(body) and body not in _KEYWORDS:  # Most are, and the parser takes a while to build.
        return _name(body)
    from lark import UnexpectedInput

    try:
        parsed: Expression = _parser().parse(body)
    except UnexpectedInput as error:
        found = getattr(error, "token", None) or getattr(error, "char", "")
        raise ExpressionError(f"{quote(str(found))} is not expected here" if found else "it ends too early") from None
    return parsed


@cache
def _parser() -> Any:
    from lark import Lark, Transformer

    class Builder(Transformer[Any, Expression]):
        def __getattr__(self, rule: str) -> Any:
            if rule.startswith("_") or rule.isupper():
                raise AttributeError(rule)
            return lambda children: _build(rule, children)

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=Builder())


def _build(rule: str, children: list[Any]) -> Any:
    first = children[0]
    match rule:
        case "name":
            return _name(str(first))
        case "string":
            return Constant(re.sub(r"""\\(['"\\])""", r"\1", first[1:-1]))
        case "number":
            if first.isdigit() and (len(first) > 19 or int(first) >= 2**63):
                raise ExpressionError(f"{quote(str(first))} is too large for a whole number")
            return Constant(int(first) if first.isdigit() else float(first))
        case "member" if isinstance(first, Name):  # A property is text and has no members, so the dot is in its name.
            return Name(f"{first.name}.{children[1]}")
        case "member":
            return _apply("item", [first, Constant(str(children[1]))])
        case "call":
            return _apply(f"{first}()", children[1:])
    return _apply(rule, children)


def _name(name: str) -> Expression:
    return Constant(_WORDS[name]) if name in _WORDS else Name(name)


def _apply(name: str, arguments: list[Expression]) -> Apply:
    first = arguments[0] if arguments else None
    if name in _CHAINS and isinstance(first, Apply) and first.name == name:
        return Apply(name, (*first.arguments, arguments[1]), max(first.depth, _depth(arguments[1]) + 1))
    depth = 1 + max(map(_depth, arguments), default=0)
    if depth > limits.EXPRESSION_DEPTH:
        raise ExpressionError(f"it is nested past the limit of {limits.EXPRESSION_DEPTH} levels")
    return Apply(name, tuple(arguments), depth)


def _depth(expression: Expression) -> int:
    return expression.depth if isinstance(expression, Apply) else 0
