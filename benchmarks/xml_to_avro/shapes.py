"""Seeded XML of three shapes, with their schemas."""

import gzip
import json
from datetime import UTC, datetime, timedelta

WORDS = """amber basalt cedar delta ember fjord garnet harbour indigo juniper kelp lagoon meadow nickel orchard pebble
quartz river saffron tundra umber valley willow yarrow zephyr café naïve über of the and in with from a to"""
WORDS = WORDS.split()


def field(name, kind, source="element", optional=False):
    described = {"name": name, "type": ["null", kind] if optional else kind, "source": f"{source} {name}"}
    return {**described, "default": None} if optional else described


def record(name, *fields):
    return {"type": "record", "name": name, "fields": list(fields)}


def array(items):
    return {"type": "array", "items": items}


def words(random, fewest, most):
    return " ".join(random.choices(WORDS, k=random.randint(fewest, most)))


def moment(random):
    return (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=random.randrange(10**8))).strftime("%FT%TZ")


def flat(random, number):
    note = f"    <note>{words(random, 5, 25)} &amp; more</note>\n" if random.random() < 0.7 else ""
    return f"""  <item id="i{number}">
    <name>{words(random, 2, 5)}</name>
    <seller>shop_{random.randrange(5000)}</seller>
    <price>{random.randrange(1, 10**5) / 100}</price>
    <stock>{random.randrange(5000)}</stock>
    <barcode>{random.randrange(10**12, 10**13)}</barcode>
    <active>{random.choice(["true", "false"])}</active>
    <country>{random.choice(["DE", "FR", "JP", "BR"])}</country>
{note}  </item>
"""


def nested(random, number):
    tags = "".join(f"    <tag>{words(random, 1, 1)}</tag>\n" for _ in range(random.randrange(4)))
    reviews = "".join(
        f"""    <review by="reader_{random.randrange(10**5)}">
      <rating>{random.randint(1, 5)}</rating>
      <comment>{words(random, 3, 15)}</comment>
    </review>
"""
        for _ in range(random.randrange(5))
    )
    return f"""  <item id="b{number}">
    <title>{words(random, 2, 6)}</title>
    <price>{random.randrange(1, 10**4) / 100}</price>
    <publisher>
      <name>press_{random.randrange(300)}</name>
      <founded>{random.randint(1800, 2025)}</founded>
    </publisher>
{tags}{reviews}  </item>
"""


def attributes(random, number):
    edited = f' editor="user_{random.randrange(10**5)}"' if random.random() < 0.4 else ""
    return (
        f'  <item id="{number}" created="{moment(random)}" score="{random.randint(-5, 300)}"'
        f' views="{random.randrange(10**6)}" lat="{random.uniform(-90, 90):.6f}" lon="{random.uniform(-180, 180):.6f}"'
        f' title="{words(random, 3, 9)}" open="{random.choice(["true", "false"])}"{edited}/>\n'
    )


REVIEW = record(
    "Review", field("by", "string", "attribute"), field("rating", "int"), field("comment", "string", optional=True)
)
SCHEMAS = {
    flat: record(
        "Flat",
        field("id", "string", "attribute"),
        field("name", "string"),
        field("seller", "string", optional=True),
        field("price", "double", optional=True),
        field("stock", "int", optional=True),
        field("barcode", "long"),
        field("active", "boolean"),
        field("country", "string"),
        field("note", "string", optional=True),
    ),
    nested: record(
        "Nested",
        field("id", "string", "attribute"),
        field("title", "string"),
        field("price", "double", optional=True),
        field("publisher", record("Publisher", field("name", "string"), field("founded", "int", optional=True))),
        field("tag", array("string")),
        field("review", array(REVIEW)),
    ),
    attributes: record(
        "Attributes",
        field("id", "long", "attribute"),
        field("created", "long", "attribute"),
        field("score", "int", "attribute"),
        field("views", "int", "attribute", optional=True),
        field("lat", "double", "attribute"),
        field("lon", "double", "attribute"),
        field("title", "string", "attribute", optional=True),
        field("open", "boolean", "attribute"),
        field("editor", "string", "attribute", optional=True),
    ),
}


def write(folder, shape, random, files, size, compressed=False):
    """`folder/schema.avsc`, and so many files in `folder/xml`, of `size` bytes in all."""
    (folder / "xml").mkdir(parents=True)
    (folder / "schema.avsc").write_text(json.dumps(SCHEMAS[shape]))
    number = written = 0
    for index in range(files):
        path = folder / "xml" / f"{index:05}.xml"
        with gzip.open(f"{path}.gz", "wb", 6) if compressed else path.open("wb") as file:
            file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<items>\n')
            while written < size * (index + 1) // files:
                number += 1
                written += file.write(shape(random, number).encode())
            file.write(b"</items>\n")
