import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.scheduler.stack import AIRFLOW_3, Airflow, running_airflow
from tests.support.projects import ROOT

PATIENCE = 120_000  # Milliseconds. Only a failing test waits this long.
EXAMPLES = ["bubbles_web", "jelly_android", "jelly_ios", "pearls_ios", "store_reviews", "studio_overview"]
GAMES = ["greeting", "nightly", "orders", "payments", "refunds"]
_SETTINGS = {
    "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "True",
    "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "True",  # The examples would look for their warehouse.
    "AIRFLOW__CORE__PARALLELISM": "4",
    "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "3600",
}
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def airflow(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Airflow]:
    if not AIRFLOW_3:
        pytest.skip("these are the pages of Airflow 3")
    home = tmp_path_factory.mktemp("airflow")
    for folder in (ROOT / "dags", Path(__file__).with_name("dags"), ROOT / "examples"):
        shutil.copytree(folder, home / folder.name, dirs_exist_ok=True)
    with running_airflow(home, _SETTINGS, ui=True) as stack:
        stack.wait("the DAGs", lambda: all(stack.row("serialized_dag", game) for game in EXAMPLES + GAMES))
        yield stack


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise RuntimeError("these tests need Chromium: apt-get install chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_OFFLINE) as started:
        yield started


@pytest.fixture
def page(airflow: Airflow, browser: Browser, tmp_path: Path) -> Iterator[Page]:
    """It reaches nothing but this Airflow. What it showed last is in the test's folder, as page.png."""
    refused = []

    def refuse(route) -> None:
        refused.append(route.request.url)
        route.abort()

    size = {"width": 1600, "height": 1200}
    with browser.new_context(base_url=airflow.url, viewport=size, locale="en-US", service_workers="block") as context:
        context.set_default_timeout(PATIENCE)
        context.route(lambda url: not url.startswith(f"{airflow.url}/"), refuse)
        opened = context.new_page()
        yield opened
        opened.screenshot(path=tmp_path / "page.png")
    assert refused == []
