"""libxml2's errors, with a remedy."""

from __future__ import annotations

from airconditioner.xml_avro.parsing import PAST_A_LIMIT, Malformed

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
        return "the XML is past a limit: its entities expand to many times its size", "write their text out"
    if "XML_PARSE_HUGE" in message:
        return f"the XML is past a limit: {message.rpartition(',')[0] or message}", HUGE_HINT
    return f"the XML is not well-formed: {message}", _HINTS.get(error.kind, "mend the XML there")
