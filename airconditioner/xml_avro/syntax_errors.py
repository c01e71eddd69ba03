"""libxml2's errors, with a remedy."""

from __future__ import annotations

from airconditioner.xml_avro.parsing import PAST_A_LIMIT, WRAPPER, Malformed

HUGE_HINT = "choose an element further in, or lift the limits with --huge-records (huge_records: true)"
_ENTITY = "only the file's own DOCTYPE counts, and no other file is read; define it there, or write it like &#160;"
_ENCODING = 'save the file as UTF-8, or name its encoding first: <?xml version="1.0" encoding="ISO-8859-1"?>'
_NO_XML = "is it XML? A compressed file's name must end in .gz, .bz2 or .xz"
_CUT_SHORT = "the file seems to be cut short"
_AMPERSAND = "write a plain & as &amp;"
_HINTS = {
    "ERR_UNDECLARED_ENTITY": _ENTITY,
    "WAR_UNDECLARED_ENTITY": _ENTITY,
    "ERR_INVALID_ENCODING": _ENCODING,
    "ERR_UNSUPPORTED_ENCODING": _ENCODING,
    "ERR_INVALID_CHAR": f"remove the character, or {_ENCODING}",
    "ERR_DOCUMENT_EMPTY": _NO_XML,
    "ERR_TAG_NOT_FINISHED": _CUT_SHORT,
    "ERR_NAME_REQUIRED": "write a plain & as &amp; and a plain < as &lt;",
    "ERR_ENTITYREF_SEMICOL_MISSING": _AMPERSAND,
    "ERR_RESERVED_XML_NAME": "a file holds one document, and nothing may stand before its <?xml ...?>",
    "ERR_DOCUMENT_END": "put one root element around it all",
    "NS_ERR_UNDEFINED_NAMESPACE": 'declare the prefix: xmlns:prefix="..."',
}


def explain(error: Malformed) -> tuple[str, str]:
    """The message and the hint."""
    message = error.message.partition("\n")[0]
    if error.kind == PAST_A_LIMIT:
        return message, "look for a comment or a quote that is not closed, or pass --huge-records"
    if "amplification" in message:
        cause = "the attribute defaults or entities of its DOCTYPE make it many times its size"
        hint = "move each ATTLIST default to a field's \"default\" in the schema, and write each entity's text out"
        return f"the XML is past a limit: {cause}", hint
    if error.kind == "WAR_NS_URI":
        return message, "write the namespace with percent signs, as in b%C3%BCcher"
    if message.endswith(f" and {WRAPPER}"):
        return "the XML is not well-formed: it ends inside an element", _CUT_SHORT
    if "XML_PARSE_HUGE" in message:
        return f"the XML is past a limit: {message.rpartition(',')[0] or message}", HUGE_HINT
    return f"the XML is not well-formed: {message}", _HINTS.get(error.kind, "mend the XML there")
