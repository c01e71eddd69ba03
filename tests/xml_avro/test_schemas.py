import json
import math
import uuid

import pytest

from .support import array, field, logical, optional, record

INNER = record(name="I")
MONEY = logical("decimal", "bytes", precision=4, scale=2)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (array(), "the schema must be a record"),
        ({"type": "record", "name": "R"}, 'needs "fields" as a list'),
        (record({"name": "a"}), 'needs "type"'),
        (record("a"), 'needs "name" as text'),
        (record(field("a", "strnig")), "field a: unknown type 'strnig'"),
        (record(field("a", record(field("b", 5), name="I"))), "field a.b: '5' needs"),
        (record(field("ISBN-13")), "'ISBN-13' is no valid name"),
        (record(field("a"), field("a")), "two fields of this name"),
        (record(field("a", INNER), field("b", INNER)), "field b: the type 'I' is defined twice"),
        (record(field("a", ["int", "string"])), "a union must be an optional type"),
        (record(field("a", [])), "a union must be an optional type"),
        (record(field("a", "bytes")), "cannot be filled from XML"),
        (record(field("a", logical("date", "long"))), "date does not go with long"),
        (record(field("a", logical("decimal", "bytes", precision=2, scale=3))), "precision or scale is impossible"),
        (record(field("a", logical("decimal", "fixed", name="F", size=1, precision=3))), "precision or scale"),
        (record(field("a", logical("decimal", "bytes", precision=True))), 'needs "precision" as a whole number'),
        (record(field("a", logical({}, "int"))), 'needs "logicalType" as text'),
        (record(field("a", "long", logicalType="timestamp-micros")), "where Avro ignores it"),
        (record(field("a", logical("uuid", "fixed", name="U", size=8))), "a uuid has 16 bytes"),
        (record(field("a", logical("uuid", "fixed", name="U", size=16), default="")), "does not fit"),
        (record(field("a", source="elemnt a")), "cannot read the source 'elemnt a'"),
        (record(field("a", source="element a/b")), "cannot read the source"),
        (record(field("a", array(), "attribute a")), "is one value"),
        (record(field("a", "int", default="1")), "field a: the default '\"1\"' does not fit"),
        (record(field("a", "int", default=2**31)), "does not fit"),
        (record(field("a", "int", default=True)), "does not fit"),
        (record(field("a", {"type": "enum", "name": "E", "symbols": ["grün"]})), "'grün' is no valid name"),
        (record(field("a", {"type": "enum", "name": "E", "symbols": ["a"], "default": "z"})), "not among its symbols"),
        (record(namespace="com.my-company"), "'my-company' is no valid name"),
        (record(namespace="org.3gpp"), "'3gpp' is no valid name"),
        (record(namespace=5), "is no text"),
        (record(name="Bücher"), "'Bücher' is no valid name"),
        (record(name="string"), "one of Avro's own types"),
        (record(field("a", record(name="I", namespace="")), field("b", "I"), namespace="x"), "has no namespace"),
        (record(field("a", order="asc")), "unknown order 'asc'"),
        (record(field("a", aliases="x")), "no list of names"),
        (record(aliases="x"), "no list of names"),
        (record(field("a", logical("uuid", "string"), default="")), "does not fit"),
        (record(field("a", logical("timestamp-millis", "long"), default=2**60)), "does not fit"),
        *((record(field("a", MONEY, default=default)), "does not fit") for default in ("0", "-1", 0, "", "\x7f\xff")),
        (record(field("a", "R", default={})), "a default that contains itself"),
        (record(field("a", optional("R")), source="document"), "only the outermost record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_schema_that_cannot_be_filled_is_refused(convert, schema, message):
    assert message in convert.error("<r/>", schema)


def test_what_only_some_readers_take_is_written_as_all_do(convert):
    fields = field("a", INNER, order="IGNORE"), field("b", optional({"type": "I"})), field("c", array({"type": "I"}))
    assert convert("<r><a/><b/><c/></r>", record(*fields)) == [{"a": {}, "b": {}, "c": [{}]}]


def test_a_uuid_may_be_stored_in_16_bytes(convert):
    value = uuid.UUID(int=2**127 + 1)
    schema = record(field("a", logical("uuid", "fixed", name="U", size=16)), field("b", "U", default="\xff" * 16))
    assert convert(f'<r a="{value}"/>', schema) == [{"a": value.bytes, "b": b"\xff" * 16}]


def test_a_default_that_json_has_no_number_for_is_written_in_quotes(convert):
    (row,) = convert("<r/>", record(field("a", "double", default=math.nan), field("b", "float", default=-math.inf)))
    assert math.isnan(row["a"]) and row["b"] == -math.inf
    assert b'"default":"NaN"' in (convert.output / "part-00000.avro").read_bytes()


def test_names_follow_namespaces(convert):
    one, other = record(field("x", "int"), name="T"), record(field("y", "int"), name="T", namespace="other")
    schema = record(field("a", one), field("b", other), field("c", "T"), field("d", "other.T"), namespace="shop")
    rows = convert('<r><a x="1"/><b y="2"/><c x="3"/><d y="4"/></r>', schema)
    assert rows == [{"a": {"x": 1}, "b": {"y": 2}, "c": {"x": 3}, "d": {"y": 4}}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_schema_file_as_old_versions_of_avro_took_it(convert, tmp_path, encoding):
    text = json.dumps(record(field("a", default=None, doc="http://x /* stays */")))
    (tmp_path / "s.avsc").write_text(f"// A comment\r\n{text} /* and\nmore */", encoding=encoding)
    assert convert('<r a="1"/>', tmp_path / "s.avsc") == [{"a": "1"}]
    assert b"http://x /* stays */" in (convert.output / "part-00000.avro").read_bytes()
    assert "lacks the" in convert.error("<r/>", tmp_path / "s.avsc")


def test_a_broken_schema_file(convert, tmp_path):
    assert "no such file" in convert.error("<r/>", tmp_path / "s.avsc")
    (tmp_path / "s.avsc").write_text('/* one\ntwo */ {"type": "record",\n}')
    assert convert.error("<r/>", tmp_path / "s.avsc").startswith("3:1: the schema is not valid JSON")
    (tmp_path / "s.avsc").write_text('{"name": "R", "type": "record", "type": "enum"}')
    assert "'type' stands twice in 'R'" in convert.error("<r/>", tmp_path / "s.avsc")
