import bz2
import gzip
import lzma
import os
import zipfile

import fsspec
import pytest

from airconditioner import ConversionException, xml_to_avro

from .support import field, ids, read_part, record

SCHEMA = record(field("id", "int"))
FILES = {
    "a.xml": 1,
    "b.XML.GZ": 2,
    "c.xml.bz2": 3,
    "d.xz": 4,
    "deep/er/e.xml": 5,
    "f[1].xml": 6,
    "_temporary/g.xml": 7,
    ".h.xml": 8,
}
COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "odd [name]"
    for name, number in FILES.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        compress = COMPRESS.get(name.rpartition(".")[2].lower(), bytes)
        (folder / "in" / name).write_bytes(compress(b'<r id="%d"/>' % number))
    return folder


def run(folder, inputs, **options):
    return xml_to_avro("r", SCHEMA, inputs, "out", folder=folder, **options)


@pytest.mark.parametrize(
    ("inputs", "expected", "hidden"),
    [
        ("in", [1, 2, 3, 4, 5, 6], 2),
        ("in/d.xz, in/a.xml,", [4, 1], 0),
        ("in/*.xml", [1, 6], 1),
        ("in/**/*.xml", [1, 5, 6], 2),
        ("in/d*", [4, 5], 0),
        ("in/{c,a}.x*,in/deep/", [3, 1, 5], 0),
        ("in/a*.{xml,gz}", [1], 0),
        ("in/f[1].xml", [6], 0),
        ("in/_temporary,in/.h*", [7, 8], 0),
        ("in/a.xml,in/deep/../a.xml,in,in/deep", [1, 2, 3, 4, 5, 6], 2),
        (["in/d.xz", "in/a.xml"], [4, 1], 0),
    ],
)
def test_files_folders_and_globs(folder, inputs, expected, hidden):
    summary = run(folder, inputs)
    assert ids(folder / "out") == expected
    assert (summary.files, summary.records, summary.parts, summary.hidden_files) == (*[len(expected)] * 2, 1, hidden)


def test_links_are_followed_and_each_file_is_read_once(folder):
    (folder / "in/deep/circle").symlink_to(folder / "in")
    (folder / "in/deep/latest.xml").symlink_to(folder / "in/a.xml")
    (folder / "blob").write_bytes(gzip.compress(b'<r id="9"/>'))
    (folder / "in/z.xml.gz").symlink_to(folder / "blob")
    run(folder, "in")
    assert ids(folder / "out") == [1, 2, 3, 4, 5, 6, 9]


def test_files_without_records_are_named(folder):
    (folder / "empty.xml").touch()
    (folder / "other.xml").write_text("<other/>")
    summary = run(folder, f"file://{folder}/in/a.xml,*.xml")
    assert f"No records in {folder}/empty.xml, {folder}/other.xml" in str(summary)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("in,missing.xml", "missing.xml: error: there is no such file"),
        ("in/{a,typo}.xml", "in/typo.xml: error: there is no such file"),
        ("in/*.json", "no such file"),
        ("nothing", "no file in it"),
        (" , ", "INPUTS: error: it is empty"),
        ("pipe", "neither a file nor a folder"),
        ("cut.gz", "cut.gz: error: cannot read the file: Compressed file ended"),
        ("plain.gz", "Not a gzipped file"),
        ("packed.xml", "must end in .gz"),
        ("empty.xml", "the files are empty"),
        ("nosuch://x", "cannot use this URL"),
    ],
)
def test_inputs_that_cannot_be_read(folder, inputs, message):
    (folder / "nothing").mkdir()
    os.mkfifo(folder / "pipe")
    packed = gzip.compress(b'<r id="1"/>')
    for name, data in {"cut.gz": packed[:-5], "plain.gz": b"<r/>", "packed.xml": packed, "empty.xml": b""}.items():
        (folder / name).write_bytes(data)
    with pytest.raises(ConversionException) as caught:
        run(folder, inputs)
    assert message in str(caught.value) and not (folder / "out").exists()


def test_small_files_are_packed(tmp_path, small_jobs):
    for number in range(400):
        (tmp_path / f"{number:03}.xml").write_text(f'<r id="{number}"/>')
    assert run(tmp_path, "*.xml", workers=2).parts == 16
    assert ids(tmp_path / "out") == list(range(400))


def test_a_web_server_without_ranges(tmp_path, web, small_jobs):
    (tmp_path / "large.xml").write_text("<all>" + '<r id="1"/>' * 1000 + " " * 9_000_000 + "</all>")
    (tmp_path / "small.xml.gz").write_bytes(gzip.compress(b'<r id="2"/>'))
    run(tmp_path, f"{web.url}/large.xml,{web.url}/small.xml.gz?signature=hunter2", workers=2)
    assert ids(tmp_path / "out") == [1] * 1000 + [2]


def test_secrets_in_a_url_are_not_shown(tmp_path, web):
    (tmp_path / "bad.xml").write_text("<r/>")
    for name in ("bad.xml", "missing.xml"):
        with pytest.raises(ConversionException) as caught:
            run(tmp_path, f"{web.url.replace('//', '//me:hunter2@')}/{name}?signature=hunter2")
        assert name in str(caught.value) and "hunter2" not in str(caught.value)


def test_a_file_system_in_memory_and_an_archive(tmp_path, small_jobs):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("r.xml", "<all>" + '<r id="1"/>' * 1000 + "</all>")
    run(tmp_path, f"zip://*.xml::{tmp_path}/in.zip", workers=2)
    assert ids(tmp_path / "out") == [1] * 1000
    memory = fsspec.filesystem("memory")
    xml_to_avro("r", SCHEMA, f"zip://::{tmp_path}/in.zip", f"memory://{tmp_path.name}/out", workers=2)
    assert [path.rpartition("/")[2] for path in memory.find(tmp_path.name)] == ["_SUCCESS", "part-00000.avro"]
    assert len(read_part(memory.open(f"{tmp_path.name}/out/part-00000.avro"))) == 1000


def test_alternatives_may_hold_alternatives(folder):
    xml_to_avro("r", SCHEMA, "in/{a.xml,{c.xml.bz2,d.xz}},in/deep", "out", folder=folder)
    assert ids(folder / "out") == [1, 3, 4, 5]
