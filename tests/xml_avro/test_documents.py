"""Each document is read twice: as it is, and padded to a size that is read as a stream."""

import pytest

from airconditioner.xml_avro.conversion import SCHEMA_BYTES
from airconditioner.xml_avro.parsing import RECORD_BYTES, RECORD_NODES
from tests.support.projects import ROOT

from .support import NUMBERED, array, field, numbered, record

TEXT = record(field("v"))


@pytest.fixture(params=["", f"<!--{' ' * 1_200_000}-->"], ids=["small", "streamed"])
def padding(request):
    return request.param


@pytest.mark.parametrize(
    "xml",
    [
        '<a><!-- <r v="no"/> --><![CDATA[<r v="no"/>]]><?pi <r v="no"/> ?><r v="é"/>PAD</a>',
        '<rs><r-x v="no"/><R v="no"/>PAD<r v="é"></r ></rs>',
        '<a xmlns="urn:a">PAD<r><v>é</v></r></a>',
        '<p:a xmlns:p="urn:a"><p:r>PAD<p:v>é</p:v></p:r></p:a>',
        '<r v="é">PAD</r>',
        '<!DOCTYPE r><r v="é">PAD</r>',
        '<a xmlns="http://example.org/bücher">PAD<r v="é"/></a>',
        '\ufeff<?xml version="1.0" standalone="yes"?>\r\nPAD<r v="é"/>\r\n',
        '<!DOCTYPE a SYSTEM "missing.dtd"><a>PAD<r v="é"/></a>',
        '<!DOCTYPE a [<!ENTITY e "&#233;">]><a>PAD<r><v>&e;</v></r></a>',
        '<!DOCTYPE a [<!ENTITY e "é">]><a>PAD<r v="&e;"/></a>',
        "<!DOCTYPE a [<!ENTITY whole \"<r v='é'/>\">]><a>&whole;PAD</a>",
        '<!DOCTYPE a [<!ATTLIST r v CDATA "é">]><a>PAD<r/></a>',
    ],
)
def test_one_record(convert, padding, xml):
    assert convert(xml.replace("PAD", padding), TEXT) == [{"v": "é"}]


@pytest.mark.parametrize(
    ("declared", "codec"),
    [("UTF-16", "utf-16"), ("UTF-16BE", "utf-16-be"), ("ISO-8859-1", "latin-1"), ("windows-1252", "cp1252")],
)
def test_encodings(convert, padding, declared, codec):
    xml = f'<?xml version="1.0" encoding="{declared}"?>\n<a>{padding}<r v="é"/>\n<r><v>ü</v></r></a>'
    assert convert(xml.encode(codec), TEXT) == [{"v": "é"}, {"v": "ü"}]
    assert convert.error(xml.replace("<v>ü</v>", "").encode(codec), TEXT).startswith("3:1: field v")


def test_an_error_in_an_encoding_that_expat_lacks_has_its_line(convert):
    xml = '<?xml version="1.0" encoding="Shift_JIS"?>\n<a>\n<r v="本"/></a>'.encode("shift_jis")
    assert convert.error(xml, record(field("v", "int"))) == "3:1: field v: '本' is no int"


@pytest.mark.parametrize(
    ("xml", "line", "message"),
    [
        (b"<a>PAD\n<r><v>&nbsp;</v></r></a>", 2, "Entity 'nbsp' not defined"),
        (b'<!DOCTYPE a SYSTEM "a.dtd"><a>PAD\n<r v="&nbsp;"/></a>', 2, "Entity 'nbsp' not defined"),
        (b'<!DOCTYPE a SYSTEM "a.dtd"><a>PAD\n<r v="&nbsp;"/><b xml:space="warns"/></a>', 2, "Entity 'nbsp'"),
        (b'<a>PAD<r v="1"/>\n<r v="2"/>', 2, "not well-formed"),
        (b'<a>PAD\n<r v="\xe9"/></a>', 2, "not well-formed"),
        (b'<a>PAD\n<p:r v="1"/></a>', 2, "prefix p"),
        (b'<a>PAD<r v="1"/></a>\n<a><r v="2"/></a>', 2, "Extra content"),
        (b'<a xmlns="a b">PAD\n<p:r v="1"/></a>', 2, "prefix p"),
        (b"<a>PAD\n" + b'<b xmlns="a b"/>' * 150 + b'<p:r v="1"/></a>', 2, "for the 100th time"),
        (b'\n<a xmlns="a b">PAD<r v="1" xml:space="warns"/></a><a><r v="2"/></a>', 2, "does not end with its root"),
        (b'<r v="1">PAD</r>\n<r>', 2, "it ends inside an element"),
        (b"name,price\nPAD", 1, "not well-formed"),
    ],
)
def test_broken_xml(convert, padding, xml, line, message):
    error = convert.error(xml.replace(b"PAD", padding.encode()), TEXT)
    assert error.startswith(f"{line}:") and message in error


def test_nothing_outside_the_file_is_read(convert, padding, web, tmp_path):
    (tmp_path / "outside.txt").write_text("outside")
    (tmp_path / "outside.dtd").write_text('<!ENTITY e "outside"><!ATTLIST r w CDATA "outside">')
    for base in (web.url, tmp_path, tmp_path.as_uri()):
        assert convert(f'<!DOCTYPE r SYSTEM "{base}/outside.dtd"><r v="1">{padding}</r>', TEXT) == [{"v": "1"}]
        assert convert.summary.skipped == {}
        for doctype in (
            f'[<!ENTITY e SYSTEM "{base}/outside.txt">]',
            f'[<!ENTITY % p SYSTEM "{base}/outside.dtd"> %p;]',
            f'SYSTEM "{base}/outside.dtd"',
        ):
            for huge in (False, True):
                error = convert.error(f"<!DOCTYPE r {doctype}><r>{padding}<v>&e;</v></r>", TEXT, huge_records=huge)
                assert "not defined" in error
    assert web.asked == []


def test_entities_that_multiply_are_refused(convert):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert "past a limit" in convert.error(f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]><r><v>&e9;</v></r>', TEXT)


@pytest.mark.parametrize("count", [2, 6000])
def test_records_without_a_root(convert, count):
    xml = f'<?xml version="1.0"?>\n{numbered(0, count)}'
    assert [row["id"] for row in convert(xml, NUMBERED)] == list(range(count))
    assert convert.error(xml + "<r/>", NUMBERED).startswith(f"{3 * count + 2}:1: field id")
    assert "not well-formed" in convert.error(xml + '<r id="1"><text>cut', NUMBERED)
    assert convert.error('<r v="1"/><r/>', TEXT).startswith("1:11: ")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_records_without_a_root_in_any_size_and_encoding(convert, padding, codec):
    for declaration in ("", '<?xml version="1.0"?>'):
        xml = f'{declaration}<r v="é">{padding}</r>\n<r v="2"/>\n'
        assert convert(xml.encode(codec), TEXT) == [{"v": "é"}, {"v": "2"}]


def test_records_without_a_root_in_a_namespace_that_is_no_uri(convert):
    assert convert('<r xmlns="ü" v="1"/><r v="2"/>', TEXT) == [{"v": "1"}, {"v": "2"}]


@pytest.mark.parametrize(("before", "after"), [(1, 1), (1, 0), (3000, 3000)])
@pytest.mark.parametrize("workers", [1, 2])
def test_text_between_records_without_a_root_is_an_error(convert, small_jobs, before, after, workers):
    error = convert.error(f'{numbered(0, before)} r id="2"/>\n{numbered(0, after)}', NUMBERED, workers=workers)
    assert error.startswith(f"{3 * before + 1}:2: there is text between the records")


def test_attribute_defaults_that_multiply_the_size_are_named(convert):
    doctype = '<!DOCTYPE a [<!ATTLIST r lang CDATA "en" status CDATA "new" kind CDATA "x">]>'
    assert "attribute defaults" in convert.error(doctype + "<a>" + '<r v="1"/>' * 100_000 + "</a>", TEXT)
    assert "ATTLIST" in convert.problem.hint


def test_lines_past_65535_are_exact(convert):
    xml = f'<all>\n{numbered(0, 22_000)}  <r id="x">\n\n<text/></r></all>'
    assert convert.error(xml, NUMBERED, workers=1) == "66002:3: field id: 'x' is no int"


def test_when_nothing_matches_the_elements_are_named(convert, padding):
    error = convert.error(f"<shop><books><book><title/></book>{padding}</books></shop>", TEXT, "Book")
    assert error == "0:0: there is no element 'Book'; the elements are shop, books, book, title"
    assert convert.problem.hint == "did you mean 'book'?"


def test_a_tag_or_comment_without_an_end_is_refused_early(convert):
    for start in ("<all>\n<r v='1'/> <!--", "<all>\n<x><r v='"):
        error = convert.error(start + "x" * 2 * RECORD_BYTES, TEXT, workers=1)
        assert error == "2:1: more than 10,000,000 bytes follow without a new element"


def test_a_record_past_a_limit_is_refused_unless_the_limits_are_lifted(convert):
    schema = record(field("v", array()))
    many = "<all>\n<r>{}</r></all>".format
    assert len(convert(many("<v/>" * RECORD_NODES), schema)[0]["v"]) == RECORD_NODES
    assert convert.error(many("<v/>" * 2 * RECORD_NODES), schema).startswith("2:1: this record has more than 150,000")
    long = many(f"<v>{'x' * (RECORD_BYTES // 2)}</v>" * 3)
    assert convert.error(long, schema) == "2:1: this record has more than 10,000,000 bytes"
    assert len(convert(long, schema, huge_records=True)[0]["v"]) == 3


def test_the_stated_limits_are_the_real_ones():
    stated = (ROOT / "docs/xml-to-avro.md").read_text()
    assert all(f"| {limit} |" in stated for limit in (f"{RECORD_BYTES:,} bytes", f"{RECORD_NODES:,}"))
    assert f"| {SCHEMA_BYTES >> 20} MiB |" in stated


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_line_ends_in_cdata_become_line_feeds(convert, padding, encoding):
    xml = f"<a>{padding}<r><v><![CDATA[a\r\nb\rc\u0a0d]]></v></r></a>"
    assert convert(xml.encode(encoding), TEXT) == [{"v": "a\nb\nc\u0a0d"}]
