import random
from collections import Counter
from xml.sax.saxutils import escape, quoteattr

import pytest

from .support import OTHERS, XSI, array, field, logical, optional, record

STRICT = {"skip_missing_elements": False, "skip_missing_attributes": False}
TREE = record(field("id", "int"), field("kids", array("R"), "element r"))


def test_sources_name_elements_and_attributes_in_any_order(convert):
    schema = record(field("a", "int", "attribute x"), field("b", "int", "element x"), field("c", "int", "element y-z"))
    assert convert('<r x="1"><y-z>3</y-z><x>2</x></r>', schema, **STRICT) == [{"a": 1, "b": 2, "c": 3}]


def test_records_are_found_at_any_depth(convert):
    xml = '<a><r id="1"/><b><c><r id="2"></r></c><rr id="0"/><r id="3"/></b><r id="4"/></a>'
    assert [row["id"] for row in convert(xml, record(field("id", "int")))] == [1, 2, 3, 4]


def test_a_record_inside_a_record_fills_the_field_that_takes_it(convert):
    rows = convert('<a><r id="1"><r id="2"><r id="3"/></r></r><r id="4"/></a>', TREE)
    assert rows == [{"id": 1, "kids": [{"id": 2, "kids": [{"id": 3, "kids": []}]}]}, {"id": 4, "kids": []}]


def test_and_is_a_record_of_its_own_where_no_field_does(convert):
    xml = '<a><r id="1"><r id="2"><r id="3"/></r><see><r id="4"/></see></r><r id="5"/></a>'
    assert [row["id"] for row in convert(xml, record(field("id", "int")))] == [1, 2, 3, 4, 5]
    assert convert.summary.skipped == {"element see": 1}
    assert convert.error('<a><r id="1">\n<r id="x"/></r></a>', record(field("id", "int"))).startswith("2:1: field id")


def test_recursion_as_deep_as_xml_may_be(convert):
    schema = record(field("r", optional("R")))
    (row,) = convert("<r>" * 100 + "</r>" * 100, schema)
    assert str(row).count("{") == 100
    assert "depth" in convert.error("<r>" * 300 + "</r>" * 300, schema)
    assert "nested too deeply" in convert.error("<r>" * 2000 + "</r>" * 2000, schema, huge_records=True)


def test_arrays_are_empty_when_absent_and_keep_their_order(convert):
    schema = record(field("a", array("int")), field("b", optional(array("int")), default=None), field("c", optional()))
    rows = convert("<x><r/><r><a>1</a><b>2</b><c/><a>3</a><b>4</b></r></x>", schema)
    assert rows == [{"a": [], "b": [], "c": None}, {"a": [1, 3], "b": [2, 4], "c": ""}]


def test_lists_inside_an_element(convert):
    schema = record(
        field("tags", optional(array())),
        field("row", array(array("int"))),
        field("m", {"type": "map", "values": "int"}),
    )
    xml = "<r><tags>\n<t>a</t><t>b</t></tags><row><c>1</c><c>2</c></row><row/><m><k>1</k></m></r>"
    assert convert(xml, schema, **STRICT) == [{"tags": ["a", "b"], "row": [[1, 2], []], "m": {"k": 1}}]
    assert convert("<r><tags/></r>", schema) == [{"tags": [], "row": [], "m": {}}]


def test_an_optional_array_loses_no_item(convert):
    schema = record(field("s", optional(array())), field("n", optional(array(optional("int")))))
    xml = f'<r {XSI}><s/><s>a <b>b</b></s><s/><n xsi:nil="true"/><n>1</n><n/></r>'
    assert convert(xml, schema) == [{"s": ["", "a b", ""], "n": [None, 1, None]}]
    assert convert(f'<r {XSI}><s xsi:nil="true"/></r>', schema) == [{"s": [], "n": []}]


def test_an_array_without_a_source_takes_a_repeated_choice(convert):
    choice = record(field("x", optional(), "element x"), field("y", optional("int"), "element y"), name="C")
    rows = convert("<r><y>1</y><x>a</x><y>2</y></r>", record(field("type0", array(choice))))
    assert rows == [{"type0": [{"x": None, "y": 1}, {"x": "a", "y": None}, {"x": None, "y": 2}]}]
    assert convert("<r><y>1</y></r>", record(field("c", array(choice), "element c"))) == [{"c": []}]
    assert convert.summary.skipped == {"element y": 1}


def test_others_collects_what_no_field_takes(convert):
    xml = '<r xmlns:n="urn:n" xmlns:u="u:u"><a>1</a><n:b>x &amp; y</n:b><c/><d k="v">t<n:e f="1"/>u</d><c>2</c></r>'
    others = {"b": "x &amp; y", "c": "", "d": 't<n:e xmlns:n="urn:n" f="1"/>u', "c[2]": "2"}
    assert convert(xml, record(field("a"), OTHERS), skip_missing_elements=False) == [{"a": "1", "others": others}]
    assert convert.summary.skipped == {"attribute k": 1}
    assert convert("<r><a>1</a></r>", record(field("a"), OTHERS)) == [{"a": "1", "others": {}}]


def test_a_document_has_the_element_as_its_field(convert):
    inner = record(field("id", "int", "attribute id"), name="I")
    fields = field("i", optional("int"), "element i"), field("r", optional(inner), "element r")
    schema = record(*fields, source="document")
    assert convert('<all><r id="1"/></all>', schema, **STRICT) == [{"i": None, "r": {"id": 1}}]
    assert convert("<i>5</i>", schema, "i") == [{"i": 5, "r": None}]
    assert convert.error("<z>5</z>", schema, "z") == "1:1: the schema has no field for the element z"


def test_namespaces_xsi_and_the_language_are_no_data(convert):
    xml = (
        f'<p:r xmlns="urn:d" xmlns:p="urn:p" {XSI} xsi:type="T" xml:lang="de"><a xml:lang="en">1</a><p:b>2</p:b></p:r>'
    )
    schema = record(field("a"), field("b"), field("lang", optional()), field("type", optional()))
    assert convert(xml, schema, **STRICT) == [{"a": "1", "b": "2", "lang": None, "type": None}]


def test_a_prefix_in_a_source_or_in_the_element_is_matched_as_written(convert):
    xml = (
        '<all xmlns:x="urn:x" xmlns:y="urn:y"><y:r/>'
        '<x:r x:id="1" id="2" y:id="3" xml:lang="de"><x:link>a</x:link><link>b</link></x:r></all>'
    )
    sources = ["attribute x:id", "attribute id", "element x:link", "element link", "attribute xml:lang"]
    schema = record(*(field(name, "string", source) for name, source in zip("abcde", sources, strict=True)))
    assert convert(xml, schema, "x:r") == [{"a": "1", "b": "2", "c": "a", "d": "b", "e": "de"}]
    assert convert.summary.skipped == {"attribute y:id": 1}


def test_an_element_or_attribute_fills_every_field_that_names_it(convert):
    fields = [field("a", optional()), field("raw", "string", "element a"), field("number", "int", "element a")]
    fields += [field("k1", "string", "attribute k"), field("k2", "int", "attribute k"), field("k", optional())]
    assert convert('<r k="02"><a u="x">01</a></r>', record(*fields)) == [
        {"a": "01", "raw": "01", "number": 1, "k1": "02", "k2": 2, "k": "02"}
    ]
    assert convert.summary.skipped == {"attribute u": 1}
    assert convert.error('<r k="1"><a>x</a></r>', record(*fields)) == "1:10: field number: 'x' is no int"


def test_what_one_of_two_fields_takes_is_not_skipped(convert):
    unit = record(field("currency"), name="U")
    schema = record(field("price", "double", "element price"), field("unit", unit, "element price"))
    rows = convert('<r><price currency="EUR">1.5</price></r>', schema, **STRICT)
    assert rows == [{"price": 1.5, "unit": {"currency": "EUR"}}]


def test_the_text_of_an_element_with_attributes(convert):
    price = record(field("currency"), field("amount", "double", "text"), name="P")
    rows = convert('<r><price currency="EUR"> 1.5 </price></r>', record(field("price", price)), **STRICT)
    assert rows == [{"price": {"currency": "EUR", "amount": 1.5}}]


def test_a_text_is_whole_whatever_stands_in_it(convert):
    xml = "<r><s>a<!-- c --> <b>b</b> <i>c</i><![CDATA[<d>]]><?pi?>&#233;</s><n>1<!-- c -->2</n><m>3 <v/> </m></r>"
    schema = record(field("s"), field("n", "int"), field("m", "int"))
    assert convert(xml, schema) == [{"s": "a b c<d>é", "n": 12, "m": 3}]
    assert convert.summary.skipped == {"markup of b": 1, "markup of i": 1, "element v": 1}
    assert "in pieces" in convert.error("<r>1<a/>2</r>", record(field("n", "int", "text")))


@pytest.mark.parametrize(
    ("kind", "xml", "cause"),
    [
        (optional("double"), "<v><discount>5</discount></v>", "it holds the element <discount>"),
        (array("int"), "<v><a>1</a><b>2</b></v>", "it holds the element <a>"),
        (array(), "<v><tag>a</tag><tag>b</tag></v>", "<v> holds several elements"),
        (array(), "<v><all><tag>a</tag><tag>b</tag></all></v>", "<v> holds several elements"),
        (optional(array()), "<v><first>a</first><last>b</last></v>", "<v> holds several elements"),
        (optional(array()), "<v><n>a</n><n>b</n></v>" * 2, "<v> holds several elements"),
    ],
)
def test_the_values_of_children_are_not_taken_for_their_parents(convert, kind, xml, cause):
    assert convert.error(f"<r>{xml}</r>", record(field("v", kind))).startswith(f"1:4: field v: {cause}")


def test_an_optional_array_of_records_may_have_a_wrapper(convert):
    review = record(field("s", optional("int"), "attribute s"), name="V")
    schema = record(field("v", optional(array(review)), "element all"))
    wrapped, both = '<r><all> <review s="1"/> <review s="2"/> </all></r>', [{"s": 1}, {"s": 2}]
    xml = f'<x>{wrapped}<r><all s="1"/><all s="2"/></r><r><all s="1"/></r><r><all/></r></x>'
    assert [row["v"] for row in convert(xml, schema, **STRICT)] == [both, both, both[:1], []]
    assert "field v: <all> is neither" in convert.error('<r><all><n>1</n><review s="1"/></all></r>', schema)
    holder = record(field("one", optional(review), "element review"), name="H")
    schema = record(field("v", optional(array(holder)), "element all"))
    assert convert(wrapped, schema, **STRICT) == [{"v": [{"one": {"s": 1}}, {"one": {"s": 2}}]}]


def test_an_array_is_not_filled_both_by_its_name_and_as_a_choice(convert):
    title, stars = field("t", optional(), "element title"), field("s", optional("int"), "attribute s")
    children = ["<title>Book</title>", '<review s="5"><title>Good</title></review>']
    for xml in (f"<r>{''.join(children)}</r>", f"<r>{''.join(reversed(children))}</r>"):
        rows = convert(xml, record(field("review", array(record(title, stars, name="V")))))
        assert rows == [{"review": [{"t": "Good", "s": 5}]}] and convert.summary.skipped == {"element title": 1}
        assert "field review: both <review>" in convert.error(
            xml, record(field("review", array(record(title, name="V"))))
        )


def test_defaults(convert):
    point = record(field("x", "int"), field("y", "double", default=2), field("z", optional()), name="P")
    defaults = [
        ("string", "é", "é"),
        (["long", "null"], -5, -5),
        ("boolean", True, True),
        ({"type": "enum", "name": "E", "symbols": ["a", "b"]}, "b", "b"),
        (array("float"), [0.5], [0.5]),
        ({"type": "map", "values": "int"}, {"k": 1}, {"k": 1}),
        (point, {"x": 1}, {"x": 1, "y": 2, "z": None}),
        (logical("decimal", "bytes", precision=3), "\u00ff", -1),
    ]
    schema = record(*(field(f"f{n}", kind, default=default) for n, (kind, default, _) in enumerate(defaults)))
    absent, present = convert("<all><r/><r><f0/><f1/><f4>1</f4></r></all>", schema)
    assert list(absent.values()) == [value for _, _, value in defaults]
    assert present == {**absent, "f0": "", "f1": None, "f4": [1]}


@pytest.mark.parametrize(
    ("xml", "error"),
    [
        ('<r id="1"/>', "1:1: field a: <r> lacks the element a"),
        ("<r><a/></r>", "1:1: field id: <r> lacks the element or attribute id"),
        ('<r id="1"><a/>\n<a/></r>', "2:1: field a: a second <a>, and the field holds one value"),
        ('<r id="1"><a/><n/>\n<n/></r>', "2:1: field n: a second <n>, and the field holds one value"),
        ('<r id="1"><a/><n>7</n>\n<n>7</n></r>', "2:1: field n: a second <n>, and the field holds one value"),
        ('<r id="1"><a/>\n<id>1</id></r>', "2:1: field id: both an attribute and an element have its name"),
        ('<x>\n <r\nid="x"\n><a/></r></x>', "2:2: field id: 'x' is no int"),
    ],
)
def test_missing_and_repeated_values(convert, xml, error):
    schema = record(field("id", "int"), field("a", "string", "element a"), field("n", ["int", "null"], default=7))
    assert convert.error(xml, schema) == error


@pytest.mark.parametrize(("xml", "source"), [("<r><Date/></r>", "element Date"), ('<r DATE=""/>', "attribute DATE")])
def test_a_missing_field_points_to_a_name_in_another_case(convert, xml, source):
    convert.error(xml, record(field("date", "string")))
    assert convert.problem.hint.endswith(f'"source": "{source}"')


def test_what_the_schema_lacks_is_counted_or_refused(convert):
    xml = '<all k="0">x<r k="1">stray<a u="m">1</a>\n<b><c/></b><b/></r><r><a>2</a>more<b/></r></all>'
    schema = record(field("a", "int"))
    assert convert(xml, schema) == [{"a": 1}, {"a": 2}]
    assert convert.summary.skipped == {"element b": 3, "text of r": 2, "attribute k": 1, "attribute u": 1}
    assert convert.error(xml, schema, skip_missing_elements=False) == "2:1: the schema has no field for the element b"
    assert convert.error(xml, schema, skip_missing_attributes=False).endswith("no field for the attribute k")


def test_the_count_of_skipped_names_stays_small(convert):
    convert(f"<r>{''.join(f'<n{n}/>' for n in range(1500))}</r>", record())
    assert len(convert.summary.skipped) == 1001 and convert.summary.skipped["further names"] == 500


class Inventor:
    """Makes up a schema, then rows and their XML together. It shares nothing with the converter."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.types = 0
        self.skipped = Counter()

    def schema(self, depth=0):
        fields = []
        for name in self.chance.sample("abcdefg", self.chance.randint(0, 6)):
            is_simple = depth > 2 or self.chance.random() < 0.7
            kind = self.chance.choice(["string", "long", "boolean"]) if is_simple else self.schema(depth + 1)
            shaped = self.chance.choice([kind, ["null", kind], [kind, "null"], array(kind)])
            may_be_attribute = is_simple and shaped != array(kind)
            source = self.chance.choice(["element", None, "attribute" if may_be_attribute else None])
            fields.append(field(name, shaped, source and f"{source} {name}"))
        self.types += 1
        return record(*fields, name=f"T{self.types}")

    def simple(self, kind):
        if kind == "string":
            return (text := "".join(self.chance.choices(" \n<&>'\"é😀a", k=self.chance.randrange(5)))), text
        value = self.chance.randint(-(10**12), 10**12) if kind == "long" else self.chance.random() < 0.5
        return value, f" {str(value).lower()}"

    def element(self, name, kind):
        tag = self.chance.choice([name, f"n:{name}"])
        if isinstance(kind, str):
            value, text = self.simple(kind)
            return value, f"<{tag}>{self.chance.choice([escape(text), f'<![CDATA[{text}]]>'])}</{tag}>"
        row, attributes, queues = {}, "", []
        for described in kind["fields"]:
            key, inner = described["name"], described["type"]
            is_array = isinstance(inner, dict) and inner["type"] == "array"
            times = self.chance.randrange(4 if is_array else 2) if is_array or isinstance(inner, list) else 1
            inner = inner["items"] if is_array else inner[inner[0] == "null"] if isinstance(inner, list) else inner
            if described.get("source", "").startswith("attribute"):
                made = [self.simple(inner) for _ in range(times)]
                attributes += "".join(f" {key}={quoteattr(text)}" for _, text in made)
            else:
                made = [self.element(key, inner) for _ in range(times)]
                queues.append([xml for _, xml in made])
            row[key] = [value for value, _ in made] if is_array else made[0][0] if made else None
        if self.chance.random() < 0.3:
            self.skipped["element z"] += 1
            queues.append(["<z><a>1</a></z>"])
        turns = [queue for queue in queues for _ in queue]
        self.chance.shuffle(turns)
        gap = self.chance.choice(["", "\n  ", "<!-- <r> -->"])
        return row, f"<{tag}{attributes}>{gap.join(queue.pop(0) for queue in turns)}</{tag}>"


@pytest.mark.parametrize("seed", range(60))
def test_made_up_rows_come_back(convert, seed):
    inventor = Inventor(seed)
    schema = inventor.schema()
    rows, xml = zip(*(inventor.element("r", schema) for _ in range(20)), strict=True)
    assert convert(f'<all xmlns:n="urn:n">{"".join(xml)}</all>', schema) == list(rows)
    assert convert.summary.skipped == inventor.skipped
