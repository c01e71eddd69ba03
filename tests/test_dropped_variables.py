import pytest

from airconditioner.runtime.compat import AIRFLOW_3
from tests.support import airflow_home
from tests.support.projects import check, write_project


@pytest.mark.skipif(not AIRFLOW_3, reason="Airflow 2 still has them")
@pytest.mark.parametrize(("dropped", "value"), [("yesterday_ds", "2026-03-03"), ("tomorrow_ds_nodash", "20260305")])
def test_the_hint_for_a_dropped_variable_gives_what_it_gave(dags_folder, dropped, value):
    def project(expression):
        return write_project(dags_folder / "yaml", f'a: {{type: bash, bash_command: "echo {{{{ {expression} }}}}"}}')

    (warning,) = check(project(dropped))

    assert check(project(warning.hint.removeprefix("write "))) == []
    assert str(airflow_home.run(airflow_home.load_file(dags_folder)["jelly"]).outputs["a"]) == value
