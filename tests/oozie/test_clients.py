"""The exact calls of the clients that need a cluster, as their documentation gives the options."""

import json
import re

import javaproperties
from lxml import etree

from tests.oozie import apps
from tests.oozie.apps import tags

VALUE = """a "b" $(c)"""
CLUSTER = "<resource-manager>rm:8032</resource-manager><name-node>hdfs://nn:8020</name-node>"
QUEUE = apps.configuration({"mapreduce.job.queuename": "etl"})
CONF = {"mapreduce.job.queuename": "etl", "fs.defaultFS": "hdfs://nn:8020", "yarn.resourcemanager.address": "rm:8032"}
SCRIPT = {"scripts/job.txt": "the script"}


def run(dags_folder, kind, body, files=None, after=()):
    nodes = [apps.action("a", f"<{kind}>{CLUSTER}{body}</{kind}>", "b" if after else "end"), *after]
    done = apps.run(
        dags_folder, {"workflow.xml": apps.workflow(*nodes), "job.properties": f"value={VALUE}", **(files or {})}
    )
    assert done.state == "success", apps.failure_of("a")
    return done


def words(call):
    """With the content of each file in place of its path."""

    def shown(word):
        text = call["files"].get(word)
        if text and text.startswith("<configuration"):
            return {entry.findtext("name"): entry.findtext("value") for entry in etree.fromstring(text)}
        return word if text is None else f"<{text.strip()}>"

    return list(map(shown, call["command"]))


def test_pig(dags_folder, recorded):
    calls = recorded("pig")

    run(
        dags_folder,
        "pig",
        f"{QUEUE}<script>scripts/job.txt</script><param>IN=${{value}}</param><argument>-x</argument>",
        SCRIPT,
    )

    program, flag, properties, *rest = words(calls()[0])
    assert [program, flag, *rest] == ["pig", "-propertyFile", "-param", f"IN={VALUE}", "-x", "-file", "<the script>"]
    assert "mapreduce.job.queuename=etl" in properties


def test_hive_with_a_query_and_a_credential(dags_folder, recorded):
    calls = recorded("hive")
    stated = apps.configuration({"hcat.metastore.uri": "thrift://meta:9083"}, "credential")
    head = "<credentials>" + stated.replace("<credential>", '<credential name="meta" type="hcat">') + "</credentials>"
    body = "<hive><query>SELECT '\\${A}' WHERE password='x'</query><param>A=${value}</param></hive>"

    apps.run(
        dags_folder,
        {
            "workflow.xml": apps.workflow(apps.action("a", body, attributes='cred="meta"'), head=head),
            "job.properties": f"value={VALUE}",
        },
    )

    assert words(calls()[0]) == [
        *[
            "hive",
            "--hiveconf",
            "hive.metastore.uris=thrift://meta:9083",
            "--hiveconf",
            "hive.metastore.sasl.enabled=true",
        ],
        *["--hivevar", f"A={VALUE}", "-f", "<SELECT '${A}' WHERE password='x'>"],
    ]


def test_hive2_takes_its_password_from_a_connection_and_passes_it_in_a_file(dags_folder, recorded, monkeypatch):
    calls = recorded("beeline")
    monkeypatch.setenv("AIRFLOW_CONN_OOZIE_WF_A", json.dumps({"conn_type": "generic", "password": "n3w-one"}))
    body = f"{QUEUE}<jdbc-url>jdbc:hive2://hs:10000/db</jdbc-url><password>0ld-one</password><script>scripts/job.txt</script><param>A=${{value}}</param>"

    run(dags_folder, "hive2", body, {**SCRIPT, "job.properties": f"value={VALUE}\nuser.name=etl"})

    assert words(calls()[0]) == [
        *["beeline", "-u", "jdbc:hive2://hs:10000/db", "-n", "etl", "-w", "<n3w-one>"],
        *["--hiveconf", "mapreduce.job.queuename=etl", "--hivevar", f"A={VALUE}", "-f", "<the script>"],
    ]


def test_sqoop_splits_a_command_and_keeps_arguments_whole(dags_folder, recorded):
    calls = recorded("sqoop")

    run(dags_folder, "sqoop", f"{QUEUE}<command>sqoop import  --table T\n -m 1</command>")
    run(
        dags_folder,
        "sqoop",
        QUEUE + tags("arg", "import", "--query", "${value}") + "<file>scripts/job.txt#db</file>",
        SCRIPT,
    )

    assert [words(call) for call in calls()] == [
        ["sqoop", "import", "-conf", CONF, "--table", "T", "-m", "1"],
        ["sqoop", "import", "-conf", CONF, "--query", VALUE],
    ]
    assert calls()[1]["here"] == ["db"]


def test_distcp(dags_folder, recorded):
    calls = recorded("hadoop")

    run(dags_folder, "distcp", f"{QUEUE}<java-opts>-Xmx1g</java-opts>" + tags("arg", "-update", "${value}", "/b"))

    assert words(calls()[0]) == ["hadoop", "distcp", "-conf", CONF, "-update", VALUE, "/b"]
    assert calls()[0]["environment"]["HADOOP_CLIENT_OPTS"] == "-Xmx1g"


def test_map_reduce_is_submitted_awaited_and_asked_for_its_counters(dags_folder, recorded):
    history = {
        "counters": {
            "org.apache.hadoop.mapreduce.TaskCounter": [{"counterName": "MAP_INPUT_RECORDS", "totalValue": 12}]
        }
    }
    calls = recorded(
        "mapred", {"-submit": "Created job job_1_7", "-status": "Job state: SUCCEEDED", "-history": json.dumps(history)}
    )
    asked = apps.echo(
        "b",
        count="${hadoop:counters('a')[RECORDS][MAP_IN] + 1}",
        job="${wf:actionExternalId('a')} ${wf:actionTrackerUri('a')}",
    )

    done = run(
        dags_folder,
        "map-reduce",
        f"{QUEUE}<file>scripts/job.txt#list</file>",
        {**SCRIPT, "lib/job.jar": "jar"},
        [asked],
    )

    (*submit, conf), status, counters = map(words, calls())
    assert [submit, status[4:], counters[4:]] == [
        ["mapred", "job", "-submit"],
        ["-status", "job_1_7"],
        ["-history", "job_1_7", "-format", "json"],
    ]
    assert conf.items() >= {**CONF, "tmpjars": (dags_folder / "app/lib/job.jar").as_uri()}.items()
    assert re.fullmatch("file:///.*/list#list", conf["tmpfiles"])
    assert done.outputs["b"] == {"count": "13", "job": "job_1_7 rm:8032"}


def test_a_map_reduce_job_that_fails_takes_the_error_transition(dags_folder, recorded):
    recorded("mapred", {"-submit": "Created job job_1_7", "-status": "Job state: FAILED"})

    done = apps.run(dags_folder, apps.workflow(apps.action("a", "<map-reduce/>")))

    assert (done.states["fail"], apps.failure_of("a")) == ("failed", "the job job_1_7 is FAILED")


def test_streaming_and_pipes(dags_folder, recorded):
    calls = recorded("mapred")
    streaming = (
        "<mapper>grep ${value}</mapper><reducer>wc</reducer><record-reader>R</record-reader>"
        + tags("record-reader-mapping", "begin=x")
        + tags("env", "A=1")
    )
    folders = apps.configuration({"mapred.input.dir": "/in", "mapred.output.dir": "/out"})

    run(dags_folder, "map-reduce", f"<streaming>{streaming}</streaming>{folders}")
    run(
        dags_folder,
        "map-reduce",
        f"<pipes><map>M</map><writer>W</writer><program>/bin/count#count</program></pipes>{folders}",
    )

    first, second = map(words, calls())
    assert [first[:3], second[:3]] == [["mapred", "streaming", "-conf"], ["mapred", "pipes", "-conf"]]
    assert first[4:] == [
        *["-input", "/in", "-output", "/out", "-mapper", f"grep {VALUE}", "-reducer", "wc"],
        *["-inputreader", "R,begin=x", "-cmdenv", "A=1"],
    ]
    assert second[4:] == ["-map", "M", "-writer", "W", "-program", "/bin/count#count"]


def test_spark_on_yarn(dags_folder, recorded):
    calls = recorded("spark-submit")
    options = '--queue etl --executor-memory=2G --driver-java-options "-Da=1 -Db=2" --jars hdfs:///x.jar'
    body = (
        f"<master>yarn-cluster</master><name>n</name><class>a.B</class>"
        f"<jar>/apps/job.jar</jar>{tags('spark-opts', options)}<arg>${{value}}</arg>"
    )

    run(dags_folder, "spark", body)

    _, *options, jar, argument = calls()[0]["command"]
    assert (jar, argument) == ("hdfs://nn:8020/apps/job.jar", VALUE)
    assert set(zip(options[::2], options[1::2], strict=True)) == {
        *[("--master", "yarn"), ("--deploy-mode", "cluster"), ("--queue", "etl"), ("--name", "n"), ("--class", "a.B")],
        *[
            ("--executor-memory", "2G"),
            ("--jars", "hdfs:///x.jar"),
            ("--conf", "spark.driver.extraJavaOptions=-Da=1 -Db=2"),
        ],
        *[
            ("--conf", "spark.hadoop.fs.defaultFS=hdfs://nn:8020"),
            ("--conf", "spark.hadoop.yarn.resourcemanager.address=rm:8032"),
        ],
    }


def test_spark_gets_the_applications_defaults_and_oozies_own_settings(dags_folder, recorded, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_CONF_DIR", str(apps.write_app(tmp_path, {"spark-defaults.conf": "c worker\nd worker"})))
    calls = recorded("spark-submit")
    body = (
        apps.configuration({"oozie.note": "n"}) + "<master>yarn</master><name>n</name><jar>/job.jar</jar>"
        "<spark-opts>--properties-file own.conf</spark-opts><file>own.conf</file>"
    )

    run(dags_folder, "spark", body, {"lib/spark-defaults.conf": "b application\nc application", "own.conf": "b=own"})

    (call,) = calls()
    merged = call["files"][call["command"][call["command"].index("--properties-file") + 1]]
    assert javaproperties.loads(merged) == {"b": "own", "c": "application", "d": "worker"}
    assert "spark.oozie.note=n" in call["command"]


def test_the_ids_of_an_actions_hadoop_jobs_are_in_its_data(dags_folder, recorded):
    recorded("pig", {"-file": "HadoopJobId: job_1_1\nHadoopJobId: job_1_2\nHadoopJobId: job_1_1"})
    after = [apps.echo("b", jobs="${wf:actionData('a')['hadoopJobs']}")]

    done = run(dags_folder, "pig", "<script>scripts/job.txt</script>", SCRIPT, after)

    assert done.outputs["b"] == {"jobs": "job_1_1,job_1_2"}
