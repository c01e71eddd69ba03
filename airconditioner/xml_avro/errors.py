"""What the converter raises."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from airconditioner.diagnostics import AirconditionerException, Place, Problem, Source
from airconditioner.secrets import MASK

if TYPE_CHECKING:
    from lxml.etree import _Element

_PASSWORD = re.compile(r"(://[^/:@\s]*:)[^/\s]*(?=@)")
_QUERY = re.compile(r"(https?://[^?\s]*\?)[^\s'\"]+")


class ConversionException(AirconditionerException):
    """XML could not be converted to Avro. Nothing was written."""


class Unfit(Exception):
    """Something in a record that the schema cannot hold. The place and the field are added on the way up."""

    def __init__(self, cause: str, hint: str, element: _Element | None = None, value: str | None = None) -> None:
        self.cause = cause
        self.hint = hint
        self.element = element
        self.value = value
        self.fields: list[str] = []

    def at(self, element: _Element) -> Unfit:
        """The innermost element is the one to show."""
        if self.element is None:
            self.element = element
        return self


def refusal(name: str, message: str, hint: str = "", line: int = 0, column: int = 0) -> ConversionException:
    place = Place(Source(without_secrets(name), ConversionException), line, column)
    return ConversionException([Problem(place, without_secrets(message), hint)])


@contextmanager
def accessing(name: str, action: str) -> Iterator[None]:
    """For calls to a file system. Each kind of storage has exceptions of its own."""
    try:
        yield
    except ConversionException:
        raise
    except FileNotFoundError:
        raise refusal(name, f"cannot {action}: no such file or folder") from None
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise refusal(name, f"cannot {action}: {cause}") from None


def without_secrets(text: str) -> str:
    """A URL may hold a password, or a signature in its query."""
    return _QUERY.sub(rf"\1{MASK}", _PASSWORD.sub(rf"\1{MASK}", text))
