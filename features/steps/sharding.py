"""Steps about projects that are split over several DAG files."""

from behave import then

from tests.support import airflow_home


@then('the DAG files in "{folder}" hold {listed} between them')
def held_once(context, folder, listed):
    files = sorted((airflow_home.DAGS / folder).glob("*.py"))
    assert len(files) > 1
    assert sorted(dag_id for file in files for dag_id in airflow_home.load_file(file)) == listed.split(", ")
