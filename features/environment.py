import logging
import os
import sys
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.dont_write_bytecode = True  # Scenarios write modules of one name within the same second.

from tests.support import airflow_home  # noqa: E402

airflow_home.configure()


def before_all(context):
    import airflow

    context.airflow_version = airflow.__version__
    context.services = ExitStack()
    context.shared = {}


def before_scenario(context, scenario):
    airflow_home.clear()
    context.folder = airflow_home.DAGS / "yaml"
    context.folder.mkdir()
    (airflow_home.DAGS / "dags.py").write_text(airflow_home.TWO_LINE_FILE)
    context.environ = dict(os.environ)
    context.logged = []
    logger = logging.getLogger("airconditioner")
    logger.setLevel(logging.WARNING)
    logger.filters = [lambda record: context.logged.append(record.getMessage())]


def after_scenario(context, scenario):
    os.environ.clear()
    os.environ.update(context.environ)


def after_all(context):
    context.services.close()
