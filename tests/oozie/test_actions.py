"""The actions that need no Hadoop cluster, run for real."""

import email
import email.policy
import json
import shutil
import subprocess
import tarfile
import zipfile

import pytest

from tests.oozie import apps, servers
from tests.oozie.apps import tags
from tests.support import airflow_home
from tests.support.projects import invoke, write

AWKWARD = """it's "a b" $(id) `id` {{ 1 }} *"""


def one_action(dags_folder, body, files=None, **options):
    properties = f"awkward={AWKWARD}\nwords=x  $(id) *"
    app = {"workflow.xml": apps.workflow(apps.action("a", body)), "job.properties": properties, **(files or {})}
    return apps.run(dags_folder, app, **options)


def test_shell_gets_its_files_archives_libraries_and_variables(dags_folder, tmp_path):
    (dags_folder / "app").mkdir()
    with zipfile.ZipFile(dags_folder / "app/data.zip", "w") as archive:
        archive.writestr("inner/number", "42")
    old = write(tmp_path, "out/old", "x")
    script = """
        echo "argument=$1"
        echo "variable=$VALUE"
        echo "found=$(cat linked d/inner/number helper.txt | tr -d '\\n')"
        echo "path=$(echo "$PATH" | grep -c '^/more:.*/bin')"
        echo not captured >&2
        echo changed > linked
    """
    more = (
        f'<prepare><delete path="file://{old.parent}"/><mkdir path="file://{tmp_path}/new/folder"/></prepare>'
        + tags("env-var", "VALUE=${awkward}", "PATH=/more:$PATH")
        + tags("file", "bin/run.sh", "${wf:appPath()}/conf/a.txt#linked")
        + "<archive>data.zip#d</archive><capture-output/>"
    )
    files = {"bin/run.sh": script, "conf/a.txt": "A", "lib/deep/helper.txt": "H"}

    run = one_action(dags_folder, apps.shell("bin/run.sh", "${awkward}", more=more), files)

    assert run.outputs["a"] == {"argument": AWKWARD, "variable": AWKWARD, "found": "A42H", "path": "1"}
    assert (old.parent.exists(), (tmp_path / "new/folder").is_dir()) == (False, True)
    assert (dags_folder / "app/conf/a.txt").read_text() == "A\n"


def test_a_zips_programs_can_be_started_and_shipped_ones_come_before_the_workers(dags_folder):
    (dags_folder / "app").mkdir()
    with zipfile.ZipFile(dags_folder / "app/tools.zip", "w") as archive:
        archive.writestr("bin/tool", "echo zipped")
    more = "<file>date</file><archive>tools.zip#t</archive><capture-output/>"

    run = one_action(
        dags_folder, apps.shell("sh", "-c", "echo a=$(t/bin/tool) $(date)", more=more), {"date": "echo shipped"}
    )

    assert run.outputs["a"] == {"a": "zipped shipped"}


def test_an_archive_may_link_to_the_workers_files_as_a_virtual_environment_does(dags_folder, tmp_path):
    outside = write(tmp_path, "outside", "a=linked")
    outside.chmod(0o600)
    (tmp_path / "link").symlink_to(outside)
    (dags_folder / "app").mkdir()
    with tarfile.open(dags_folder / "app/env.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "link", "bin/link")

    run = one_action(
        dags_folder, apps.shell("cat", "e/bin/link", more="<archive>env.tar.gz#e</archive><capture-output/>")
    )

    assert (run.outputs.get("a"), outside.stat().st_mode & 0o777) == ({"a": "linked"}, 0o600)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (apps.shell("no-such-program"), "cannot start no-such-program"),
        (
            apps.shell("head", "-c", "2000000", "/dev/zero", more="<capture-output/>"),
            "past the limit of 1,048,576 bytes",
        ),
        ('<fs><delete path="file:///"/></fs>', "is the whole file system"),
        ('<fs><mkdir path="relative"/></fs>', "is not absolute"),
        ("<map-reduce><config-class>a.B</config-class></map-reduce>", "configures the job through Oozie"),
    ],
)
def test_an_action_that_cannot_do_its_work_fails_and_says_why(body, message, dags_folder, monkeypatch):
    monkeypatch.setattr("airconditioner.runtime.oozie.listed_stores.LocalStore.delete", None)

    run = one_action(dags_folder, body)

    assert (run.state, run.states["fail"]) == ("failed", "failed")
    assert message in apps.failure_of("a")


def test_a_missing_file_stops_an_action_before_it_deletes_anything(dags_folder, tmp_path):
    kept = write(tmp_path, "kept", "x")

    one_action(
        dags_folder, apps.shell("true", more=f'<prepare><delete path="file://{kept}"/></prepare><file>gone</file>')
    )

    assert "the application has no file gone" in apps.failure_of("a")
    assert kept.exists()


def test_java_finds_its_jar_in_lib_and_hands_its_output_on(dags_folder, tmp_path):
    source = """
        public class Main {
            public static void main(String[] args) throws Exception {
                java.util.Properties out = new java.util.Properties();
                out.setProperty("argument", args[0]);
                out.setProperty("option", System.getProperty("option"));
                java.io.File conf = new java.io.File(System.getProperty("oozie.action.conf.xml"));
                out.setProperty("conf", "" + conf.isAbsolute());
                out.setProperty("id", System.getProperty("oozie.action.id", "").replace(args[1], "ID"));
                out.setProperty("job", "" + args[1].equals(System.getProperty("oozie.job.id")));
                out.store(new java.io.FileOutputStream(System.getProperty("oozie.action.output.properties")), "");
            }
        }
    """
    subprocess.run(["javac", write(tmp_path, "Main.java", source)], check=True)
    (dags_folder / "app/lib").mkdir(parents=True)
    with zipfile.ZipFile(dags_folder / "app/lib/main.jar", "w") as jar:
        jar.write(tmp_path / "Main.class", "Main.class")
    body = (
        '<java><main-class>Main</main-class><java-opts>${memory} -Doption="a é":${awkward}</java-opts>'
        "<arg>${awkward}</arg><arg>${wf:id()}</arg><capture-output/></java>"
    )

    run = one_action(dags_folder, body, conf={"memory": "-Xms8m -Xmx64m"})

    assert run.outputs["a"] == {
        "argument": AWKWARD,
        "option": f"a é:{AWKWARD}",
        "conf": "true",
        "id": "ID@a",
        "job": "true",
    }


def test_git_clones_a_branch_to_its_destination(dags_folder, tmp_path):
    origin = write(tmp_path, "origin/a.txt", "first").parent
    git = ["git", "-C", origin, "-c", "user.name=tester", "-c", "user.email=tester@example.org"]
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "-m1"],
        ["checkout", "-b", "next"],
        ["mv", "a.txt", "b.txt"],
        ["commit", "-m2"],
        ["checkout", "-"],
    ):
        subprocess.run([*git, *command], check=True, capture_output=True)
    body = (
        f"<git><name-node>file:///</name-node><git-uri>file://{origin}</git-uri><branch>next</branch>"
        f"<destination-uri>{tmp_path}/a copy</destination-uri></git>"
    )

    assert one_action(dags_folder, body).state == "success"
    assert sorted(path.name for path in (tmp_path / "a copy").iterdir()) == [".git", "b.txt"]


def test_email_arrives_as_plain_text_with_its_attachment(dags_folder, tmp_path, monkeypatch):
    report = write(tmp_path, "report.csv", "a,b")
    body = (
        "<email><to>one@example.org, two@example.org</to><cc>three@example.org</cc><bcc>hidden@example.org</bcc>"
        "<subject>${wf:name()} é\n is done</subject><body>a &lt;b&gt;\n${awkward}</body>"
        f"<attachment>file://{report}</attachment></email>"
    )
    with servers.smtp_server() as (connection, envelopes):
        monkeypatch.setenv("AIRFLOW_CONN_SMTP_DEFAULT", json.dumps(connection))
        assert one_action(dags_folder, body).state == "success"

    (envelope,) = envelopes
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert sorted(envelope.rcpt_tos) == [f"{name}@example.org" for name in ("hidden", "one", "three", "two")]
    assert (message["Subject"], message["Bcc"], message["From"]) == ("wf é is done", None, "airflow@example.org")
    assert message["Message-ID"].endswith("@example.org>")
    assert message.get_body(["plain"]).get_content().splitlines() == ["a <b>", AWKWARD]
    assert [(part.get_filename(), part.get_content()) for part in message.iter_attachments()] == [
        ("report.csv", "a,b\n")
    ]


def test_an_email_that_a_recipient_is_refused_fails(dags_folder, monkeypatch):
    body = "<email><to>one@example.org, nobody@example.org</to><subject>s</subject><body>b</body></email>"
    with servers.smtp_server() as (connection, _):
        monkeypatch.setenv("AIRFLOW_CONN_SMTP_DEFAULT", json.dumps(connection))
        assert one_action(dags_folder, body).state == "failed"

    assert "nobody@example.org (550 no such user)" in apps.failure_of("a")


def test_ssh_keeps_values_out_of_the_remote_shell(dags_folder, tmp_path, monkeypatch):
    script = write(tmp_path, "list.sh", 'n=0; for word in "$@"; do n=$((n + 1)); echo "$n=$word"; done')

    def ssh(name, command, ok):
        return apps.action(name, f"<ssh><host>127.0.0.1</host>{command}<capture-output/></ssh>", ok)

    nodes = [
        ssh("whole", tags("command", f"sh {script}") + tags("arg", "${awkward}", '"quoted text"', "a b"), "split"),
        ssh(
            "split",
            tags("command", f"sh {script}") + tags("args", "${words}", '"in ${awkward}"', "$((1 + 1))"),
            "failing",
        ),
        ssh("failing", tags("command", "ls /no/such/folder"), "end"),
    ]
    with servers.ssh_server(tmp_path) as connection:
        monkeypatch.setenv("AIRFLOW_CONN_SSH_DEFAULT", json.dumps(connection))
        run = apps.run(
            dags_folder,
            {"workflow.xml": apps.workflow(*nodes), "job.properties": f"awkward={AWKWARD}\nwords=x  $(id) *"},
        )

    assert list(run.outputs["whole"].values()) == [AWKWARD, "quoted text", "a b"]
    assert list(run.outputs["split"].values()) == ["x", "$(id)", "*", f"in {AWKWARD}", "2"]
    assert "exit code [2]: ls: cannot access" in apps.failure_of("failing")


@pytest.mark.one_airflow
def test_spark_runs_a_python_job_in_local_mode(dags_folder, tmp_path, programs, monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    job = """
        import json, sys
        from pyspark import SparkContext
        import helper
        spark = SparkContext()
        total = spark.parallelize(range(5)).map(helper.square).sum()
        found = [total, sys.argv[2], spark.appName, spark.getConf().get("spark.note"), spark.master]
        json.dump(found, open(sys.argv[1], "w"))
    """
    options = '--conf spark.note="a b" --conf spark.ui.enabled=false\n --driver-memory=512m'
    body = (
        f"<spark><master>local[1]</master><mode>client</mode><name>a job</name>"
        f"<jar>job.py</jar>{tags('spark-opts', options)}{tags('arg', tmp_path / 'out', '${awkward}')}</spark>"
    )

    run = one_action(dags_folder, body, {"lib/job.py": job, "lib/helper.py": "def square(n): return n * n"})

    assert run.state == "success"
    assert json.loads((tmp_path / "out").read_text()) == [30, AWKWARD, "a job", "a b", "local[1]"]


def test_a_converted_application_runs_without_the_original(dags_folder, tmp_path):
    files = {
        "main/workflow.xml": apps.workflow(apps.action("sub", apps.sub_workflow("/apps/child"))),
        "child/workflow.xml": apps.workflow(
            apps.action("a", apps.shell("run.sh", more="<capture-output/>")), name="child"
        ),
        "child/run.sh": "echo from=child",
    }
    estate = apps.write_app(tmp_path / "estate", files)

    assert invoke("oozie", "convert", estate / "main", dags_folder / "yaml").exit_code == 0
    shutil.rmtree(estate)

    assert airflow_home.run(airflow_home.load_file(dags_folder / "dags.py")["wf"]).outputs["sub.a"] == {"from": "child"}
