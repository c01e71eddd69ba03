"""examples/atlas, on moto's S3 and EMR and a local server for the rest. No Spark job runs."""

import re
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import botocore.session
import pytest
from ala import images, listing, registry, solr
from ala.steps import emr_steps
from flask import Response

from airconditioner import DAGBuilder
from airconditioner.runtime.trial import Trial, refusal_of_conf
from examples.atlas.stand_ins import API_KEY, label
from tests.support.projects import ROOT, check

EXAMPLE = ROOT / "examples/atlas"
FLAGS = ["load_images", "skip_dwca_to_verbatim", "run_index", "override_uuid_percentage_check"]
INGESTS = ["Ingest_small_datasets", "Ingest_large_datasets"]


@pytest.fixture
def run(atlas, dags_folder):
    """Runs a game and those that it triggers as `airconditioner run` does, but without a new Airflow each time."""
    (dags_folder / "dags.py").unlink()

    def run(game, *triggered, **conf):
        trial = Trial(DAGBuilder(yaml_path=EXAMPLE, environment="test").build([game, *triggered]), {}, Unwatched())
        trial.set_up({})
        return trial.run(game, datetime.now(UTC), conf)

    return run


class Unwatched:
    begin = on_event = end = lambda *_: None


def commands(cluster):
    return [
        step.args[2].removesuffix(" 1>&2") if step.args[0] == "bash" else " ".join(step.args) for step in cluster.steps
    ]


def batches(aws):
    return sorted((*label(cluster), cluster.state) for cluster in aws.clusters)


def told(web):
    return sorted(message.partition("[test] ")[2].partition(" in ")[0] for message in web.messages)


@pytest.mark.parametrize("environment", [None, "test", "production"])
def test_it_checks_clean(environment):
    assert check(EXAMPLE, environment=environment) == []


def test_all_seven_are_parsed_without_a_variable_a_connection_or_a_database(tmp_path):
    code = f"""if True:
        from unittest.mock import patch
        from airconditioner.runtime import compat

        first = "airflow.secrets.environment_variables.EnvironmentVariablesBackend."  # Each look-up starts there.
        with patch(first + "get_variable", return_value="x") as variable, patch(first + "get_conn_value") as connection:
            bag = compat.load("airflow.dag_processing.dagbag.DagBag")(dag_folder={str(EXAMPLE)!r})
            assert not (bag.import_errors or variable.called or connection.called), bag.import_errors
            compat.load("airflow.models.variable.Variable").get("seen")
            assert variable.called, "the patch sees nothing"
        print(*sorted(dag.dag_id for dag in bag.dags.values() if "emr" in dag.tags))
    """
    environment = {"AIRFLOW_HOME": str(tmp_path), "AIRFLOW__CORE__LOAD_EXAMPLES": "False"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].split() == [
        "Full_index_to_solr",
        *(f"Ingest_{size}_datasets" for size in ("all", "large", "small")),
        "Load_dataset",
        "Load_provider",
        "SOLR_dataset_indexing",
    ]


def test_flags_are_booleans_or_their_text_and_ids_are_ids():
    dags = DAGBuilder(yaml_path=EXAMPLE).build()
    for flag in FLAGS:
        refused = [
            refusal_of_conf(dags["Ingest_all_datasets"], {flag: value}) for value in (True, "true", "false", "yep", 1)
        ]
        assert list(map(bool, refused)) == [False, False, False, True, True]
    for game in ("Ingest_small_datasets", "Load_dataset"):
        assert refusal_of_conf(dags[game], {"datasetIds": "dr1 dr22"}) is None
        assert refusal_of_conf(dags[game], {"datasetIds": "dr1; ls"})


def test_a_small_batch_runs_on_one_node(atlas, run):
    aws, web = atlas
    done = run("Ingest_small_datasets", datasetIds="dr1 dr2", load_images="false", run_indexing="false")
    (cluster,) = aws.clusters
    assert (done.state, cluster.state, told(web)) == ("success", "TERMINATED", ["Ingest_small_datasets succeeded"])
    assert [(group.instance_type, group.num_instances) for group in cluster.instance_groups] == [("m7g.xlarge", 1)]
    assert cluster.bootstrap_actions[0].script_path.endswith("/bootstrap-ingest-small-actions.sh")
    pipelines = ["dwca-avro", "interpret", "uuid", "sds", "image-sync", "index", "dwca-export"]
    assert commands(cluster) == [
        "/tmp/download-datasets.sh atlas-archives atlas-avro dr1 dr2",
        *(f"la-pipelines {pipeline} dr1 dr2" for pipeline in pipelines),
        "/tmp/frictionless.sh dr1 dr2",
        "/tmp/upload-datasets.sh atlas-avro dr1 dr2",
        "/tmp/upload-export.sh atlas-avro dr1 dr2",
    ]


def test_a_large_batch_runs_on_many_and_each_flag_has_its_steps(atlas, run):
    aws, web = atlas
    flags = {"load_images": "true", "skip_dwca_to_verbatim": True, "override_uuid_percentage_check": "true"}
    assert run("Ingest_large_datasets", datasetIds="dr1 dr2", run_indexing="True", **flags).state == "success"
    (cluster,) = aws.clusters
    assert [(group.instance_type, group.num_instances) for group in cluster.instance_groups] == [
        ("m7g.4xlarge", 1),
        ("m7g.4xlarge", 6),
    ]
    query = "<delete><query>{!terms f=dataResourceUid}dr1,dr2</query></delete>"
    assert commands(cluster) == [
        "/tmp/download-datasets-avro-hdfs.sh atlas-avro dr1 dr2",
        "la-pipelines interpret dr1 dr2 --cluster",
        "la-pipelines uuid dr1 dr2 --cluster --extra-args=overridePercentageCheck=true",
        *(f"la-pipelines {pipeline} dr1 dr2 --cluster" for pipeline in ("sds", "image-load", "image-sync", "index")),
        f"curl --fail '{web.url}/solr/biocache/update?commit=true' -H Content-Type:text/xml --data-binary '{query}'",
        "la-pipelines solr dr1 dr2 --cluster",
        "la-pipelines dwca-export dr1 dr2 --cluster",
        "/tmp/frictionless.sh dr1 dr2",
        "/tmp/upload-hdfs-datasets.sh atlas-avro dr1 dr2",
        "/tmp/upload-export.sh atlas-avro dr1 dr2",
    ]


@pytest.mark.parametrize(
    ("game", "skipped"), [("Ingest_small_datasets", "list_steps"), ("Ingest_all_datasets", "partition_datasets")]
)
def test_no_datasets_means_a_skip_and_no_cluster(atlas, run, game, skipped):
    aws, web = atlas
    done = run(game, run_index=True)
    assert (done.state, done.states[skipped], aws.clusters, web.messages) == ("success", "skipped", [], [])
    assert {task for task, state in done.states.items() if state != "skipped" and ".__" not in task} <= {
        "list_datasets"
    }


def test_a_cluster_whose_steps_are_refused_is_terminated(atlas, run, monkeypatch):
    aws, web = atlas
    monkeypatch.setattr("moto.emr.models.ElasticMapReduceBackend.add_job_flow_steps", _refuse)
    done = run("SOLR_dataset_indexing")
    assert (done.state, batches(aws)) == ("failed", [("SOLR_dataset_indexing", "dr1010", "TERMINATED")])
    assert told(web) == ["SOLR_dataset_indexing failed at add_steps"]


def test_a_cluster_that_cannot_be_terminated_fails_the_run(atlas, run, monkeypatch):
    monkeypatch.setattr("moto.emr.models.ElasticMapReduceBackend.terminate_job_flows", _refuse)
    assert run("SOLR_dataset_indexing").state == "failed"
    assert told(atlas[1]) == ["SOLR_dataset_indexing failed at terminate_cluster"]


def _refuse(*_):
    from moto.emr.exceptions import ValidationException

    raise ValidationException("refused")


def test_one_dataset_is_indexed(atlas, run):
    aws, _ = atlas
    assert run("SOLR_dataset_indexing", datasetId="dr7").state == "success"
    copy, delete, index = commands(*aws.clusters)
    folder = "pipelines-all-datasets/index-record/dr7"
    assert (copy, index) == (
        f"--src=s3://atlas-avro/{folder} --dest=hdfs:///{folder}",
        "la-pipelines solr dr7 --cluster",
    )
    assert "{!terms f=dataResourceUid}dr7<" in delete


def test_the_full_index_replaces_the_live_collection_and_keeps_the_one_before(atlas, run):
    aws, web = atlas
    before = web.aliases["biocache"]
    web.collections |= {"biocache-2020-01-01-00-00": {}, "biocache-2021-01-01-00-00": {}, "events": {}}
    web.aliases["frozen"] = "biocache-2021-01-01-00-00"
    web.with_new_images = ["dr1", "dr3"]
    for dataset in ("dr1", "dr2"):
        aws.put("atlas-avro", f"pipelines-all-datasets/index-record/{dataset}/{dataset}-00000-of-00001.avro", 1)
    aws.failing = ("pipelines-annotations",)  # There may be none.
    done = run("Full_index_to_solr", includeSampling="false")
    new = web.aliases["biocache"]
    assert (done.state, told(web), web.dashboard_cleared) == ("success", ["Full_index_to_solr succeeded"], True)
    assert set(web.collections) == {before, new, "biocache-2021-01-01-00-00", "events"}
    assert web.collections[new] == {"shard1": ["a", "b"], "shard2": ["b", "c"], "shard3": ["c", "a"]}
    solr.add_replicas(f"{web.url}/solr", new, 2)
    assert sum(map(len, web.collections[new].values())) == 6
    flags = "includeSampling=false,includeJackKnife=true,includeClustering=true,includeOutlier=true"
    assert {
        "la-pipelines image-sync dr1 --cluster",
        f"la-pipelines solr all --cluster --extra-args=solrCollection={new},numOfPartitions=1,{flags}",
    } < set(commands(*aws.clusters))


def test_a_collection_that_fails_its_checks_does_not_go_live(atlas, run):
    aws, web = atlas
    before, aws.failing = dict(web.aliases), ("--run_checks_only",)
    assert run("Full_index_to_solr", skipImageSync=True).state == "failed"
    assert (web.aliases, batches(aws)) == (before, [("Full_index_to_solr", "ALL", "TERMINATED")])
    assert told(web) == ["Full_index_to_solr failed at watch_steps"]
    assert not any("image-sync" in command for command in commands(*aws.clusters))


def test_a_failed_step_ends_its_cluster_lets_the_other_batches_finish_and_holds_back_the_index(atlas, run):
    aws, web = atlas
    aws.put_archives({"dr1": 1, "dr2": 6 * 10**9})
    aws.failing = ("interpret dr1",)
    done = run("Ingest_all_datasets", *INGESTS, "Full_index_to_solr", run_index="true", load_images="true")
    assert (done.state, done.states["full_index"]) == ("failed", "upstream_failed")
    assert batches(aws) == [
        ("Ingest_large_datasets", "dr2", "TERMINATED"),
        ("Ingest_small_datasets", "dr1", "TERMINATED"),
    ]
    assert all(any("image-load" in command for command in commands(cluster)) for cluster in aws.clusters)
    assert told(web) == [
        "Ingest_all_datasets failed at ingest_small",
        "Ingest_large_datasets succeeded",
        "Ingest_small_datasets failed at watch_steps",
    ]


def test_verbatim_records_are_ingested_and_the_index_is_left_alone_unless_asked_for(atlas, run, monkeypatch):
    aws, web = atlas
    aws.put_archives({"dr9": 1})
    for dataset, part in (("dr1", 0), ("dr1", 1), ("dr2", 0)):  # Neither part alone is large.
        aws.put("atlas-avro", f"pipelines-data/{dataset}/1/verbatim/verbatim-0000{part}-of-00002.avro", 150_000_000)
    monkeypatch.setenv("AIRFLOW_VAR_EXCLUDED_DATASETS", "dr2 dr3")
    done = run("Ingest_all_datasets", *INGESTS, skip_dwca_to_verbatim="true", run_index="false")
    assert (done.state, batches(aws)) == ("success", [("Ingest_large_datasets", "dr1", "TERMINATED")])
    assert commands(*aws.clusters)[0].startswith("/tmp/download-datasets-avro-hdfs.sh")
    assert told(web) == ["Ingest_all_datasets succeeded", "Ingest_large_datasets succeeded"]


def test_a_providers_archives_are_copied_and_ingested(atlas, run):
    aws, web = atlas
    web.records["dataProvider/dp7"] = {"dataResources": [{"uid": "dr1"}, {"uid": "dr2"}]}
    for dataset in ("dr1", "dr2"):
        web.publish(dataset, Response(f"archive of {dataset}"))
    done = run("Load_provider", *INGESTS, dataProviderId="dp7")
    assert (done.state, batches(aws)) == ("success", [("Ingest_small_datasets", "dr1 dr2", "TERMINATED")])
    assert aws.s3.get_object("atlas-archives", "dwca-imports/dr2/dr2.zip").value == b"archive of dr2"
    assert told(web) == ["Ingest_small_datasets succeeded", "Load_provider succeeded"]


def test_a_dataset_that_is_in_s3_already_needs_no_download(atlas, run):
    aws, _ = atlas
    aws.put_archives({"dr1": 6_000_000, "dr11": 1})
    done = run("Load_dataset", *INGESTS, datasetIds="dr1", skip_collectory_download="true")
    assert (done.state, batches(aws)) == ("success", [("Ingest_large_datasets", "dr1", "TERMINATED")])


def test_a_dataset_that_cannot_be_fetched_is_named_and_its_old_archive_stays(atlas, run):
    aws, web = atlas
    done = run("Load_dataset", datasetIds="dr404")
    assert (done.state, aws.clusters, told(web)) == ("failed", [], ["Load_dataset failed at copy_archives"])
    where = {"url": f"{web.url}/registry/", "api_key": API_KEY}
    aws.s3.put_object("atlas-archives", "dwca-imports/dr1/dr1.zip", b"old")
    web.publish("dr1", Response(iter([b"cut off"]), headers={"Content-Length": "99"}))
    web.records["dataResource/dr2"] = {"connectionParameters": {"url": "sftp://upload.atlas.invalid/dr2.zip"}}
    for dataset, complaint in (("dr1", "IncompleteRead"), ("dr2", "no HTTP address for dr2")):
        with pytest.raises(Exception, match=complaint):
            registry.copy_archives([dataset], where, "atlas-archives")
    assert aws.s3.get_object("atlas-archives", "dwca-imports/dr1/dr1.zip").value == b"old"
    with pytest.raises(FileNotFoundError, match=r"no archive of dr2$"):
        listing.archive_sizes(["dr1", "dr2"], "atlas-archives")
    web.records["dataProvider/dp1"] = {"dataResources": [{"uid": "../dr1"}]}
    with pytest.raises(ValueError, match="no ids of datasets"):
        registry.datasets_of_provider("dp1", where)


def test_a_time_range_picks_the_datasets_for_the_image_sync(atlas):
    aws, web = atlas
    for dataset in ("dr1", "dr2"):
        aws.put("atlas-avro", f"pipelines-data/{dataset}/1/interpretation-metrics.yml", 1)
    soon, lately = (f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d}" for days in (2, -2))
    ranges = [(lately, None), (lately, soon), (soon, None), (None, lately)]
    found = [images.datasets_to_sync(False, days, "", web.url, "atlas-avro", {"dr2"}) for days in ranges]
    assert found == [["dr1"], ["dr1"], [], []]


def test_text_in_a_step_stays_text():
    (step,) = emr_steps([{"name": "x", "script": "echo a;b $HOME `c`"}], datasets="dr1 $(d) >e")
    printed = subprocess.run(step["HadoopJarStep"]["Args"], capture_output=True, text=True).stderr
    assert shlex.split(printed) == ["a;b", "$HOME", "`c`", "dr1", "$(d)", ">e"]


@pytest.mark.parametrize(
    ("step", "complaint"),
    [({"pipline": "uuid"}, "pipline"), ({}, "must have one of"), ({"pipeline": "uuid"}, "2000 datasets are too many")],
)
def test_a_wrong_step_is_refused_before_there_is_a_cluster(step, complaint):
    with pytest.raises(ValueError, match=complaint):
        emr_steps([{"name": "x", **step}], datasets=" ".join(f"dr{number}" for number in range(2000)))


def test_the_demo():
    done = subprocess.run([sys.executable, "-m", "examples.atlas.demo"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split()[-1] for line in done.stdout.splitlines() if line.startswith("EMR:")] == ["TERMINATED"] * 4


def test_the_longest_step_is_the_one_that_emrs_service_model_allows():
    stated = botocore.session.get_session().get_service_model("emr").operation_model("AddJobFlowSteps").documentation
    limit = int(re.search(r"cannot exceed a total of (\d+) characters", stated)[1])

    def size(word):
        jar_step = emr_steps([{"name": "x", "run": word}], datasets="")[0]["HadoopJarStep"]
        return len(jar_step["Jar"] + "".join(jar_step["Args"]))

    longest = "x" * (limit - size("x") + 1)
    assert size(longest) == limit
    with pytest.raises(ValueError, match="too many"):
        size(f"{longest}x")
