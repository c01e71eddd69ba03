"""The expression language: while converting, and as Jinja while a task runs."""

import os
import random
from pathlib import Path

import pytest
from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from airconditioner.diagnostics import Misread, Place, Problems
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.oozie.needs import Needs
from airconditioner.oozie.scope import Scope
from airconditioner.oozie.templates import Templates
from airconditioner.oozie.values import ExpressionError

ROUNDS = int(os.environ.get("SEEDS", 10)) * 150
PROPERTIES = {"two": "2", "half": "0.5", "word": "abc", "yes": "TRUE", "list": "a,b,,", "dotted.name": "d"}
PLACE = Place(OozieSource("test"))
JINJA = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)

CASES = {
    "1 + 2 * 3 - 4": "3",
    "(1 + 2) * -two": "-6",
    "10 - two - 3": "5",
    "7 / two": "3.5",
    "4 div two": "2.0",
    "-7 mod two": "-1",
    "7.5 % two": "1.5",
    "two + half": "2.5",
    "two * '1e1'": "20.0",
    "1 / 0": "Infinity",
    "10000000 * 1.0": "1.0E7",
    "half / 1000": "5.0E-4",
    "9223372036854775807 + two": "-9223372036854775807",
    "null + null": "0",
    "'' + two": "2",
    "10 * GB + KB": str(10 * 2**30 + 1024),
    "two eq 2": "true",
    "two == '2.0'": "false",
    "two == 2.0": "true",
    "'10' lt two": "true",
    "10 lt two": "false",
    "two <= 2 && two >= 2 && !(two != 2)": "true",
    "yes eq true": "true",
    "yes eq 'true'": "false",
    "word eq null": "false",
    "null le null": "true",
    "null lt two": "false",
    "yes or word and false": "true",
    "not word": "true",
    "false and word + 1 gt 0": "false",
    "two gt 1 eq true": "true",
    "empty word or empty ''": "true",
    "two gt 1 ? word : 'x'": "abc",
    "two gt 5 ? 1 : two gt 1 ? 2 : 3": "2",
    "null": "",
    "dotted.name": "d",
    r"""concat('it\'s } ', "a \"b\" \\")""": 'it\'s } a "b" \\',
    "concat(two + 1, null)": "3",
    "firstNotNull(null, word)": "abc",
    "firstNotNull('', word)": "",
    "concat(trim(concat(' \t', word)), '.')": "abc.",
    "urlEncode(concat(word, ' é/*~'))": "abc+%C3%A9%2F*%7E",
    r"replaceAll(word, '(a)(?<rest>\\p{Lower}+)', '${rest}-$1\\$')": "bc-a$",
    r"replaceAll(word, '\\Q.\\E|b', null)": "ac",
    "appendAll(list, '/x', ',')": "a/x,b/x",
    "wf:conf('dotted.name')": "d",
    " or ".join(["two eq 1"] * 500 + ["two eq 2"]): "true",
}
MISTAKES = {
    "${1 +}": "it ends too early",
    "${a b}": "'b' is not expected here",
    "${a = 1}": "'=' is not expected here",
    "${}": "it ends too early",
    "${concat('a}": "never closed",
    "${wf:usr()}": "unknown function wf:usr; did you mean 'wf:user'?",
    "${my:own(1)}": "unknown function my:own",
    "${wf:callback('x')}": "no counterpart",
    "${coord:nominalTime()}": "Oozie does not offer coord:nominalTime here",
    "${concat(1)}": "takes 2 argument(s), not 1",
    "${'a' + 1}": "'a' is not a whole number",
    "${1 mod 0}": "division by zero",
    "${replaceAll('a', '(', '')}": "cannot use the regular expression",
    "${" + "trim(" * 41 + "a" + ")" * 41 + "}": "nested past the limit of 40 levels",
    "${" + "(" * 100_000 + "}": "it ends too early",
}


def scope():
    return Scope(
        Path("workflow.xml"),
        Text("wf", PLACE),
        {name: Text(value, PLACE) for name, value in PROPERTIES.items()},
        "workflow",
    )


def translated(text):
    draft = Draft("wf", PLACE, None, set(), Problems(), is_triggered=False)
    template = Templates(scope(), draft, Needs(draft), "workflow").text(Text(text, PLACE), "a")
    if draft.problems.errors:
        raise Misread(*draft.problems.errors[0][:3])
    return template


def rendered(text):
    from airconditioner.runtime.oozie import macros

    return JINJA.from_string(translated(text)).render(params=PROPERTIES, oozie=macros)


@pytest.mark.parametrize("expression", CASES, ids=lambda expression: expression[:40])
def test_an_expression_has_the_same_value_before_and_in_a_run(expression):
    text = f"<${{{expression}}}>"

    assert rendered(text) == scope().known(Text(text, PLACE)) == f"<{CASES[expression]}>"


def test_the_deepest_expression_that_is_allowed_can_be_rendered():
    assert rendered("${" + "trim(yes ? " * 19 + "two + 1" + " : 1)" * 19 + "}") == "3"
    assert rendered("${" + "trim(concat(1, " * 20 + "two" + "))" * 20 + "}") == "1" * 20 + "2"


@pytest.mark.parametrize("text", MISTAKES, ids=lambda text: text[:30])
def test_a_mistake_is_named(text):
    with pytest.raises(Misread) as raised:
        translated(text)

    assert MISTAKES[text] in f"{raised.value.problem.message}; {raised.value.problem.hint}"


def test_plain_text_stays_as_it_is_whatever_jinja_would_make_of_it():
    rng = random.Random(1)
    for _ in range(ROUNDS):
        pieces = rng.choices(
            ["{", "}", "%", "#", "\r", "\n", " ", "'", "\\n", "-", "${word}", "\\${"], k=rng.randint(1, 8)
        )

        assert rendered("".join(pieces)) == "".join(
            {"${word}": "abc", "\\${": "${"}.get(piece, piece) for piece in pieces
        )


def random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice([*PROPERTIES, "0", "3", "2.5", "1e308", "''", "'7'", "'x{{'", "true", "false", "null", "MB"])
    forms = [
        *(f"{{}} {operator} {{}}" for operator in "+ - * / % == != < ge and || mod".split()),  # noqa: SIM905
        *["({})", "-{}", "not {}", "empty {}", "{} ? {} : {}", "concat({}, {})", "trim({})", "firstNotNull({}, {})"],
    ]
    return rng.choice(forms).format(*(random_expression(rng, depth - 1) for _ in range(3)))


def test_random_and_damaged_expressions_give_one_value_or_a_message():
    rng, values = random.Random(2), 0

    def outcome(evaluate):
        try:
            return evaluate()
        except (Misread, ExpressionError):
            return None

    for _ in range(ROUNDS):
        text = list(f"<${{{random_expression(rng, 4)}}}>")
        for _ in range(rng.choice([0, 0, 1, 3])):
            text[rng.randrange(len(text))] = rng.choice("(){}[]'\"\\.,:?$ 9é")
        written = "".join(text)
        known = outcome(lambda: scope().known(Text(written, PLACE)))  # noqa: B023
        template = outcome(lambda: translated(written))  # noqa: B023
        if (
            template is not None
            and "\0" not in (known or "")
            and "params[" not in template.replace("params['dotted.name']", "")
            and not set(template) & set("é9")
            and known is not None
        ):
            values += 1
            assert rendered(written).strip() == known, written

    assert values > ROUNDS / 10
