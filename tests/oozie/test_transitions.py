"""Single rules of the control flow, which the random workflows of test_control_flow.py seldom or never meet."""

import pytest

from airconditioner.oozie.draft import Way
from tests.oozie import apps
from tests.oozie.apps import fork

TRUE, FALSE = apps.shell("true"), apps.shell("false")
JOIN = '<join name="j" to="end"/>'
SHARED = [fork("f", "a", "b"), apps.action("a", TRUE, "j", "note"), apps.action("b", FALSE, "j", "note")]


def tasks(folder, *nodes, **files):
    children = {f"{name}/workflow.xml": text for name, text in files.items()}
    return apps.drafts(folder, {"workflow.xml": apps.workflow(*nodes), **children})["wf"].tasks


def calling(path, name="child", **options):
    return apps.workflow(apps.action("sub", apps.sub_workflow(path), **options), name=name)


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ([fork("f", "a", "j"), apps.action("a", TRUE, "end"), JOIN], "leads to 'end' without its join"),
        ([*SHARED, apps.action("note", TRUE, "j"), JOIN], "several paths of a fork lead through 'note'"),
        ([fork("f", "j", "fail"), JOIN], "no run can get to 'j'"),
        ([apps.action("a", TRUE, attributes='retry-max="1" retry-policy="exponental"')], "'exponental' is not known"),
    ],
)
def test_what_oozie_lets_pass_but_is_hardly_meant_gets_a_warning(nodes, expected, tmp_path):
    assert expected in "".join(apps.problems(tmp_path, apps.workflow(*nodes), "warning"))


def test_a_spare_kill_node_and_empty_paths_of_a_fork_are_no_problem(tmp_path):
    assert apps.drafts(tmp_path, apps.workflow(fork("f", "j", "j"), JOIN))["wf"].problems == []


def test_a_join_that_two_forks_share_waits_for_the_paths_of_the_one_that_ran(tmp_path):
    nodes = [apps.decision("d", {"f": "${x}"}, "g"), fork("f", "a", "b"), fork("g", "c", "e"), JOIN]

    found = tasks(tmp_path, *nodes, *(apps.action(name, TRUE, "j") for name in "abce"))

    joins = [[way.task for (way,) in found[join].needs] for join in ("j", "j_2")]
    assert sorted(joins) == [["a", "b"], ["c", "e"]]


def test_each_join_of_nested_forks_waits_for_its_own_paths(tmp_path):
    nodes = [fork("f", "g", "c"), fork("g", "a", "b"), '<join name="k" to="j"/>', JOIN]

    found = tasks(tmp_path, *nodes, *(apps.action(name, TRUE, ok) for name, ok in ("ak", "bk", "cj")))

    assert (found["k"].needs, found["j"].needs) == ([[Way("a")], [Way("b")]], [[Way("k")], [Way("c")]])


def test_the_cases_of_a_decision_keep_their_order(tmp_path):
    found = tasks(tmp_path, apps.decision("d", {"fail": "${x}", "end": "${y}"}, "end"))

    assert [case["then"] for case in found["d"].settings["cases"]] == ["fail", "end"]


@pytest.mark.parametrize(("error", "handled"), [("fail", False), ("end", True)])
def test_a_failure_in_a_sub_workflow_is_fatal_only_if_each_caller_goes_to_a_kill(error, handled, tmp_path):
    call = apps.action("sub", apps.sub_workflow("../child"), error=error)
    files = {"main/workflow.xml": apps.workflow(call), "child/workflow.xml": apps.workflow(apps.action("a", TRUE))}

    found = apps.drafts(tmp_path, files)["wf"].tasks

    assert found["sub.fail"].needs == [[Way("sub.a", failed=True, handled=handled)]]
    assert Way("sub.fail", failed=True, handled=handled) in found[error].needs[0]


def test_nested_sub_workflows_share_the_outermost_ones_group(tmp_path):
    found = tasks(tmp_path, apps.action("top", apps.sub_workflow("a")), a=calling("../b"), b=apps.workflow(name="b"))

    assert {task.group for task_id, task in found.items() if task_id.startswith("top")} == {"top"}


def test_counters_are_kept_for_an_action_of_a_sub_workflow(tmp_path):
    child = apps.workflow(apps.action("a", "<map-reduce/>", "b"), apps.echo("b", n="${hadoop:counters('a')}"), name="c")

    assert tasks(tmp_path, apps.action("sub", apps.sub_workflow("c")), c=child)["sub.a"].settings.get("counters")


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('retry-max="2"', (2, "10m", False)),
        ('retry-max="2" retry-interval="3" retry-policy="Exponential"', (2, "3m", True)),
        ('retry-max="2" retry-interval="0" retry-policy="periodic"', (2, "0m", False)),
        ('retry-max="-1" retry-interval="3"', (None, None, None)),
    ],
)
def test_retries(attributes, expected, tmp_path):
    settings = tasks(tmp_path, apps.action("a", TRUE, attributes=attributes))["a"].settings

    assert tuple(map(settings.get, ("retries", "retry_delay", "retry_exponential_backoff"))) == expected


@pytest.mark.parametrize(("propagate", "params"), [(True, {"day", "place"}), (False, set())])
def test_a_retried_sub_workflow_is_triggered_with_what_its_parent_propagates(propagate, params, tmp_path):
    call = apps.action("sub", apps.sub_workflow("${place}", propagate=propagate), attributes='retry-max="1"')
    files = {
        "workflow.xml": apps.workflow(call),
        "job.properties": "place=child",
        "child/workflow.xml": apps.workflow(apps.action("a", apps.shell("${day}")), name="child"),
    }

    draft = apps.drafts(tmp_path, files)["wf"]

    expected = {"type": "oozie_trigger", "trigger_dag_id": "child", "propagate": propagate, "retries": 1}
    assert draft.tasks["sub"].settings.items() >= expected.items()
    assert set(draft.params) == params


def test_a_trigger_waits_for_its_workflow(dags_folder):
    assert apps.load(dags_folder, calling("/elsewhere"))["child"].get_task("sub").wait_for_completion


def test_the_wf_functions_see_all_tasks_of_a_node_and_all_kills_of_a_sub_workflow(dags_folder):
    asked = {"note": "${wf:transition('note')}", "code": "${wf:errorCode('sub')}", "why": "${wf:errorMessage('sub')}"}
    nodes = [
        *[fork("f", "a", "b", "c"), *SHARED[1:], apps.action("c", TRUE, "j", "note"), apps.action("note", TRUE, "j")],
        '<join name="j" to="sub"/>',
        apps.action("sub", apps.sub_workflow("child"), "end", "tell"),
        apps.echo("tell", **asked),
    ]
    child = apps.workflow(apps.decision("d", {"fail": "${true}"}, "end"), name="child")

    run = apps.run(dags_folder, {"workflow.xml": apps.workflow(*nodes), "child/workflow.xml": child})

    assert run.outputs["tell"] == {"note": "j", "code": "JA009", "why": "sub failed; see its log"}


def test_a_failure_that_a_sub_workflow_got_over_is_not_its_parents_last_error(dags_folder):
    files = {
        "workflow.xml": apps.workflow(
            apps.action("first", FALSE, "end", "sub"),
            apps.action("sub", apps.sub_workflow("child"), "tell"),
            apps.echo("tell", last="${wf:lastErrorNode()}"),
        ),
        "child/workflow.xml": apps.workflow(apps.action("x", FALSE, "end", "end"), name="child"),
    }

    assert apps.run(dags_folder, files).outputs["tell"] == {"last": "first"}


def test_the_message_of_a_failure_is_stored_without_the_password_in_it(dags_folder, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_OOZIE_WF_DB_PASSWORD", '{"conn_type": "generic", "password": "made-up-word"}')
    body = apps.shell("sh", "-c", 'echo "wrong: $0" >&2; exit 1', "${db_password}")

    apps.run(dags_folder, apps.workflow(apps.action("a", body)))

    assert "wrong: ${connection:" in apps.failure_of("a")


def test_the_last_error_node_is_the_latest_also_if_it_is_a_sub_workflow_in_which_no_action_failed(dags_folder):
    last = {"last": "${wf:lastErrorNode()}"}
    nodes = [
        apps.action("first", FALSE, "end", "second"),
        apps.action("second", FALSE, "end", "early"),
        apps.echo("early", "sub", **last),
        apps.action("sub", apps.sub_workflow("child"), "end", "late"),
        apps.echo("late", **last),
    ]
    files = {"workflow.xml": apps.workflow(*nodes), "child/workflow.xml": apps.workflow(name="child", start="fail")}

    run = apps.run(dags_folder, files)

    assert (run.outputs["early"], run.outputs["late"]) == ({"last": "second"}, {"last": "sub"})


def test_a_propagated_property_beats_the_sub_workflows_default_also_inside_another(dags_folder):
    files = {
        "workflow.xml": apps.workflow(apps.action("sub", apps.sub_workflow("child", propagate=True))),
        "job.properties": "day=parent",
        "child/workflow.xml": apps.workflow(apps.echo("a", path="${path}"), name="child"),
        "child/config-default.xml": apps.configuration({"day": "child", "path": "/in/${day}"}),
    }

    assert apps.run(dags_folder, files).outputs["sub.a"] == {"path": "/in/parent"}


def test_a_sub_workflow_that_is_killed_has_failed_even_if_another_path_got_to_its_end(dags_folder):
    nodes = [
        apps.action("sub", apps.sub_workflow("child"), "end", "tell"),
        apps.echo("tell", to="${wf:transition('sub')}"),
    ]
    child = apps.workflow(fork("f", "end", "a"), apps.action("a", FALSE, "fail"), name="child")

    run = apps.run(dags_folder, {"workflow.xml": apps.workflow(*nodes), "child/workflow.xml": child})

    assert run.outputs["tell"] == {"to": "tell"}
