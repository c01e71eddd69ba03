"""Where a property's value comes from, and that it reaches the program as it is."""

import getpass

import pytest

from airconditioner.oozie.estate import Estate
from tests.oozie import apps
from tests.support import airflow_home
from tests.support.projects import write

AWKWARD = """it's "a b" $(touch /tmp/never) `x` {{ 7*7 }} {% if %} {# é \\n ; * & <"""


def test_the_strongest_source_wins_and_references_follow_it(tmp_path):
    sources = ["parameters", "default", "job", "file", "defined"]
    values = [dict.fromkeys("abcde"[at:], source) for at, source in enumerate(sources)]
    head = apps.configuration({**values[0], "all": "${a}-${e}"}, "parameters")
    files = {
        "workflow.xml": apps.workflow(apps.echo("x", all="${all}"), head=head),
        "config-default.xml": apps.configuration(values[1]),
        "job.properties": "\n".join(f"{name} = {value}" for name, value in values[2].items()),
    }
    more = write(tmp_path, "more.properties", "d: file\ne file")

    estate = Estate(apps.write_app(tmp_path / "app", files), values[4], files=[more])

    assert estate.draft("wf").params == {**dict(zip("abcde", sources, strict=True)), "all": "${a}-${e}"}


def test_values_stay_text_wherever_they_come_from(dags_folder):
    nodes = [
        apps.echo(
            "a", "b", file="${awkward}", nested="${outer}", conf="${given}", literal=AWKWARD, brace="{${one}}{{${one}"
        ),
        apps.action("b", apps.sub_workflow("child", {"passed": "${wf:actionData('a')['file']}"})),
    ]
    files = {
        "workflow.xml": apps.workflow(*nodes),
        "child/workflow.xml": apps.workflow(apps.echo("c", passed="${passed}")),
        "job.properties": "one=1\nouter=<${inner.name}>\ninner.name=${awkward}\nawkward="
        + AWKWARD.replace("\\", "\\\\"),
    }

    run = apps.run(dags_folder, files, conf={"given": AWKWARD})

    assert run.outputs["a"] == {
        "file": AWKWARD,
        "nested": f"<{AWKWARD}>",
        "conf": AWKWARD,
        "literal": AWKWARD,
        "brace": "{1}{{1",
    }
    assert run.outputs["b.c"] == {"passed": AWKWARD}


def test_a_run_may_override_a_property_also_inside_another(dags_folder):
    node = apps.echo("a", out="${out}", platform="${platform}", items="${items}", flag="${flag}", user="${wf:user()}")
    files = {
        "workflow.xml": apps.workflow(node),
        "job.properties": "root=/a\nout=${root}/${user.name}\nplatform=web\nitems=3\nflag=false",
    }

    plain = apps.run(dags_folder, files).outputs["a"]
    changed = apps.run(
        dags_folder, files, conf={"root": "/b", "platform_": "tv", "flag": True, "user.name": "etl"}
    ).outputs["a"]

    user = getpass.getuser()
    assert plain == {"out": f"/a/{user}", "platform": "web", "items": "3", "flag": "false", "user": user}
    assert changed == {"out": "/b/etl", "platform": "tv", "items": "3", "flag": "true", "user": "etl"}


def test_an_undefined_property_is_a_required_param_also_inside_a_path(dags_folder):
    head = "<parameters><property><name>unused</name></property></parameters>"
    files = {
        "workflow.xml": apps.workflow(apps.echo("a", path="${out}", other="/x/${day}"), head=head),
        "job.properties": "out=${root}/out",
    }
    dag = apps.load(dags_folder, files)["wf"]

    required = {name for name in dag.params if not dag.params.get_param(name).has_value}

    assert required == {"root", "day", "unused"}
    assert airflow_home.run(dag, conf={"root": "/r", "day": "7", "unused": "u"}).outputs["a"] == {
        "path": "/r/out",
        "other": "/x/7",
    }


@pytest.mark.parametrize(
    ("propagate", "expected"), [(True, "parent parent own child parent"), (False, " child own child given")]
)
def test_a_sub_workflow_sees_its_parents_properties_only_if_they_are_propagated(propagate, expected, dags_folder):
    head = apps.configuration(dict.fromkeys(["both", "set", "default"], "child"), "parameters")
    seen = "[${wf:conf('only')} ${both} ${set} ${default} ${needed}]"
    files = {
        "workflow.xml": apps.workflow(
            apps.action("sub", apps.sub_workflow("${wf:appPath()}/child", {"set": "own"}, propagate))
        ),
        "child/workflow.xml": apps.workflow(apps.echo("a", seen=seen), head=head),
        "job.properties": "only=parent\nboth=parent\nset=parent\nneeded=parent",
    }

    run = apps.run(dags_folder, files, conf={} if propagate else {"child.needed": "given"})

    assert run.outputs["sub.a"] == {"seen": f"[{expected}]"}


def test_what_a_sub_workflow_is_given_is_worked_out_once(dags_folder, tmp_path):
    call = apps.sub_workflow("child", {"was_there": f"${{fs:exists('file://{tmp_path}/x')}}"})
    child = [
        apps.action("make", apps.shell("touch", tmp_path / "x"), "tell"),
        apps.echo("tell", was_there="${was_there}"),
    ]

    run = apps.run(
        dags_folder,
        {"workflow.xml": apps.workflow(apps.action("sub", call)), "child/workflow.xml": apps.workflow(*child)},
    )

    assert run.outputs["sub.tell"] == {"was_there": "false"}


def test_the_configuration_is_layered_in_oozies_order(dags_folder, tmp_path):
    layers = ["global.xml", "own.xml", "config-default.xml", "global", "own"]
    values = {layer: dict.fromkeys("abcde"[at:], f"{layer} ${{x}}") for at, layer in enumerate(layers)}
    head = f"<global><job-xml>global.xml</job-xml>{apps.configuration(values['global'])}</global>"
    own = apps.configuration({**values["own"], "${x}.key": "v", "empty": "${nothing}"})

    def configuration_with(job_xml):
        body = apps.shell(
            "sh", "-c", f"cp $OOZIE_ACTION_CONF_XML {tmp_path}/seen.xml", more=f"<job-xml>{job_xml}</job-xml>{own}"
        )
        files = {name: apps.configuration(values[name]) for name in layers[:3]}
        run = apps.run(
            dags_folder,
            {
                **files,
                "workflow.xml": apps.workflow(apps.action("a", body), head=head),
                "job.properties": "x=1\nnothing=",
            },
        )
        assert run.state == "success"
        return apps.properties_in(tmp_path / "seen.xml")

    far = write(tmp_path, "far.xml", apps.configuration({**values["own.xml"], "kept": "${hadoop.tmp.dir}/x"}))
    expected = {**{key: f"{layer} 1" for key, layer in zip("abcde", layers, strict=True)}, "1.key": "v"}
    assert configuration_with("own.xml") == expected
    assert configuration_with(f"file://{far}") == {**expected, "kept": "${hadoop.tmp.dir}/x"}


def test_the_global_configuration_reaches_a_sub_workflow_as_properties(dags_folder):
    head = f"<global>{apps.configuration({'queue': 'parent'})}</global>"
    files = {
        "workflow.xml": apps.workflow(apps.action("sub", apps.sub_workflow("child")), head=head),
        "child/workflow.xml": apps.workflow(
            apps.echo("a", queue="${queue}"), head=apps.configuration({"queue": "child"}, "parameters")
        ),
    }

    assert apps.run(dags_folder, files).outputs["sub.a"] == {"queue": "parent"}


@pytest.mark.parametrize(
    ("given", "conf"), [({"day": "${wf:actionData('sub')['day']}"}, {}), ({}, {"day": ""}), ({}, {"day": None})]
)
def test_an_empty_property_never_deletes_the_folder_above(given, conf, dags_folder, tmp_path):
    kept = write(tmp_path, "table/yesterday/data", "x")
    deleting = apps.workflow(apps.action("a", f'<fs><delete path="file://{tmp_path}/table/${{day}}"/></fs>'))
    calling = {
        "workflow.xml": apps.workflow(apps.action("sub", apps.sub_workflow("child", given))),
        "child/workflow.xml": deleting,
    }

    run = apps.run(
        dags_folder, calling if given else {"workflow.xml": deleting, "job.properties": "day=today"}, conf=conf
    )

    assert (run.state, kept.exists()) == ("failed", True)


def test_an_empty_value_gives_way_to_a_default(tmp_path):
    files = {
        "workflow.xml": apps.workflow(),
        "job.properties": "a=\nb=",
        "config-default.xml": apps.configuration({"a": "default"}),
    }

    assert apps.drafts(tmp_path, files)["wf"].params == {"a": "default", "b": ""}


def test_a_sub_workflow_keeps_its_parents_group(dags_folder):
    files = {
        "workflow.xml": apps.workflow(apps.action("sub", apps.sub_workflow("child"))),
        "child/workflow.xml": apps.workflow(apps.echo("a", group="${wf:group()}"), name="child"),
        "job.properties": "group.name=sales",
    }

    assert apps.run(dags_folder, files).outputs["sub.a"] == {"group": "sales"}


def test_a_job_xml_that_only_the_run_reads_sees_the_properties_that_shaped_the_dag(dags_folder, tmp_path):
    apps.write_app(tmp_path, {"site.xml": apps.configuration({"home": "${root}"})})
    body = apps.shell("sh", "-c", f"cp $OOZIE_ACTION_CONF_XML {tmp_path}/seen", more="<job-xml>${site}</job-xml>")
    files = {
        "workflow.xml": apps.workflow(apps.action("a", body, "sub"), apps.action("sub", apps.sub_workflow("${root}"))),
        "child/workflow.xml": apps.workflow(name="child"),
        "job.properties": f"root=child\nsite=file://{tmp_path}/site.xml",
    }

    apps.run(dags_folder, files)

    assert apps.properties_in(tmp_path / "seen") == {"home": "child"}


@pytest.mark.parametrize("kind", ["workflow", "coordinator"])
def test_a_parameter_without_a_value_is_required_unless_a_file_defines_it(kind, tmp_path):
    head = "<parameters><property><name>open</name></property><property><name>team</name></property></parameters>"
    files = {"workflow.xml": apps.workflow(name="${team}", head=head), "job.properties": "team=sales"}
    if kind == "coordinator":
        files.update({"workflow.xml": apps.workflow(), "coordinator.xml": apps.coordinator(name="${team}", body=head)})

    draft = apps.drafts(tmp_path, files)["sales"]

    assert (list(draft.required), list(draft.params)) == (["open"], ["open"])
