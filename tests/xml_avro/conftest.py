import itertools
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from airconditioner import ConversionException, xml_to_avro
from airconditioner.xml_avro import planning

from .support import read


class Convert:
    """Converts one document, whose records are the elements `r`."""

    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()

    def __call__(self, xml, schema, element="r", **options):
        (self.folder / "in.xml").write_bytes(xml if isinstance(xml, bytes) else xml.encode())
        self.output = self.folder / f"out{next(self._numbers)}"
        self.summary = xml_to_avro(element, schema, self.folder / "in.xml", self.output, **options)
        return read(self.output)

    def error(self, *arguments, **options):
        """As `line:column: message`."""
        with pytest.raises(ConversionException) as caught:
            self(*arguments, **options)
        assert not self.output.exists() and not list(self.folder.glob(".*"))
        (self.problem,) = caught.value.problems
        return f"{self.problem.place.line}:{self.problem.place.column}: {self.problem.message}"


@pytest.fixture
def convert(tmp_path):
    return Convert(tmp_path)


@pytest.fixture
def small_jobs(monkeypatch):
    """So that a few kilobytes are cut and shared out as gigabytes are."""
    monkeypatch.setattr(planning, "LIGHTEST_JOB", 2000)


@pytest.fixture
def web(tmp_path):
    """Serves the test's folder on loopback, and notes what is asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            server.asked.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()
