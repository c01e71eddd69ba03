from collections.abc import Iterator

import pytest

from .stack import Airflow, running_airflow


@pytest.fixture(scope="package")
def airflow(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Airflow]:
    with running_airflow(tmp_path_factory.mktemp("airflow")) as stack:
        yield stack
