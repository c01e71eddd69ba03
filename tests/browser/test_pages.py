"""To make the README's picture again: GRAPH_PICTURE=docs/images/graph.png pytest tests/browser -k example"""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from .conftest import EXAMPLES, GAMES
from .pages import Graph, dialog

HELPER = "Airconditioner helper"
SQL = "SQLExecuteQueryOperator"


def test_all_games_are_listed_and_the_broken_one_stands_out(page):
    page.set_viewport_size({"width": 1600, "height": 2400})
    page.goto("/dags")
    for game in EXAMPLES + GAMES:
        expect(page.get_by_role("link", name=game, exact=True)).to_be_visible()

    page.get_by_role("link", name="airconditioner-broken").click()

    expect(page.get_by_role("heading", name="1 Dag", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="refunds", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="finance", exact=True)).to_be_visible()


def test_an_example_shows_its_tasks_and_why_its_helpers_are_there(page, tmp_path):
    graph = Graph(page, "jelly_android")

    graph.expect_nodes(
        {
            "wait_for_events": ("wait_for_events", "TimeDeltaSensor"),
            "wait_for_store_reports": ("wait_for_store_reports", "TimeDeltaSensor"),
            "import_events": ("import_events", "BashOperator"),
            "events_complete": ("events_complete", "SqlSensor"),
            **{task: (task, SQL) for task in ("calc_userbase", "calc_retention", "calc_bookings")},
            "calc_retention.__absent": ("no calc_retention before 2025-01-08", HELPER),
            "calc_retention.__or_absent": ("calc_retention, if it runs", HELPER),
            "publish_report": ("publish_report", "BashOperator"),
        }
    )
    graph.photograph(Path(os.environ.get("GRAPH_PICTURE", tmp_path / "graph.png")))


def test_the_docs_of_a_dag_and_of_a_helper_explain_them(page):
    page.goto("/dags/jelly_ios")
    expect(dialog(page, "Dag Docs")).to_contain_text(re.compile(r"cluster bookings: clusters\.yaml:\d+"))

    page.goto("/dags/jelly_ios/tasks/calc_bookings.__absent")
    expect(dialog(page, "Documentation")).to_contain_text("calc_bookings runs only from 2025-03-01 00:00 UTC.")


def test_groups_hold_their_tasks_and_conditions_can_be_read(page):
    graph = Graph(page, "orders")

    graph.open_groups()

    graph.expect_nodes(
        {
            **{group: (group, "Task Group") for group in ("intake", "storage")},
            **{task: (task, "BashOperator") for task in ("extract", "each_file")},
            **{task: (task, "EmptyOperator") for task in ("use_yesterday", "clean", "compact", "archive")},
            **{task: (task, "EmptyOperator") for task in ("forecast", "report", "reconcile")},
            "route": ("route", "BranchOperator"),
            "list_files": ("list_files", "PythonOperator"),
            "extract.__succeeded": ("if extract succeeded", HELPER),
            "route.__is_small": ("if route chose small", HELPER),
            "each_file.__input_bash_command": ("items of list_files.commands", HELPER),
            "forecast.__absent": ("no forecast before 2100-01-01", HELPER),
            "forecast.__or_absent": ("forecast, if it runs", HELPER),
            "forecast.__watch": ("a failure of forecast fails the run", HELPER),
            "report.__done": ("when report is done", HELPER),
            "payments.settle.__wait_1d_earlier": ("wait for payments: settle, 1d earlier", "ExternalTaskSensor"),
            "run.__outcome": ("a failure fails the run", HELPER),
        }
    )
    graph.expect_edge_labels("if failed", "if large", *["or"] * 4)
    tasks = ("extract", "extract.__succeeded", "clean", "route", "report")
    assert [task for task in tasks if graph.encloses("intake", task)] == ["extract", "extract.__succeeded", "clean"]


def test_an_oozie_workflow_reads_as_its_xml_does(page):
    graph = Graph(page, "nightly")

    graph.expect_nodes(
        {
            **{node: (node, "EmptyOperator") for node in ("split", "merge", "end")},
            **{node: (node, "Shell") for node in ("load-orders", "load-rates", "use-old-rates", "close-books")},
            "is-month-end": ("is-month-end", "BranchOperator"),
            "abort": ("abort", "FailOperator"),
            "load-rates.__failed": ("if load-rates failed", HELPER),
            "load-rates.__succeeded": ("if load-rates succeeded", HELPER),
            "merge.__any_1": ("any way to merge", HELPER),
            "is-month-end.__is_end": ("if is-month-end chose end", HELPER),
            "run.__outcome": ("a failure fails the run", HELPER),
        }
    )
    graph.expect_edge_labels(*["if failed"] * 3, "if chosen", "or", "or")
    for edge in (("split", "load-orders"), ("split", "load-rates"), ("load-rates.__failed", "use-old-rates")):
        expect(graph.edge(*edge)).to_be_attached()


def test_a_broken_game_shows_its_errors_as_they_were_written(page):
    page.goto("/dags/refunds")
    expect(page.get_by_role("link", name=re.compile(r"broken:.*docs"))).to_be_visible()

    docs = dialog(page, "Dag Docs")

    expect(docs).to_contain_text(re.compile(r"tasks\.yaml:\d+: BashOperator has no argument 'bash_comand'"))
    expect(docs).to_contain_text("did you mean 'bash_command'?")
    expect(docs).to_contain_text('echo "<b>{{ ds }}</b>"')
    expect(docs).to_contain_text("but is '<i>*many*</i>'")


def test_values_from_the_trigger_form_reach_the_task_of_a_broken_games_neighbour(airflow, page):
    page.goto("/dags/greeting")
    form = dialog(page, "Trigger Dag")
    expect(form).to_contain_text("How often to say it")
    expect(form.get_by_role("spinbutton", name="times")).to_have_value("2")

    form.get_by_role("spinbutton", name="times").fill("7")
    form.get_by_role("combobox", name="language").click()
    page.get_by_role("option", name="de", exact=True).click()
    form.get_by_role("checkbox", name="loudly").press("Space")
    form.locator("[name=element_name]").fill("Berlin")
    form.locator("[name=element_year]").fill("2030")
    # The guard on requests lets them pass only while the test is inside a call to Playwright.
    with page.expect_response(lambda response: response.request.method == "POST") as posted:
        form.get_by_role("button", name="Trigger", exact=True).click()

    assert posted.value.ok, posted.value.text()
    (run,) = airflow.finished("greeting")
    assert run.state == "success"
    page.goto(f"/dags/greeting/runs/{run.id}/tasks/greet/xcom")
    expect(page.get_by_text("said 8 de True Berlin 2031")).to_be_visible()
