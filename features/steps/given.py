"""Steps that write the project."""

import os
import shutil
import textwrap

from behave import given

from tests.support import airflow_home
from tests.support.mariadb import find_server, mariadb
from tests.support.projects import ROOT, write, write_project


@given('the file "{name}":')
def a_file(context, name):
    write(context.folder, name, context.text)


@given('the module "{name}" in the dags folder:')
def a_module(context, name):
    write(airflow_home.DAGS, name, context.text)


@given("the DAG file:")
def the_dag_file(context):
    write(airflow_home.DAGS, "dags.py", context.text)


@given("the game jelly, which has all of these tasks:")
def one_game(context):
    write_project(context.folder, context.text)


@given("the game jelly with the task: {task}")
def one_task(context, task):
    write_project(context.folder, task)


@given("the game also says:")
def more_of_the_game(context):
    path = context.folder / "games.yaml"
    replaced = {line.partition(":")[0] for line in context.text.splitlines() if line[:1].isalpha()}
    kept = [line for line in path.read_text().splitlines() if line.strip().partition(":")[0] not in replaced]
    path.write_text("\n".join(kept) + "\n" + textwrap.indent(context.text, "  ") + "\n")


@given('there is no file "{name}"')
def no_file(context, name):
    (context.folder / name).unlink()


@given("the example studio")
def the_studio(context):
    shutil.copytree(ROOT / "examples/yaml", context.folder, dirs_exist_ok=True)


@given('the environment variable {name} is "{value}"')
def a_variable(context, name, value):
    os.environ[name] = value


@given('a MariaDB behind the connection "{conn_id}"')
def a_database(context, conn_id):
    if not find_server():
        reason = "MariaDB or the extra 'mysql' is not installed; scripts/test installs both"
        assert "REQUIRE_SERVICES" not in os.environ, reason
        context.scenario.skip(reason)
        return
    if "database" not in context.shared:
        context.shared["database"] = context.services.enter_context(mariadb())
    context.shared["database"].reset()
    os.environ[f"AIRFLOW_CONN_{conn_id.upper()}"] = context.shared["database"].uri


@given("the database holds:")
def rows(context):
    context.shared["database"].query(context.text)


@given("the database has the studio's tables")
def studio_tables(context):
    context.shared["database"].query((context.folder / "sql/tables.sql").read_text())


@given('a package that offers the task type "{name}" as "{target}"')
def an_entry_point(context, name, target):
    write(airflow_home.DAGS, "extras-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: extras\nVersion: 1.0")
    write(airflow_home.DAGS, "extras-1.0.dist-info/entry_points.txt", f"[airconditioner.task_types]\n{name} = {target}")


@given('a copy of the YAML folder named "{name}"')
def a_copy(context, name):
    shutil.copytree(context.folder, airflow_home.DAGS / name)


@given('the DAG file is replaced by the exported ones in "{name}"')
def exported_files(context, name):
    (airflow_home.DAGS / "dags.py").unlink()
    shutil.rmtree(context.folder)
    assert list((airflow_home.DAGS / name).glob("*_dag.py"))
