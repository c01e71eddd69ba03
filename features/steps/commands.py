"""Steps that call the command line, in the dags folder."""

import shlex

from behave import then, when

from tests.support import airflow_home
from tests.support.projects import airconditioner


@when("I call: airconditioner {arguments}")
def call(context, arguments):
    context.done = airconditioner(*shlex.split(arguments), cwd=airflow_home.DAGS)
    context.output = context.done.stdout + context.done.stderr


@then("it exits with {status:d}")
def exits(context, status):
    assert context.done.returncode == status, context.output


@then("it prints:")
def prints(context):
    assert context.output.strip() == context.text.strip(), context.output


@then("it prints, in this order:")
def prints_in_order(context):
    rest = context.output
    for line in context.text.splitlines():
        assert line.strip() in rest, f"{line!r} does not follow in:\n{context.output}"
        rest = rest.partition(line.strip())[2]


@then('it does not print "{text}"')
def does_not_print(context, text):
    assert text not in context.output, context.output
