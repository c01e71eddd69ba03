"""The fs operations and functions do the same on local paths, on S3, and through Hadoop's real client."""

import grp
import os
from pathlib import Path

import pytest

from airconditioner.runtime.oozie.operations import carry_out
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.stores import Files
from tests.oozie import apps, servers
from tests.support.projects import write
from tests.support.s3 import put_many, s3_server

pytestmark = pytest.mark.one_airflow
CONTENTS = {
    "in/a.txt": "1",
    "in/b [1].txt": "22",
    "in/deep/c.csv": "",
    "input/keep": "x",
    "old/2025/x": "",
    "old/2026/x": "",
}


@pytest.fixture(params=["file", "s3", "hdfs"])
def store(request, tmp_path, programs):
    """Its root, and a look at the files in it."""
    if request.param == "s3":
        with s3_server() as client:
            client.create_bucket(Bucket="lake")
            for name, text in CONTENTS.items():
                client.put_object(Bucket="lake", Key=f"data/{name}", Body=text.encode())
            keys = lambda: (entry["Key"] for entry in client.list_objects_v2(Bucket="lake")["Contents"])  # noqa: E731
            yield "s3a://lake/data", lambda: {key[5:] for key in keys() if not key.endswith("/")}
        return
    data = tmp_path / "data"
    for name, text in CONTENTS.items():
        write(data, name, "").write_text(text)
    servers.install_hadoop_client(programs, data)
    root = f"file://{data}" if request.param == "file" else "hdfs://cluster/data"
    yield (
        root,
        lambda: {
            path.relative_to(data).as_posix() for path in data.rglob("*") if path.is_file() and path.suffix != ".crc"
        },
    )


def test_an_fs_action_and_the_fs_functions(store, dags_folder):
    root, files = store
    operations = """
        <delete path="${root}/old/{2025,1999}"/><delete path="${root}/never"/>
        <mkdir path="${root}/out"/>
        <move source="${root}/in/*.txt" target="${root}/out"/>
        <move source="${root}/in" target="${root}/renamed"/>
        <touchz path="${root}/new/_SUCCESS"/>
    """
    asked = {
        "exists": "${fs:exists(concat(root, '/out/?.t*'))} ${fs:exists(concat(root, '/in'))}",
        "sizes": (
            "${fs:fileSize(concat(root, '/out/b [1].txt'))} ${fs:fileSize(concat(root, '/no'))} "
            "${fs:dirSize(concat(root, '/out'))}"
        ),
    }
    nodes = [apps.action("a", f"<fs>{operations}</fs>", "b"), apps.echo("b", **asked)]

    run = apps.run(dags_folder, {"workflow.xml": apps.workflow(*nodes), "job.properties": f"root={root}"})

    assert run.state == "success", apps.failure_of("a")
    assert files() == {"out/a.txt", "out/b [1].txt", "renamed/deep/c.csv", "input/keep", "old/2026/x", "new/_SUCCESS"}
    assert run.outputs["b"] == {"exists": "true false", "sizes": "2 -1 3"}


def test_a_coordinator_sees_whether_its_input_is_there(store, dags_folder):
    root, _ = store
    dataset = apps.dataset("d", f"{root}/old/${{YEAR}}", more="<done-flag>x</done-flag>")
    events = apps.event("data-in", "in", "d", "current(0)")
    body = (
        f"<controls><timeout>0</timeout></controls><datasets>{dataset}</datasets><input-events>{events}</input-events>"
    )
    files = {"coordinator.xml": apps.coordinator(body=body, end="9999-12-31T23:59Z"), "workflow.xml": apps.workflow()}

    there, missing = (apps.run(dags_folder, files, "coord", date=date) for date in ("2026-03-04", "2027-03-04"))

    assert (there.outputs["inputs"]["inputs"], missing.states["inputs"]) == ({"in": [f"{root}/old/2026"]}, "failed")


def test_many_paths_are_looked_for_at_once_and_fetched(store, tmp_path):
    root, _ = store
    paths = [f"{root}/in/b [1].txt", f"{root}//old/2026/", f"{root}/in/*", f"{root}/inp"]
    found, uri = Files(None).locate(paths[0])

    found.download(uri, tmp_path / "a copy")

    assert Files(None).existing(paths) == set(paths[:2])
    assert (tmp_path / "a copy").read_text() == "22"


@pytest.mark.parametrize("store", ["file", "hdfs"], indirect=True)
def test_permissions_reach_the_children_and_only_if_asked_theirs(store, tmp_path):
    root, _ = store
    files = Files(None)

    def modes():
        return [oct((tmp_path / "data" / name).stat().st_mode)[-3:] for name in ("in", "in/a.txt", "in/deep/c.csv")]

    carry_out({"chmod": f"{root}/in", "permissions": "-rwx------", "recursive": "true"}, files)
    carry_out({"chmod": f"{root}/in", "permissions": "750"}, files)
    carry_out({"chmod": f"{root}/in", "permissions": "755", "dir_files": "false"}, files)
    carry_out({"chgrp": f"{root}/in/a.txt", "group": grp.getgrgid(os.getgid()).gr_name, "dir_files": "false"}, files)

    assert modes() == ["755", "750", "700"]


@pytest.mark.parametrize("store", ["file", "s3"], indirect=True)
def test_what_oozie_refuses_changes_nothing(store):
    root, files = store
    refused = [
        ("FS006", {"move": f"{root}/never", "target": f"{root}/x"}),
        ("FS008", {"move": f"{root}/in/a.txt", "target": f"{root}/input/keep"}),
        ("FS008", {"move": f"{root}/in", "target": f"{root}/in/deep"}),
        ("FS012", {"move": f"{root}/in/*.txt", "target": f"{root}/x"}),
        ("FS007", {"move": f"{root}/in", "target": "hdfs://other/x"}),
        ("FS009", {"chmod": f"{root}/never", "permissions": "755"}),
        ("FS010", {"chmod": f"{root}/in", "permissions": "u+x"}),
        ("FS014", {"delete": f"{root}/in", "skip_trash": "false"}),
        ("JA009", {"touchz": f"{root}/in/a.txt"}),
    ]
    for code, operation in refused:
        with pytest.raises(ActionError) as raised:
            carry_out(operation, Files(None))
        assert raised.value.code == code

    assert files() == set(CONTENTS)


def test_a_cluster_that_does_not_answer_is_not_taken_for_an_empty_one(programs):
    Path(programs, "hadoop").write_text("#!/bin/sh\necho 'ls: Call From a to b failed: Connection refused' >&2; exit 1")
    Path(programs, "hadoop").chmod(0o755)

    with pytest.raises(ActionError, match="Connection refused"):
        Files("hdfs://cluster").existing(["/data"])


def test_a_move_to_a_bucket_whose_name_begins_alike_is_refused():
    with s3_server() as client:
        client.create_bucket(Bucket="lake-2")
        put_many("lake-2", ["a"])

        with pytest.raises(ActionError, match="another file system"):
            carry_out({"move": "s3a://lake-2/a", "target": "s3a://lake/b"}, Files(None))

        assert [entry["Key"] for entry in client.list_objects_v2(Bucket="lake-2")["Contents"]] == ["a"]


def test_s3_is_listed_and_deleted_past_a_page_and_emrs_folder_markers_are_no_files():
    with s3_server() as client:
        client.create_bucket(Bucket="lake")
        put_many("lake", [*(f"many/{number}" for number in range(1001)), "many-more", "empty/sub_$folder$"])
        files = Files(None)

        assert (len(files.children("s3a://lake/many")), files.matches("s3a://lake/empty/*")) == (1001, [])
        carry_out({"delete": "s3a://lake/many"}, files)

        left = [entry["Key"] for entry in client.list_objects_v2(Bucket="lake")["Contents"]]
        assert left == ["empty/sub_$folder$", "many-more"]
