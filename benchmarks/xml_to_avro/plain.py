"""The peer: a plain streaming script on lxml's iterparse and fastavro. It checks nothing, and counts nothing.

Usage: plain.py ELEMENT SCHEMA FOLDER OUTPUT
"""

import gzip
import json
import sys
from datetime import datetime
from pathlib import Path

import fastavro
from lxml import etree


def long(text):
    return int(datetime.fromisoformat(text).timestamp() * 1000) if "T" in text else int(text)


SIMPLE = {"string": str, "int": int, "long": long, "double": float, "boolean": lambda text: text in ("true", "1")}


def reader(kind):
    """From an element to its value. The schema is looked at once."""
    if isinstance(kind, str):
        convert = SIMPLE[kind]
        return lambda element: convert(element.text or "")
    attributes, singles, arrays = {}, {}, {}
    for field in kind["fields"]:
        source, name = field["source"].split()
        inner = field["type"][1] if isinstance(field["type"], list) else field["type"]
        if source == "attribute":
            attributes[name] = field["name"], SIMPLE[inner]
        elif isinstance(inner, dict) and inner["type"] == "array":
            arrays[name] = field["name"], reader(inner["items"])
        else:
            singles[name] = field["name"], reader(inner)

    def read(element):
        record = {name: [] for name, _ in arrays.values()}
        for key, text in element.items():
            if key in attributes:
                name, convert = attributes[key]
                record[name] = convert(text)
        for child in element:
            tag = child.tag
            if tag in singles:
                name, convert = singles[tag]
                record[name] = convert(child)
            elif tag in arrays:
                name, convert = arrays[tag]
                record[name].append(convert(child))
        return record

    return read


def records(tag, read, folder):
    for path in sorted(Path(folder).iterdir()):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            for _, element in etree.iterparse(file, tag=tag):
                yield read(element)
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def main(tag, schema_file, folder, output):
    schema = json.loads(Path(schema_file).read_text())
    Path(output).mkdir()
    with Path(output, "part-00000.avro").open("wb") as file:
        fastavro.writer(file, fastavro.parse_schema(schema), records(tag, reader(schema), folder), codec="snappy")


if __name__ == "__main__":
    main(*sys.argv[1:])
