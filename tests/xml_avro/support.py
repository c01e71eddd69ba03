"""Schemas in few words, and output read back by Apache's implementation of Avro."""

import json
from pathlib import Path

from avro.datafile import DataFileReader
from avro.io import DatumReader

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


def field(name, kind="string", source=None, **more):
    return {"name": name, "type": kind, **({"source": source} if source else {}), **more}


def record(*fields, name="R", **more):
    return {"type": "record", "name": name, "fields": list(fields), **more}


def optional(kind="string"):
    return ["null", kind]


def array(items="string"):
    return {"type": "array", "items": items}


def logical(kind, stored, **more):
    return {"type": stored, "logicalType": kind, **more}


OTHERS = field("others", {"type": "map", "values": "string"})
NUMBERED = record(field("id", "int", "attribute id"), field("text"))


def numbered(first, end):
    """Records of `NUMBERED`, three lines each."""
    return "".join(f'  <r id="{n}">\n    <text>text {n} {"~" * 200}</text>\n  </r>\n' for n in range(first, end))


def write_numbered(folder, count):
    """Returns the arguments before OUTPUT."""
    (folder / "r.avsc").write_text(json.dumps(NUMBERED))
    (folder / "r.xml").write_text(f"<all>\n{numbered(0, count)}</all>\n")
    return ["r", str(folder / "r.avsc"), str(folder / "r.xml")]


def read_part(file):
    with DataFileReader(file, DatumReader()) as reader:
        assert reader.codec == "snappy"
        return list(reader)


def read(folder):
    names = sorted(path.name for path in Path(folder).iterdir())
    assert names == ["_SUCCESS", *(f"part-{n:05}.avro" for n in range(len(names) - 1))]
    return [row for name in names[1:] for row in read_part(Path(folder, name).open("rb"))]


def ids(folder):
    return [row["id"] for row in read(folder)]
