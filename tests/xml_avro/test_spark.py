"""On a cluster of two executors, each a process of its own, all on loopback. Needs Java."""

import os
import random
import shutil
import sys

import pytest

from airconditioner import ConversionException, xml_to_avro
from tests.support.projects import airconditioner

from .support import NUMBERED, ids, numbered, read, write_numbered
from .test_splitting import SCHEMA, tricky_document

CLUSTER = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}


@pytest.fixture(scope="module", autouse=True)
def environment(tmp_path_factory):
    import pyspark

    if not shutil.which("java"):
        assert "REQUIRE_SERVICES" not in os.environ, "Spark needs Java"
        pytest.skip("Spark needs Java")
    home = tmp_path_factory.mktemp("spark")  # The cluster's workers write below their Spark's home.
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(f"{pyspark.__path__[0]}/{name}")
    (home / "RELEASE").touch()
    settings = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        patch.delenv("PYSPARK_PYTHON", raising=False)
        yield


@pytest.fixture(scope="module")
def session(environment):
    from pyspark import SparkConf, SparkContext

    with SparkContext(conf=SparkConf().setAll(list(CLUSTER.items()))) as context:
        context.pythonExec = sys.executable
        yield context


def test_the_command_starts_a_cluster(tmp_path):
    arguments = [*write_numbered(tmp_path, 40_000), tmp_path / "out", f"-Dspark.master={CLUSTER['spark.master']}"]
    done = airconditioner("xml-to-avro", "--engine", "spark", *arguments)
    assert done.returncode == 0, done.stderr
    assert ids(tmp_path / "out") == list(range(40_000)) and len(list(tmp_path.glob("out/part-*"))) == 2


def test_both_engines_give_the_same(tmp_path, session, small_jobs):
    files = []
    for seed in range(12):
        (tmp_path / f"{seed}.xml").write_bytes(tricky_document(random.Random(seed)))
        try:
            xml_to_avro("r", SCHEMA, tmp_path / f"{seed}.xml", tmp_path / f"{seed}.alone", workers=1)
        except ConversionException:
            continue
        files.append(tmp_path / f"{seed}.xml")
    local = xml_to_avro("r", SCHEMA, files, tmp_path / "local", workers=1)
    shares = []
    spark = xml_to_avro("r", SCHEMA, files, tmp_path / "spark", engine="spark", workers=3, progress=shares.append)
    assert read(tmp_path / "spark") == read(tmp_path / "local") and spark.skipped == local.skipped
    assert spark.parts > len(files) > 3 and shares[-1] == 1


def test_an_error_has_its_place_and_leaves_nothing(convert, session, small_jobs):
    xml = f"<all>\n{numbered(0, 70)}  <r/>\n{numbered(0, 300)}</all>"
    assert convert.error(xml, NUMBERED, engine="spark").startswith("212:3: field id")
    assert session.parallelize([1, 2]).count() == 2


def test_the_executors_run_the_code_that_is_sent_to_them(convert, session):
    convert(numbered(0, 1), NUMBERED, engine="spark")
    (path,) = session.parallelize([0], 1).map(lambda _: __import__("airconditioner").__file__).collect()
    assert ".zip/" in path


def test_a_failure_of_spark_itself_is_told_briefly(convert, session, monkeypatch):
    monkeypatch.setattr(session, "pythonExec", str(convert.folder / "no-python"))
    error = convert.error(numbered(0, 1), NUMBERED, engine="spark")
    assert "the Spark job failed" in error and "no-python" in error and len(error) < 1500
