"""Steps for the task type xml_to_avro."""

import json
import shutil

import fastavro
from behave import given, then

from tests.support.projects import ROOT, write


def _number(text):
    return int(text.replace(",", ""))


@given("the example catalogue")
def the_catalogue(context):
    shutil.copytree(ROOT / "examples/catalogue", context.folder, dirs_exist_ok=True)


@given('the file "{name}" with {count} scores of 1 point')
def scores(context, name, count):
    write(context.folder, name, "<scores>" + "<score><points>1</points></score>" * _number(count) + "</scores>")


@then('the Avro files in "{name}" hold {count} scores with {points} points')
def avro_files(context, name, count, points):
    assert (context.folder / name / "_SUCCESS").exists(), (context.run, context.logged)
    found = []
    for part in (context.folder / name).glob("part-*.avro"):
        with part.open("rb") as file:
            found += [score["points"] for score in fastavro.reader(file)]
    assert (len(found), sum(found)) == (_number(count), _number(points)), (len(found), sum(found))


@then("task {task:S} returns {expected}")
def returns(context, task, expected):
    assert context.run.outputs[task] == json.loads(expected), context.run


@then("the summary of {task:S} has {expected}")
def summary(context, task, expected):
    assert json.loads(expected).items() <= context.run.outputs[task].items(), context.run


@then('the only folder beside the YAML is "{name}"')
def only_folder(context, name):
    folders = [path.name for path in context.folder.iterdir() if path.is_dir()]
    assert folders == [name], folders
