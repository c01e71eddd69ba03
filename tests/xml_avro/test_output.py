"""All or nothing."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import fsspec
import psutil
import pytest
from fsspec.implementations.local import LocalFileSystem

from airconditioner import ConversionException, xml_to_avro
from tests.support.projects import airconditioner

from .support import ids, write_numbered

LARGE = 250_000  # Records. It takes two workers long enough to be caught at it.


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_numbered(tmp_path_factory.mktemp("large"), LARGE)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def wait_until(look):
    deadline = time.monotonic() + 60
    while not look():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def under_way(arguments, output):
    command = [sys.executable, "-m", "airconditioner", "xml-to-avro", *arguments, str(output), "--workers", "2"]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background job ignores it.
    process = psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed_ctrl_c)
    wait_until(lambda: list(output.parent.glob(".*/*.tmp")))
    return process, process.children()


def have_ended(processes):
    try:
        return all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in processes)
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "make", [lambda path: path.mkdir(), lambda path: path.touch(), lambda path: path.symlink_to("x")]
)
def test_output_must_not_exist(tmp_path, make):
    arguments = write_numbered(tmp_path, 1)
    make(tmp_path / "out")
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*arguments, f"{tmp_path}/out/")
    assert names(tmp_path) == ["out", "r.avsc", "r.xml"]


def test_parents_are_made_only_for_a_result(tmp_path):
    _, *arguments = write_numbered(tmp_path, 1)
    with pytest.raises(ConversionException):
        xml_to_avro("other", *arguments, tmp_path / "a/b/out")
    assert names(tmp_path) == ["r.avsc", "r.xml"]
    output = tmp_path / "a/b" / ("o" * 250)
    xml_to_avro("r", *arguments, output)
    assert ids(output) == [0] and names(output.parent) == [output.name] and (output / "_SUCCESS").read_bytes() == b""
    assert output.stat().st_mode == output.parent.stat().st_mode


def test_a_folder_that_appears_meanwhile_is_left_alone(tmp_path):
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*write_numbered(tmp_path, 1), tmp_path / "out", progress=lambda _: (tmp_path / "out").mkdir())
    assert names(tmp_path / "out") == []


def test_of_two_tries_at_once_the_later_one_wins(tmp_path):
    arguments = [*write_numbered(tmp_path, 10), tmp_path / "out"]
    with pytest.raises(ConversionException, match="another try"):
        xml_to_avro(*arguments, progress=lambda _: xml_to_avro(*arguments))
    assert ids(tmp_path / "out") == list(range(10))


@pytest.mark.parametrize("workers", ["1", "2"])
def test_no_room_to_write(tmp_path, large, workers):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = airconditioner("xml-to-avro", *large, tmp_path / "out", "--workers", workers, preexec_fn=limit)
    assert done.returncode == 1 and "cannot write: File too large" in done.stderr
    assert names(tmp_path) == []


def test_after_a_kill_the_next_try_works_and_tidies_up(tmp_path, large):
    process, workers = under_way(large, tmp_path / "out")
    process.kill()
    assert process.communicate()[1] == ""
    wait_until(lambda: have_ended(workers))
    assert len(workers) == 2 and not (tmp_path / "out").exists()
    assert xml_to_avro(*large, tmp_path / "out").records == LARGE
    assert names(tmp_path) == ["out"]


@pytest.mark.parametrize(
    ("stop", "said"),
    [
        (lambda process, _: process.terminate(), ""),
        (lambda process, _: os.killpg(process.pid, signal.SIGINT), "Aborted!"),
        (lambda _, workers: workers[0].kill(), "a worker process ended before its work was done"),
    ],
)
def test_a_gentler_end_leaves_nothing(tmp_path, large, stop, said):
    process, workers = under_way(large, tmp_path / "out")
    stop(process, workers)
    error = process.communicate()[1]
    assert process.returncode != 0 and said in error and "Traceback" not in error
    assert names(tmp_path) == [] and have_ended(workers)


def test_a_file_system_that_renames_folders_gets_output_in_one_step(tmp_path):
    targets = []

    class LikeHdfs(LocalFileSystem):
        protocol = "hdfs"

        @classmethod
        def _strip_protocol(cls, path):
            return path.rpartition("://")[2]

        def mv(self, old, new):
            targets.append(new)
            super().mv(old, new)

    (tmp_path / f"lake/.out.staging-{'0' * 16}/ready").mkdir(parents=True)
    fsspec.register_implementation("likehdfs", LikeHdfs, clobber=True)
    xml_to_avro(*write_numbered(tmp_path, 3), f"likehdfs://{tmp_path}/lake/out")
    assert [target for target in targets if ".staging-" not in target] == [f"{tmp_path}/lake/out"]
    assert ids(tmp_path / "lake/out") == [0, 1, 2] and names(tmp_path / "lake") == ["out"]


def test_a_retry_accepts_its_own_complete_output_and_no_other(tmp_path):
    arguments = [*write_numbered(tmp_path, 3), tmp_path / "out"]
    first = xml_to_avro(*arguments, retry_key="one")
    assert xml_to_avro(*arguments, retry_key="one") == first
    for options in ({}, {"retry_key": "two"}, {"retry_key": "one", "skip_missing_elements": False}):
        with pytest.raises(ConversionException, match="OUTPUT exists already"):
            xml_to_avro(*arguments, **options)
    write_numbered(tmp_path, 4)
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*arguments, retry_key="one")
    assert ids(tmp_path / "out") == [0, 1, 2]


def test_a_retry_does_not_accept_an_output_that_has_lost_a_part(tmp_path):
    arguments = [*write_numbered(tmp_path, 3), tmp_path / "out"]
    xml_to_avro(*arguments, retry_key="one")
    (tmp_path / "out/part-00000.avro").unlink()
    with pytest.raises(ConversionException, match="OUTPUT exists already"):
        xml_to_avro(*arguments, retry_key="one")
