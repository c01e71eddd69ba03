"""`oozie convert`, `oozie report` and `export`, and what becomes of passwords."""

import json
import random
import shutil

import pytest

from airconditioner.oozie.passwords import password_spans
from tests.oozie import apps
from tests.oozie.apps import tags
from tests.oozie.test_control_flow import as_files, random_workflow
from tests.support import airflow_home
from tests.support.projects import ROOT, airconditioner, check, invoke, write

AWKWARD = [
    "007",
    "1e3",
    "0o7",
    "no",
    "null",
    "~",
    "<<",
    "a: b # c",
    "!x",
    "- [",
    "one\n  two\t\n\nthree",
    "'\"",
    "é\u2028\x85",
    "2026-01-01",
    "12:30",
]


def comparable(dags):
    """Without the two things that name the files it came from."""
    stored = {dag_id: airflow_home.serialized(dag) for dag_id, dag in dags.items()}
    return {
        dag_id: {key: value for key, value in dag.items() if key not in ("doc_md", "template_searchpath")}
        for dag_id, dag in stored.items()
    }


@pytest.fixture
def estate(dags_folder):
    app = shutil.copytree(ROOT / "examples/oozie", dags_folder / "app")
    for seed in range(3):
        files = as_files(random_workflow(random.Random(seed)), "log", f"random{seed}/")
        apps.write_app(app, {**files, f"random{seed}/job.properties": "one=1"})
    values = apps.shell("echo", *AWKWARD, "${required}", more=apps.configuration(dict.fromkeys(AWKWARD[:10], "v")))
    apps.write_app(
        app / "awkward",
        {
            "workflow.xml": apps.workflow(apps.action("007", values, "true"), apps.action("true", "<fs/>")),
            "job.properties": "a=007\nb=\nc=true",
        },
    )
    apps.write_app(
        app / "monthly",
        {"workflow.xml": apps.workflow(), "coordinator.xml": apps.coordinator("0 3 L * ?", zone="GMT+05:30")},
    )
    (dags_folder / "from_xml.py").write_text(apps.DAG_FILE)
    return app


def test_converted_yaml_gives_the_same_dags_as_the_xml(estate, dags_folder):
    assert invoke("oozie", "convert", estate, dags_folder / "yaml").exit_code == 0

    from_xml, from_yaml = (
        comparable(airflow_home.load_file(dags_folder / name)) for name in ("from_xml.py", "dags.py")
    )

    assert from_yaml == from_xml
    assert len(from_xml) > 6
    assert check(dags_folder / "yaml") == []


def test_exported_python_runs_without_the_xml(dags_folder, tmp_path):
    files = {
        "workflow.xml": apps.workflow(apps.action("a", apps.shell("run.sh", "${x + 1}", more="<capture-output/>"))),
        "run.sh": "echo got=$1",
        "job.properties": "x=1",
    }
    apps.write_app(tmp_path / "app", files)

    assert airconditioner("export", tmp_path / "app", dags_folder / "out").returncode == 0
    shutil.rmtree(tmp_path / "app")

    assert airflow_home.run(airflow_home.load_file(dags_folder / "out")["wf"]).outputs["a"] == {"got": "2"}


def test_only_the_files_that_actions_name_are_copied_and_none_from_outside(tmp_path):
    outside = write(tmp_path, "outside.txt", "private")
    more = tags("file", "bin/a.sh#b.sh", "/apps/shop/conf/c.txt", "../outside.txt", "link.txt", outside)
    files = {
        "workflow.xml": apps.workflow(apps.action("a", apps.shell("b.sh", more=more))),
        **dict.fromkeys(["bin/a.sh", "conf/c.txt", "lib/d.jar", "notes.txt"], "x"),
    }
    app = apps.write_app(tmp_path / "shop", files)
    (app / "bin/a.sh").chmod(0o755)
    for link in ("link.txt", "lib/link.jar"):
        (app / link).symlink_to(outside)

    assert invoke("oozie", "convert", app, tmp_path / "out").exit_code == 0

    written = {path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*")}
    assert written == {
        "games.yaml",
        "tasks.yaml",
        "clusters.yaml",
        "dependencies.yaml",
        "bin/a.sh",
        "conf/c.txt",
        "lib/d.jar",
    }
    assert (tmp_path / "out/bin/a.sh").stat().st_mode & 0o100


def test_a_failed_conversion_leaves_no_output(tmp_path):
    app = apps.write_app(
        tmp_path / "app",
        {"a/workflow.xml": apps.workflow(name="a"), "b/workflow.xml": apps.workflow(apps.action("x", "<mine/>"))},
    )
    kept = write(tmp_path, "taken/tasks.yaml", "mine")

    broken, taken = (
        invoke("oozie", "convert", app, tmp_path / "out"),
        invoke("oozie", "convert", app / "a", kept.parent),
    )

    assert (broken.exit_code, (tmp_path / "out").exists()) == (1, False)
    assert (taken.exit_code, list(kept.parent.iterdir()), kept.read_text()) == (1, [kept], "mine\n")


SECRETS = {
    "workflow.xml": apps.workflow(
        apps.action(
            "a",
            (
                f"<sqoop><command>import --connect ${{url}} --password "
                f"hunter01</command>{apps.configuration({'fs.s3a.secret.key': 'hunter02'})}</sqoop>"
            ),
            "b",
        ),
        apps.action(
            "b",
            "<sqoop>" + tags("arg", "${early}", "--password", "hunter03", "--password", "${early}") + "</sqoop>",
            "c",
        ),
        apps.action("c", "<hive2><jdbc-url>j</jdbc-url><password>hunter04</password><query>q</query></hive2>", "d"),
        apps.action(
            "d", apps.shell("x", "${dbPassword}", "${nested}", more=tags("env-var", "DB_PASS=hunter05 ;x")), "e"
        ),
        apps.action(
            "e",
            "<git><git-uri>https://me:hunter06@example.org/r</git-uri><destination-uri>/d</destination-uri></git>",
            "f",
        ),
        apps.action("f", apps.sub_workflow("child", {"plain": "hunter07", "api_token": "hunter08"})),
        head=apps.configuration({"other_password": "hunter09"}, "parameters"),
    ),
    "child/workflow.xml": apps.workflow(
        apps.action(
            "g",
            (
                "<java><main-class>M</main-class><java-opts>-Dssl.password=hunter10 -Xmx1g</java-opts>"
                "<arg>--password=${plain}</arg></java>"
            ),
        )
    ),
    "job.properties": "url=jdbc:x://h/db?password=hunter11&a=b\nearly=hunter12\ndbPassword=${alias}\nalias=hunter13\nnested=u:${dbPassword}\nunused.pwd=hunter14\nspare=x;password=hunter15",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("jdbc:oracle:thin:scott/tiger@db", ["tiger"]),
        ("mysql -uroot -ptiger -e x", ["tiger"]),
        ("--db-password tiger --postgresPassword=lion --password-file /x", ["tiger", "lion"]),
        ("-Ddb.password=tiger -Xmx4g", ["tiger"]),
        ("s3n://key:ti/ger@bucket", ["ti/ger"]),
        ("jdbc:sqlserver://h;password={ti;ger};a=b", ["{ti;ger}"]),
        ('{"password": "tiger"} DB_PASSWORD_PROD=lion dbpass=bear', ["tiger", "lion", "bear"]),
        ("/data/pass=2/token=x account_key=5 PWD=/tmp first_pass=x split_token=, use_password=x password=true", []),
        ("${a eq 'password=x'} http://host:8080/a@b", []),
    ],
)
def test_where_a_text_holds_passwords(text, expected):
    assert [text[start:end] for start, end in password_spans(text, one_argument=False)] == expected


def test_no_password_is_written_or_shown(tmp_path):
    app = apps.write_app(tmp_path / "app", SECRETS)
    commands = [
        ["oozie", "convert", app, tmp_path / "out"],
        ["oozie", "report", app],
        ["oozie", "report", app, "--format", "json"],
        ["plan", app],
    ]

    shown = "".join(invoke(*command).output for command in commands)

    written = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "hunter" not in shown + written
    assert all(kept in written for kept in ("-Xmx1g", "&a=b", "https://me:", "oozie_wf_dbpassword"))
    (app / "workflow.xml").write_text(SECRETS["workflow.xml"].replace("</password>", "</pasword>"))
    assert "malformed XML" in (broken := invoke("plan", app).output) and "hunter" not in broken


def test_a_password_reaches_a_sub_workflow_from_its_connection_without_being_stored(dags_folder, tmp_path, monkeypatch):
    monkeypatch.setenv(
        "AIRFLOW_CONN_OOZIE_WF_DB_PASSWORD", json.dumps({"conn_type": "generic", "password": "it's new"})
    )
    child = apps.action("a", apps.shell("sh", "-c", f'echo "$0 $1" > {tmp_path}/seen', "${login}", "${url}"))
    files = {
        "workflow.xml": apps.workflow(
            apps.action("sub", apps.sub_workflow("child", {"login": "me:${urlEncode(db_password)}"}, propagate=True))
        ),
        "child/workflow.xml": apps.workflow(child),
        "job.properties": "db_password=old\nurl=db?p=${db_password}",
    }

    run = apps.run(dags_folder, files)

    assert (tmp_path / "seen").read_text() == "me:it%27s+new db?p=it's new\n"
    assert "new" not in str(run.outputs)


def test_a_retried_sub_workflow_runs_again_as_a_whole(tmp_path):
    script = f'echo "$0" >> {tmp_path}/tries; test $(wc -l < {tmp_path}/tries) = 2'
    call = apps.action(
        "sub", apps.sub_workflow("child", {"own": "b"}, propagate=True), attributes='retry-max="1" retry-interval="0"'
    )
    files = {
        "workflow.xml": apps.workflow(call),
        "child/workflow.xml": apps.workflow(
            apps.action("a", apps.shell("sh", "-c", script, "${handed}${own}")), name="child"
        ),
    }

    done = airconditioner("run", apps.write_app(tmp_path / "app", files), "wf", "--conf", '{"handed": "a"}')

    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "tries").read_text() == "ab\nab\n"
