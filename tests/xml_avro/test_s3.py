"""On a local S3 server."""

import gzip
import io
import json
import os
import subprocess
import sys
import uuid

import fsspec
import pytest

from airconditioner import ConversionException, xml_to_avro
from airconditioner.xml_avro.inputs import Listing
from airconditioner.xml_avro.storage import Storage
from tests.support.projects import airconditioner
from tests.support.s3 import put_many, s3_server

from .support import NUMBERED, numbered, read_part


@pytest.fixture(scope="module")
def s3():
    with s3_server():
        yield fsspec.filesystem("s3", use_listings_cache=False)


@pytest.fixture
def bucket(s3):
    name = uuid.uuid4().hex
    s3.mkdir(name)
    s3.pipe(f"{name}/r.avsc", json.dumps(NUMBERED).encode())
    s3.pipe(f"{name}/in/a.xml", f"<all>\n{numbered(0, 100)}</all>".encode())
    s3.pipe(f"{name}/in/deep/b.xml.gz", gzip.compress(numbered(100, 102).encode()))
    s3.pipe(f"{name}/in/f[1].xml", numbered(102, 103).encode())
    s3.pipe(f"{name}/in/_SUCCESS", b"")
    return name


def arguments(bucket, inputs="in"):
    return ["r", f"s3://{bucket}/r.avsc", f"s3://{bucket}/{inputs}", f"s3://{bucket}/lake/out"]


def written(s3, bucket):
    """Nothing but the result may lie beside the result."""
    names = [path.removeprefix(f"{bucket}/lake/") for path in s3.find(f"{bucket}/lake")]
    assert names == ["out/_SUCCESS", *(f"out/part-{n:05}.avro" for n in range(len(names) - 1))]
    return [row["id"] for name in names[1:] for row in read_part(io.BytesIO(s3.cat(f"{bucket}/lake/{name}")))]


def test_the_command(s3, bucket):
    done = airconditioner("xml-to-avro", *arguments(bucket))
    assert f"Wrote 103 records from 3 files to s3://{bucket}/lake/out" in done.stdout
    assert written(s3, bucket) == list(range(103))
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*arguments(bucket))


def test_a_glob_cut_among_workers_with_options_of_its_own(s3, bucket, small_jobs, monkeypatch):
    options = {"endpoint_url": os.environ["AWS_ENDPOINT_URL"], "key": "other", "secret": "dummy"}
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    summary = xml_to_avro(*arguments(bucket, "in/**/*.xml*"), workers=2, storage_options=options)
    assert written(s3, bucket) == list(range(103)) and summary.parts > 4


def test_an_error_leaves_nothing(s3, bucket):
    s3.pipe(f"{bucket}/in/z.xml", b"<all>\n<r/></all>")
    with pytest.raises(ConversionException, match=f"s3://{bucket}/in/z.xml:2:1: error: field id"):
        xml_to_avro(*arguments(bucket))
    assert s3.find(f"{bucket}/lake") == []


def test_a_bucket_that_is_not_there_is_not_made(s3, bucket):
    with pytest.raises(ConversionException, match="s3://misspelled/out: error: cannot write"):
        xml_to_avro(*arguments(bucket)[:3], "s3://misspelled/out")
    assert not s3.exists("misspelled")


def test_a_failure_while_publishing_is_undone(s3, bucket, monkeypatch):
    move = type(s3).mv

    def failing(self, old, new):
        if new.endswith("_SUCCESS"):
            raise OSError("the quota is used up")
        move(self, old, new)

    monkeypatch.setattr(type(s3), "mv", failing)
    with pytest.raises(ConversionException, match="cannot write: the quota is used up"):
        xml_to_avro(*arguments(bucket))
    assert s3.find(f"{bucket}/lake") == []


@pytest.mark.parametrize("when", ["before", "after"])
def test_after_a_kill_while_publishing_the_retry_works(s3, bucket, when):
    code = f"""
import os, sys, s3fs
from airconditioner import xml_to_avro
move = s3fs.S3FileSystem.mv
def dying(self, old, new):
    if {when == "after"} or not new.endswith("_SUCCESS"):
        move(self, old, new)
    if new.endswith("_SUCCESS"):
        os._exit(9)
s3fs.S3FileSystem.mv = dying
xml_to_avro(*sys.argv[1:], retry_key="key")
"""
    assert subprocess.run([sys.executable, "-c", code, *arguments(bucket)]).returncode == 9
    assert s3.exists(f"{bucket}/lake/out/_SUCCESS") == (when == "after")
    assert xml_to_avro(*arguments(bucket), retry_key="key").records == 103
    assert written(s3, bucket) == list(range(103))


def test_a_displaced_try_cannot_publish(s3, bucket):
    def start_another_that_fails(_):
        with pytest.raises(ConversionException, match="no element"):
            xml_to_avro("other", *arguments(bucket, "in/a.xml")[1:])

    with pytest.raises(ConversionException, match="another try"):
        xml_to_avro(*arguments(bucket, "in/a.xml"), progress=start_another_that_fails)
    assert s3.find(f"{bucket}/lake") == []


def test_files_that_are_not_ours_are_never_removed(s3, bucket):
    s3.pipe(f"{bucket}/lake/out/part-00000.avro", b"theirs")
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*arguments(bucket), retry_key="key")
    assert s3.cat(f"{bucket}/lake/out/part-00000.avro") == b"theirs"


@pytest.mark.parametrize("inputs", ["many", "many/*"])
def test_listing_goes_past_a_page_and_takes_no_folder_marker_for_a_file(s3, bucket, inputs, tmp_path):
    put_many(bucket, [*(f"many/{number}.xml" for number in range(1001)), "many/sub/", "many/sub_$folder$"])

    assert len(Listing([f"s3://{bucket}/{inputs}"], Storage(tmp_path, {})).files) == 1001
