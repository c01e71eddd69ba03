import io
import math
import random
import struct
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import fastavro
import pytest

from .support import XSI, array, field, logical, optional, record

COLOUR = {"type": "enum", "name": "Colour", "symbols": ["red", "green"], "default": "red"}
MONEY = logical("decimal", "bytes", precision=6, scale=2)
FIXED = logical("decimal", "fixed", name="F", size=3, precision=6, scale=2)
MILLIS = logical("timestamp-millis", "long")
DATE = logical("date", "int")
NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
NOON_MS = 1_772_625_600_000

GOOD = [
    ("string", " a &amp; b\n", " a & b\n"),
    ("string", "", ""),
    ("string", "é" * 3000, "é" * 3000),
    ("int", "\n 42\t", 42),
    ("int", "+007", 7),
    ("int", "-2147483648", -(2**31)),
    ("int", "2147483647", 2**31 - 1),
    ("long", "-9223372036854775808", -(2**63)),
    ("long", "9223372036854775807", 2**63 - 1),
    ("long", "2026-03-04T12:00:00", NOON_MS),
    ("long", " 2026-03-04T12:00:00.25Z ", NOON_MS + 250),
    ("long", "2026-03-04T13:30:00+01:30", NOON_MS),
    ("long", "2026-03-04T07:00-0500", NOON_MS),
    ("long", "2026-03-03T24:00:00-12:00", NOON_MS),
    ("long", "1969-12-31T23:59:59.9999Z", -1),
    ("float", "0.5", 0.5),
    ("float", "3.4028235e38", struct.unpack("<f", b"\xff\xff\x7f\x7f")[0]),
    ("double", " -1.5E3 ", -1500),
    ("double", ".5", 0.5),
    ("double", "5.", 5),
    ("double", "0e-999", 0),
    ("double", "1e300", 1e300),
    ("double", "-INF", -math.inf),
    ("boolean", "1", True),
    ("boolean", " True ", True),
    ("boolean", "false", False),
    ("boolean", "0", False),
    (COLOUR, " green", "green"),
    (MONEY, "-9999.990", Decimal("-9999.99")),
    (MONEY, "1.28", Decimal("1.28")),
    (MONEY, "-1.28", Decimal("-1.28")),
    (MONEY, "12e2", Decimal(1200)),
    (MONEY, "-0.000", Decimal(0)),
    (FIXED, "-0.01", Decimal("-0.01")),
    (DATE, "1969-12-31", date(1969, 12, 31)),
    (DATE, "2026-03-04+02:00", date(2026, 3, 4)),
    (DATE, "2026-03-04T00:00:00", date(2026, 3, 4)),
    (logical("time-millis", "int"), "18:30", time(18, 30)),
    (logical("time-micros", "long"), "18:30:01.000002", time(18, 30, 1, 2)),
    (MILLIS, "2026-03-04 12:00:00", NOON),
    (MILLIS, "2026-03-04+02:00", NOON - timedelta(hours=14)),
    (MILLIS, str(NOON_MS), NOON),
    (MILLIS, "0001-01-01T00:00:00Z", datetime(1, 1, 1, tzinfo=UTC)),
    (MILLIS, "9999-12-31T23:59:59Z", datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)),
    (logical("timestamp-micros", "long"), "2026-03-04T12:00:00.0000019Z", NOON + timedelta(microseconds=1)),
    (logical("timestamp-nanos", "long"), "2026-03-04T12:00:00.000000001Z", NOON_MS * 10**6 + 1),
    (logical("local-timestamp-millis", "long"), "2026-03-04T12:00:00", NOON_MS),
    (logical("shoe-size", "int"), "42", 42),
    *((optional(kind), blank, None) for kind in ("int", "double", "boolean", DATE, MONEY) for blank in ("", " \n")),
    (optional(), "", ""),
    (["int", "null"], "", None),
    (["int", "null"], "3", 3),
    (["int"], "3", 3),
]
BAD = [
    *(("int", text, "is no int") for text in ("x", "1.0", "1_000", "1,000", "1 000", "0x10", "1e3", "--1", "²", "1T")),
    *(("int", text, "is out of range for int") for text in ("2147483648", "-2147483649", "9" * 5000)),
    ("int", "2026-03-04T12:00:00", "is no int"),
    ("long", "9223372036854775808", "is out of range for long"),
    *(
        ("long", text, "is no long")
        for text in ("2026-03-04", "2026-02-30T00:00:00", "2026-03-04T10.5", "2026-03-04T24:00:01", "T", "1_0")
    ),
    *(("double", text, "is no double") for text in ("1,5", "1_0.5", "$5", ".", "1.2.3", "e5", "1.5f", "n/a")),
    *(("double", text, "is out of range for double") for text in ("1e999", "1e-999")),
    *(("float", text, "is out of range for float") for text in ("1e39", "-1e-60")),
    *(("boolean", text, "is no boolean") for text in ("yes", "2", "t")),
    (COLOUR, "Red", "is not in the enum"),
    (MONEY, "1.234", "has more than 2 decimal places"),
    (MONEY, "10000", "is out of range for decimal(6, 2)"),
    (MONEY, "1e999999", "is out of range for decimal(6, 2)"),
    (MONEY, "NaN", "is no decimal"),
    *((DATE, text, "is no date") for text in ("20260304", "04/03/2026", "2026-03-04T10:00:00", "2026-13-01")),
    (logical("time-millis", "int"), "18:30:00+01:00", "is no time-millis"),
    (logical("local-timestamp-millis", "long"), "2026-03-04T12:00:00Z", "is no local-timestamp-millis"),
    (logical("timestamp-nanos", "long"), "2300-01-01T00:00:00Z", "is out of range for timestamp-nanos"),
    *((MILLIS, text, "is no timestamp-millis") for text in ("20260304", "20260304120000", "4 March 2026")),
    *((MILLIS, text, "is no timestamp-millis") for text in ("2026", "202603", "202603041830", "20260304183000123")),
    *(
        (MILLIS, text, "is out of range for timestamp-millis")
        for text in ("1772649000000000", "0001-01-01T00:00:00+01:00", "9999-12-31T24:00:00Z")
    ),
    (DATE, "9999-12-31T24:00:00", "is out of range for date"),
    ("double", "1" * 500_000 + "x", "is no double"),
    (logical("uuid", "string"), "1234", "is no uuid"),
    ("int", " ", "it is empty"),
]


def short(value):
    return str(value)[:30]


@pytest.mark.filterwarnings("ignore::avro.errors.IgnoredLogicalType")
@pytest.mark.parametrize(("kind", "text", "value"), GOOD, ids=short)
def test_a_text_gives_its_value_in_an_element_an_attribute_or_beside_attributes(convert, kind, text, value):
    in_attribute = text.replace("\n", "&#10;")
    xml = f'<all><r><v>{text}</v></r><r v="{in_attribute}"/><r><v unit="x">{text}</v></r></all>'
    assert convert(xml, record(field("v", kind))) == [{"v": value}] * 3


@pytest.mark.parametrize(("kind", "text", "cause"), BAD, ids=short)
def test_anything_else_is_an_error_with_file_line_and_field(convert, kind, text, cause):
    error = convert.error(
        f"<r>\n<in>\n  <v>{text}</v></in></r>", record(field("in", record(field("v", kind), name="I")))
    )
    assert error.startswith("3:3: field in.v: ") and error.endswith(cause)
    assert convert.problem.place.source.name == str(convert.folder / "in.xml") and convert.problem.hint


def test_nan_and_a_uuid(convert):
    schema = record(field("x", "float"), field("id", logical("uuid", "string")))
    (row,) = convert('<r x="NaN" id=" 123e4567-e89b-12d3-a456-426614174000 "/>', schema)
    assert math.isnan(row["x"]) and str(row["id"]) == "123e4567-e89b-12d3-a456-426614174000"


def test_a_secret_is_not_shown(convert):
    assert convert.error("<r><api_key>hunter2</api_key></r>", record(field("api_key", "int"))).endswith("*** is no int")


def test_nil(convert):
    inner = record(field("x", "int", default=0), name="I")
    schema = record(
        field("s", optional(), default=None), field("i", optional(inner)), field("a", array(optional("int")))
    )
    xml = f'<r {XSI}><s xsi:nil="true"/><i xsi:nil="1"> </i><a>1</a><a xsi:nil="true"/><a xsi:nil="false">3</a></r>'
    assert convert(xml, schema) == [{"s": None, "i": None, "a": [1, None, 3]}]
    assert convert.summary.skipped == {}
    assert "but not empty" in convert.error(f'<r {XSI}><s xsi:nil="true">text</s></r>', schema)
    assert "'maybe' is no value for xsi:nil" in convert.error(f'<r {XSI}><s xsi:nil="maybe"/></r>', schema)
    for kind in ("string", inner, array("string"), array(inner)):
        assert "field s: it is xsi:nil" in convert.error(f'<r {XSI}><s xsi:nil="true"/></r>', record(field("s", kind)))


def test_a_nil_element_keeps_the_data_in_its_attributes(convert):
    price = record(field("currency", optional()), field("amount", optional("int"), "text"), name="P")
    xml = f'<all {XSI}><r><p xsi:nil="true" currency="EUR"/></r><r><p xsi:nil="true"/></r></all>'
    assert convert(xml, record(field("p", optional(price)))) == [
        {"p": {"currency": "EUR", "amount": None}},
        {"p": None},
    ]


def test_random_values_come_back_exactly(convert):
    chance = random.Random(7)
    kinds = {"l": "long", "i": "int", "d": "double", "t": logical("timestamp-micros", "long"), "m": MONEY}
    rows = [
        {
            "l": chance.choice([1, -1]) * chance.getrandbits(chance.randrange(64)),
            "i": chance.choice([1, -1]) * chance.getrandbits(chance.randrange(32)),
            "d": chance.uniform(-1, 1) * 10 ** chance.randint(-300, 300),
            "t": (NOON + timedelta(microseconds=chance.randint(-(10**16), 10**16))).astimezone(
                timezone(timedelta(minutes=chance.randint(-800, 800)))
            ),
            "m": Decimal(chance.randint(-999_999, 999_999)) / 100,
        }
        for _ in range(3000)
    ]
    xml = "".join('<r l="{l}" i="{i}" d="{d!r}" m="{m}" t="{}"/>'.format(row["t"].isoformat(), **row) for row in rows)
    assert convert(f"<all>{xml}</all>", record(*(field(*kind) for kind in kinds.items()))) == rows
    assert list(fastavro.reader(io.BytesIO((convert.output / "part-00000.avro").read_bytes()))) == rows
