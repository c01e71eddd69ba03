"""A text to the Avro encoding of one simple value. A text that is not exactly such a value is `Unfit`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from struct import Struct

from airconditioner.diagnostics import listing
from airconditioner.xml_avro.binary import long, sized
from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.model import INTEGER_BITS, Scalar
from airconditioner.xml_avro.times import TIME_TYPES

FromText = Callable[[str], bytes]

_INTEGER = re.compile(r"[+-]?\d+")
# 2026, 20260304, 202603041830 and 20260304183000123 are no counts of milliseconds.
_PACKED_DATE = re.compile(r"(19|20)\d\d((0[1-9]|1[0-2])([0-3]\d([0-2]\d([0-5]\d([0-5]\d(\d{3}){0,3})?)?)?)?)?")
_NUMBER = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,6}))?")
_NOT_FINITE = re.compile(r"[+-]?(?:inf|infinity|nan)", re.IGNORECASE)
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_BOOLEANS = {"true": b"\1", "1": b"\1", "false": b"\0", "0": b"\0"}
_PACK = {"float": Struct("<f").pack, "double": Struct("<d").pack}
_ZEROS = ("0", "0.0", "0.00")
_SMALL = 2048
_MOST_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 40
_LIKE_A_NUMBER = "write digits with a decimal point and nothing else, as in 1234.5, or make the field a string"


@cache
def text_encoder(scalar: Scalar, prefix: bytes, null: bytes | None) -> FromText:
    """The usual spellings of the usual types take a short cut. `checked` has the last word on all the others."""
    if scalar.kind == "string":
        return _string(prefix)
    encode = _encoder(scalar)

    def checked(text: str) -> bytes:
        if bare := text.strip():
            try:
                return prefix + encode(bare)
            except Unfit as unfit:
                unfit.value = bare
                raise
        if null is None:
            raise Unfit("it is empty", 'give it a value, or make the field optional: ["null", ...]')
        return null

    if scalar.kind in _PACK:
        return _usual_float(prefix, _PACK[scalar.kind], checked)
    if scalar.kind == "int":
        return _Remembered(_usual_integer(prefix, scalar, checked)).__getitem__
    if scalar.kind == "long" or "timestamp" in scalar.kind:
        return _usual_integer(prefix, scalar, checked)
    return checked if scalar.kind == "uuid" else _Remembered(checked).__getitem__


def _string(prefix: bytes) -> FromText:
    heads = [prefix + long(length) for length in range(_SMALL)]

    def encode(text: str) -> bytes:
        data = text.encode()
        try:
            return heads[len(data)] + data
        except IndexError:
            return prefix + long(len(data)) + data

    return encode


def _usual_integer(prefix: bytes, scalar: Scalar, checked: FromText) -> FromText:
    read_time, span = _time_reader(scalar) or int, span_of(scalar)
    start, stop = span.start, span.stop
    read_number = int if scalar.kind in INTEGER_BITS else read_time

    def encode(text: str) -> bytes:
        try:
            number = read_time(text) if "T" in text else read_number(text)
        except ValueError:
            return checked(text)
        return prefix + long(number) if start <= number < stop and "_" not in text else checked(text)

    return encode


def _usual_float(prefix: bytes, pack: Callable[[float], bytes], checked: FromText) -> FromText:
    def encode(text: str) -> bytes:
        try:
            number = float(text)
        except ValueError:
            return checked(text)
        if (
            1e-37 < number < 1e38 or -1e38 < number < -1e-37 or text in _ZEROS
        ) and "_" not in text:  # Python reads 1_0 as 10.
            return prefix + pack(number)
        return checked(text)

    return encode


class _Remembered(dict[str, bytes]):
    """For types whose values come up again and again."""

    def __init__(self, encode: FromText) -> None:
        self._encode = encode

    def __missing__(self, text: str) -> bytes:
        encoded = self._encode(text)
        if len(self) < _MOST_REMEMBERED and len(text) <= _LONGEST_REMEMBERED:
            self[text] = encoded
        return encoded


def _encoder(scalar: Scalar) -> FromText:
    """For a text that is not empty and has no spaces around it."""
    if scalar.stored in INTEGER_BITS:
        return _whole_number(scalar)
    encode = {"boolean": _boolean, "enum": _enum, "decimal": _decimal, "uuid": _uuid, "null": _null}.get(scalar.kind)
    return lambda text: (encode or _float)(scalar, text)


def _whole_number(scalar: Scalar) -> FromText:
    read_time, span = _time_reader(scalar), span_of(scalar)
    start, stop = span.start, span.stop
    is_time = scalar.kind in TIME_TYPES
    takes_numbers = not is_time or "timestamp" in scalar.kind

    def encode(text: str) -> bytes:
        if takes_numbers and _INTEGER.fullmatch(text) and not (is_time and _PACKED_DATE.fullmatch(text)):
            number = int(text) if len(text) < 1000 else stop
        elif read_time is None or (scalar.kind == "long" and "T" not in text):
            raise _no_whole_number(scalar)
        else:
            try:
                number = read_time(text)
            except ValueError:
                raise _no_whole_number(scalar) from None
        if not start <= number < stop:
            hint = f"make the field a {'long' if scalar.kind == 'int' else 'string'}"
            raise Unfit(
                f"is out of range for {scalar.kind}", f"check its year and unit, or {hint}" if is_time else hint
            )
        return long(number)

    return encode


def _time_reader(scalar: Scalar) -> Callable[[str], int] | None:
    time_type = TIME_TYPES.get("timestamp-millis" if scalar.kind == "long" else scalar.kind)
    return time_type.read if time_type else None


def span_of(scalar: Scalar) -> range:
    """The numbers that a type stored as int or long may hold."""
    limit = 1 << INTEGER_BITS[scalar.stored] - 1
    span = TIME_TYPES[scalar.kind].span if scalar.kind in TIME_TYPES else range(-limit, limit)
    return range(max(span.start, -limit), min(span.stop, limit))


def _no_whole_number(scalar: Scalar) -> Unfit:
    if time_type := TIME_TYPES.get(scalar.kind):
        return Unfit(f"is no {scalar.kind}", f"write it like {time_type.example}, or make the field a string")
    also = " or a date-time like 2026-03-04T18:30:00Z" if scalar.kind == "long" else ""
    return Unfit(f"is no {scalar.kind}", f"write a whole number{also}, or make the field a string")


def _float(scalar: Scalar, text: str) -> bytes:
    pack = _PACK[scalar.kind]
    if _NOT_FINITE.fullmatch(text):
        return pack(float(text))
    found = _NUMBER.fullmatch(text)
    if found is None:
        raise Unfit(f"is no {scalar.kind}", _LIKE_A_NUMBER)
    number = float(text)
    try:
        vanishes = pack(abs(number)) == pack(0) and any(map(int, found[2] + (found[3] or "")))
        if abs(number) != float("inf") and not vanishes:
            return pack(number)
    except OverflowError:
        pass
    wider = "double" if scalar.kind == "float" else "string"
    raise Unfit(f"is out of range for {scalar.kind}", f"make the field a {wider}")


def _decimal(scalar: Scalar, text: str) -> bytes:
    found = _NUMBER.fullmatch(text)
    if found is None or not text.isascii():
        raise Unfit("is no decimal", _LIKE_A_NUMBER)
    sign, whole, fraction, exponent = found.groups("")
    digits = (whole + fraction).lstrip("0")
    significant = digits.rstrip("0")
    zeros = scalar.scale + int(exponent or 0) - len(fraction) + len(digits) - len(significant) if significant else 0
    if zeros < 0:
        raise Unfit(f"has more than {scalar.scale} decimal places", "raise the decimal's scale")
    if len(significant) + zeros > scalar.precision:
        raise Unfit(f"is out of range for decimal({scalar.precision}, {scalar.scale})", "raise its precision")
    number = int(sign + (significant or "0") + "0" * zeros)
    data = number.to_bytes(scalar.size or max(number, ~number).bit_length() // 8 + 1, "big", signed=True)
    return data if scalar.size else sized(data)


def _boolean(_: Scalar, text: str) -> bytes:
    if text.lower() not in _BOOLEANS:
        raise Unfit("is no boolean", "write true, false, 1 or 0, or make the field a string")
    return _BOOLEANS[text.lower()]


def _enum(scalar: Scalar, text: str) -> bytes:
    if text not in scalar.symbols:
        raise Unfit("is not in the enum", f"add it to the symbols, which are {listing(scalar.symbols)}")
    return long(scalar.symbols.index(text))


def _uuid(scalar: Scalar, text: str) -> bytes:
    if not UUID.fullmatch(text):
        raise Unfit("is no uuid", "write 8-4-4-4-12 hexadecimal digits, or make the field a plain string")
    return bytes.fromhex(text.replace("-", "")) if scalar.size else sized(text.encode())


def _null(_: Scalar, text: str) -> bytes:
    raise Unfit("is not empty, and the type is null", "give the field another type")
