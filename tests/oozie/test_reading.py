"""What a path holds, which ids its DAGs and tasks get, and how each mistake is shown."""

import random

import pytest

from airconditioner import AirconditionerException, DAGBuilder
from airconditioner.diagnostics import render
from airconditioner.oozie import limits
from airconditioner.oozie.estate import Estate
from airconditioner.oozie.yaml_files import yaml_files
from tests.oozie import apps
from tests.oozie.apps import fork, tags
from tests.support import airflow_home
from tests.support.projects import ROOT, write, write_project

TRUE = apps.shell("true")
PLAIN = apps.workflow(apps.action("a", apps.shell("echo", "é & <x>", "${day}")))


def calling(path, name="wf"):
    return apps.workflow(apps.action("sub", apps.sub_workflow(path)), name=name)


MISTAKES = {
    "unknown action": (
        apps.workflow(apps.action("a", '<my-loader xmlns="uri:x"/>')),
        "4: unknown action <my-loader>; write a mapper",
    ),
    "unknown element": (
        apps.workflow(apps.action("a", "<shell><exec>x</exec>\n<arguement/></shell>")),
        "5: <shell> has no element <arguement>; did you mean 'argument'?",
    ),
    "unknown attribute": (
        apps.workflow(apps.action("a", TRUE, attributes='retry-mx="1"')),
        "3: <action> has no attribute 'retry-mx'",
    ),
    "missing element": (apps.workflow(apps.action("a", "<java/>")), "4: <java> lacks <main-class>"),
    "element twice": (
        apps.workflow(apps.action("a", "<shell><exec>x</exec>\n<exec>y</exec></shell>")),
        "5: <shell> takes one <exec>",
    ),
    "two actions": (apps.workflow(apps.action("a", f"{TRUE}\n<fs/>")), "5: an <action> holds exactly one element"),
    "late in a text": (
        apps.workflow(apps.action("a", apps.shell("x", "one\ntwo\n${wf:nope()}"))),
        "6: unknown function wf:nope",
    ),
    "to nowhere": (apps.workflow(apps.action("a", TRUE, "ennd")), "5: there is no node 'ennd'; did you mean 'end'?"),
    "cycle": (
        apps.workflow(apps.action("a", TRUE, "b"), apps.action("b", TRUE, "end", "a")),
        "the transitions go in a circle",
    ),
    "node twice": (
        apps.workflow(apps.action("a", TRUE), apps.action("a", TRUE)),
        "6: node 'a' is defined twice, first at line 3",
    ),
    "lone join": (
        apps.workflow(apps.action("a", TRUE, "j"), '<join name="j" to="end"/>'),
        "5: this leads to the join 'j' from outside any fork",
    ),
    "two joins": (
        apps.workflow(fork("f", "j", "k"), '<join name="j" to="end"/><join name="k" to="end"/>'),
        "end in two joins",
    ),
    "path twice": (
        apps.workflow(fork("f", "a", "a"), apps.action("a", TRUE, "j"), '<join name="j" to="end"/>'),
        "3: the fork starts 'a' twice",
    ),
    "no end": (apps.workflow(start="fail").replace('<end name="end"/>', ""), "1: this workflow has no <end>"),
    "negative interval": (
        apps.workflow(apps.action("a", TRUE, attributes='retry-max="1" retry-interval="-1"')),
        "3: retry-interval is negative",
    ),
    "calls itself": (calling("${wf:appPath()}"), "4: this sub-workflow calls itself: workflow.xml -> workflow.xml"),
    "unknown credential": (
        apps.workflow(apps.action("a", TRUE, attributes='cred="x"')),
        "3: there is no credential 'x'",
    ),
    "bad number": (
        apps.workflow(apps.action("a", TRUE, attributes='retry-max="many"')),
        "3: 'many' is not a whole number",
    ),
    "malformed": (PLAIN.replace("</shell>", "</shel>"), "4: malformed XML"),
    "ampersand": (PLAIN.replace("&amp;", "&"), "write &amp; for &"),
    "empty": ("", "malformed XML"),
    "other root": ("<html/>", "1: <html> is no Oozie workflow"),
    "too deep": (PLAIN.replace("<exec>", "<a>" * 100 + "</a>" * 100 + "<exec>"), "nested past the limit"),
    "circular properties": (
        {"workflow.xml": PLAIN, "job.properties": "a=1\nday=${b}\nb=${day}"},
        "job.properties:2: properties refer to each other in a circle",
    ),
    "growing properties": (
        {"workflow.xml": PLAIN, "job.properties": "\n".join(f"p{n}=${{p{n + 1}}}${{p{n + 1}}}" for n in range(39))},
        "grows past the limit",
    ),
    "bad escape": (
        {"workflow.xml": PLAIN, "job.properties": "a=1\nday=C:\\users"},
        "job.properties:2: \\u is not followed",
    ),
    "mutual calls": (
        {"a/workflow.xml": calling("/apps/b", "a"), "b/workflow.xml": calling("/apps/a", "b")},
        "calls itself: a/workflow.xml -> b/workflow.xml -> a/workflow.xml",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_shown_at_its_line(name, tmp_path):
    files, expected = MISTAKES[name]

    (problem,) = apps.problems(tmp_path, files)

    assert expected in problem


@pytest.mark.parametrize(
    "declaration", ['[<!ENTITY e SYSTEM "file://{file}">]', '[<!ENTITY e "inner">]', 'SYSTEM "file://{file}"']
)
def test_no_entity_or_dtd_is_read(declaration, tmp_path):
    file = write(tmp_path, "outside.dtd", '<!ENTITY e "from outside">')
    text = f"<!DOCTYPE workflow-app {declaration.format(file=file)}>\n" + PLAIN.replace("${day}", "&e;")

    (problem,) = apps.problems(tmp_path / "app", text)

    assert "write the text out" in problem


def test_sub_workflows_that_multiply_are_refused(tmp_path):
    files = {}
    for level in range(30):
        calls = [apps.action(name, apps.sub_workflow(f"../{level + 1}"), ok) for name, ok in ("ab", ("b", "end"))]
        files[f"{level}/workflow.xml"] = apps.workflow(*calls, name=f"w{level}")

    assert "past the limit of 20,000 tasks" in apps.problems(tmp_path, files)[0]


SPELLINGS = {
    "oldest schema": PLAIN.replace("1.0", "0.1").encode(),
    "prefixes": PLAIN.replace("<", "<wf:").replace("<wf:/", "</wf:").replace("xmlns=", "xmlns:wf=").encode(),
    "comments and CDATA": PLAIN.replace(
        "é &amp; &lt;x&gt;", "\n é <!-- <b> ${no --><![CDATA[& <x>]]> <?pi <c>?>\n"
    ).encode(),
    "Latin-1": f'<?xml version="1.0" encoding="ISO-8859-1"?>{PLAIN}'.encode("latin-1"),
    "UTF-16": f'<?xml version="1.0" encoding="UTF-16"?>{PLAIN}'.encode("utf-16"),
    "UTF-16 undeclared": PLAIN.encode("utf-16"),
    "GB18030": f'<?xml version="1.0" encoding="GB18030"?>{PLAIN}'.encode("gb18030"),
    "Windows": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "a DOCTYPE": f"<!DOCTYPE workflow-app>{PLAIN}".encode(),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_each_way_to_save_a_workflow_gives_the_same(name, tmp_path):
    expected = yaml_files([apps.drafts(tmp_path, PLAIN)["wf"]])
    (tmp_path / "workflow.xml").write_bytes(SPELLINGS[name])

    draft = Estate(tmp_path).draft("wf")

    assert (draft.problems.errors, yaml_files([draft])) == ([], expected)


def test_damaged_files_give_messages_and_nothing_else(tmp_path):
    rng, source = random.Random(3), ROOT / "examples/oozie/shop"
    files = {
        path.relative_to(source).as_posix(): path.read_text() for path in sorted(source.rglob("*")) if path.is_file()
    }
    refused = 0
    for _ in range(300):
        name = rng.choice([name for name in files if name.endswith((".xml", ".properties"))])
        lines = files[name].splitlines()
        at = rng.randrange(len(lines))
        spot = rng.randrange(len(lines[at]) + 1)
        scribbled = (
            lines[at][:spot]
            + rng.choice(["", "-", "${", "9", "x", '"', "/", "${a}", " "])
            + lines[at][spot + rng.randint(0, 3) :]
        )
        lines[at] = rng.choice(["", lines[at] * 2, rng.choice(lines), scribbled, scribbled, scribbled])
        drafts = list(apps.drafts(tmp_path, {**files, name: "\n".join(lines)}).values())
        found = [problem for draft in drafts for problem in draft.problems]
        assert all(problem.hint for problem in found), render(found)
        if any(draft.problems.errors for draft in drafts):
            refused += 1
        else:
            yaml_files(drafts)

    assert 50 < refused < 250


def test_ids_come_from_names_or_else_from_paths(tmp_path):
    files = {
        "one/workflow.xml": apps.workflow(name="${team} load"),
        "one/job.properties": "team=sales",
        "two/hdfs/workflow.xml": apps.workflow(name="twice"),
        "deep/three/workflow.xml": apps.workflow(name="twice"),
        "deep/three/other.xml": apps.workflow(name="${unknown}-wf"),
        "four/workflow.xml": apps.workflow(name="default"),
        "pom.xml": "<project/>",
    }

    assert set(apps.drafts(tmp_path, files)) == {"sales_load", "two", "deep.three", "deep.three.other", "four"}
    assert len(apps.problems(tmp_path, files, "warning")) == 4


def test_task_ids_change_only_where_they_must_and_never_collide(tmp_path):
    names = ["a b", "a_b", "a/b", "sub", "sub.x", "x.__y", "é-1.0"]
    nodes = [
        apps.action(name, apps.sub_workflow("child") if name == "sub" else TRUE, ok)
        for name, ok in zip(names, [*names[1:], "end"], strict=True)
    ]

    tasks = apps.drafts(
        tmp_path, {"workflow.xml": apps.workflow(*nodes), "child/workflow.xml": apps.workflow(apps.action("x", TRUE))}
    )["wf"].tasks

    assert [task for task in tasks if not task.endswith(("end", "fail"))] == [
        "a_b_2",
        "a_b",
        "a_b_3",
        "sub",
        "sub.x",
        "sub_x",
        "x._y",
        "é-1.0",
    ]


@pytest.mark.parametrize(
    "path",
    ["${wf:appPath()}/../lib/child", "${nameNode}/user/${wf:user()}/apps/lib/child/workflow.xml", "/apps/lib/child/"],
)
def test_a_sub_workflow_is_found_by_its_path_and_is_no_dag_of_its_own(path, tmp_path):
    files = {
        "main/workflow.xml": calling(path),
        "lib/child/workflow.xml": apps.workflow(apps.action("right", TRUE), name="child"),
        "other/child/workflow.xml": apps.workflow(apps.action("wrong", TRUE), name="other"),
    }

    drafts = apps.drafts(tmp_path, files)

    assert (set(drafts), "sub.right" in drafts["wf"].tasks) == ({"wf", "other"}, True)


def test_a_path_that_names_another_place_is_not_taken_for_a_local_file(tmp_path):
    more = tags("file", "hdfs://nn/data/main/list.txt", "${shared}/list.txt")
    nodes = [
        apps.action("sub", apps.sub_workflow("hdfs://nn/apps/hr/cleanup"), "other"),
        apps.action("other", apps.sub_workflow("${shared}/workflow.xml"), "a"),
        apps.action("a", apps.shell("true", more=more)),
    ]
    files = {
        "sales/main/workflow.xml": apps.workflow(*nodes),
        "sales/main/job.properties": "oozie.wf.application.path=hdfs://nn/apps/sales/main",
        "sales/main/list.txt": "",
        "sales/cleanup/workflow.xml": apps.workflow(name="sales-cleanup"),
    }

    draft = apps.drafts(tmp_path, files)["wf"]

    assert [draft.tasks[task].settings["type"] for task in ("sub", "other")] == ["oozie_trigger"] * 2
    assert (draft.files, list(draft.required)) == ({}, ["shared"])


def test_a_path_that_only_ends_like_a_local_one_is_taken_with_a_warning(tmp_path):
    files = {"main/workflow.xml": calling("/apps/child"), "lib/child/workflow.xml": apps.workflow(name="child")}

    (warning,) = apps.problems(tmp_path, files, "warning")

    assert "'/apps/child' is taken to be 'lib/child/workflow.xml'" in warning


def test_what_real_applications_hold_and_oozie_lets_pass(tmp_path):
    site = apps.configuration({"scratch": "${system:java.io.tmpdir}/${hadoop.tmp.dir}"})
    included = site.replace("</configuration>", '<xi:include xmlns:xi="urn:x" href="more.xml"/></configuration>')
    body = apps.shell("${wf:errorMessage('renamed')}", "${tracker}", more="<job-xml>site.xml</job-xml>")
    files = {
        "workflow.xml": apps.workflow(apps.action("a", body)),
        "site.xml": included,
        "more.xml": apps.configuration({"more": "1"}),
        "config-default.xml": apps.configuration({"tracker": "${tracker}"}),
    }
    (tmp_path / "job.properties").write_bytes("# café\na=1".encode("latin-1"))

    draft = apps.drafts(tmp_path, files)["wf"]

    assert (draft.problems.errors, list(draft.required)) == ([], ["tracker"])
    assert draft.tasks["a"].settings["configuration"] == {
        "scratch": "${system:java.io.tmpdir}/${hadoop.tmp.dir}",
        "more": "1",
        "tracker": "{{ params.tracker }}",
    }


def test_a_sub_workflow_that_is_not_found_is_triggered(tmp_path):
    draft = apps.drafts(tmp_path, calling("${wf:appPath()}/parts/load"))["wf"]

    assert draft.tasks["sub"].settings["trigger_dag_id"] == "parts.load"
    assert "is not found, so the task triggers the DAG 'parts.load'" in render(draft.problems)


def test_what_is_not_carried_over_is_reported(tmp_path):
    more = (
        "<launcher><vcores>2</vcores></launcher><file>gone.sh</file><file>hdfs://nn/far.sh</file>"
        + apps.configuration({"oozie.launcher.x": "1", "oozie.action.shell.setup.hadoop.conf.dir": "true"})
    )
    sla = '<sla:info xmlns:sla="uri:oozie:sla:0.2"/>'
    files = {
        "workflow.xml": apps.workflow(
            apps.action("a", apps.shell("${wf:conf('maybe')}", more=more) + sla), apps.action("spare", TRUE)
        ),
        "job.properties": (
            "oozie.libpath=/x\noozie.wf.workflow.notification.url=http://example.org\n"
            "oozie.wf.subworkflow.classpath.inheritance=true"
        ),
    }

    warnings = "\n".join(apps.problems(tmp_path, files, "warning"))

    for words in (
        "<launcher>",
        "'gone.sh' is not in",
        "far.sh' is not copied",
        "'oozie.launcher.x'",
        "SLA",
        "'spare'",
        "'oozie.libpath'",
        "notification.url",
        "classpath.inheritance",
        "setup.hadoop.conf.dir",
        "'maybe' is not defined",
    ):
        assert words in warnings


def test_oozie_beside_yaml_shares_nothing_but_can_be_waited_for(dags_folder):
    games = """
        default: {platform: x, default_args: {owner: me, start_date: 2026-01-01, retries: 7}, clusters: [all]}
        wf: {}
    """
    write_project(
        dags_folder / "yaml",
        "end: {type: bash, bash_command: ls}",
        games,
        dependencies="end: [{game: coord, task: end}]",
    )
    files = {
        "a/workflow.xml": PLAIN,
        "b/workflow.xml": apps.workflow(name="inner"),
        "b/coordinator.xml": apps.coordinator(),
        "c/workflow.xml": "<broken",
    }
    apps.write_app(dags_folder / "oozie", files)
    write(
        dags_folder,
        "dags.py",
        airflow_home.TWO_LINE_FILE.replace('"yaml"', '"yaml", oozie_path="oozie", oozie_properties={"day": 7}'),
    )

    dags = airflow_home.load_file(dags_folder / "dags.py")

    assert set(dags) == {"wf", "a", "coord", "c"}
    assert (dags["a"].get_task("a").retries, dags["a"].params["day"], dags["wf"].get_task("end").retries) == (0, "7", 7)
    assert "coord.end.__wait" in dags["wf"].task_ids
    assert "malformed XML" in dags["c"].doc_md


def test_a_custom_action_gets_a_mapper(dags_folder):
    def loader(action):
        return {"type": "bash", "bash_command": 'echo "$TABLE"', "env": {"TABLE": action.text("table", required=True)}}

    files = {
        "workflow.xml": apps.workflow(apps.action("a", "<loader><table>${t}</table></loader>")),
        "job.properties": "t=x",
    }
    app = apps.write_app(dags_folder / "app", files)

    dag = DAGBuilder(oozie_path=app, oozie_actions={"loader": loader}).build()["wf"]

    assert (dag.get_task("a").task_type, dag.get_task("a").env) == ("BashOperator", {"TABLE": "{{ params.t }}"})
    with pytest.raises(AirconditionerException, match="<loader> has no element <table>"):
        DAGBuilder(oozie_path=app, oozie_actions={"loader": lambda _: {"type": "dummy"}}).build()


def test_the_stated_limits_are_the_real_ones():
    stated = (ROOT / "docs/oozie.md").read_text()

    assert all(f"| {value:,}" in stated for name, value in vars(limits).items() if name.isupper())
