import sys

import pytest

from tests.support import airflow_home

airflow_home.configure()
sys.dont_write_bytecode = True  # Tests write modules of one name within the same second.


@pytest.fixture
def dags_folder():
    """Airflow's dags folder, with the two-line file in it."""
    airflow_home.clear()
    (airflow_home.DAGS / "dags.py").write_text(airflow_home.TWO_LINE_FILE)
    return airflow_home.DAGS
