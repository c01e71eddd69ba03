"""Seeded XML for the converter, in `in/`, with its schema."""

import json


def _schema(fields):
    typed = [{"name": f"f{n}", "type": ["null", "string"], "source": f"element f{n}"} for n in range(fields)]
    items = {"name": "items", "type": {"type": "array", "items": "long"}, "source": "element item"}
    return {"schema.avsc": [json.dumps({"type": "record", "name": "row", "fields": [*typed, items]})]}


def _row(fields, items, rng):
    values = [f"<f{n}>v{rng.randrange(10**6)}</f{n}>" for n in range(fields)]
    return f"<row>{''.join(values)}{f'<item>{rng.randrange(10**6)}</item>' * items}</row>"


def _file(rows):
    return ["<rows>", *rows, "</rows>"]


def records(size, rng):
    return {**_schema(6), "in/all.xml": _file(_row(6, 3, rng) for _ in range(size))}


def files(size, rng):
    return {**_schema(6), **{f"in/{n % 20}/{n}.xml": _file([_row(6, 3, rng)]) for n in range(size)}}


def fields(size, rng):
    return {**_schema(size), "in/all.xml": _file(_row(size, 1, rng) for _ in range(100))}


def items(size, rng):
    return {**_schema(1), "in/all.xml": _file(_row(1, size, rng) for _ in range(20))}


SHAPES = {
    "XML records": (records, 200_000),
    "XML files": (files, 10_000),
    "fields of a record": (fields, 2000),
    "items of an array": (items, 50_000),
}
