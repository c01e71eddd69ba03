"""One part file, in the staging folder."""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from typing import IO

from airconditioner.xml_avro.binary import Container
from airconditioner.xml_avro.errors import accessing
from airconditioner.xml_avro.storage import Location


class Part:
    """It is made with its first record. Each try has a name of its own, since Spark may run a job twice."""

    def __init__(self, staging: Location, schema: str, output: str) -> None:
        self.records = 0
        self._staging = staging
        self._schema = schema
        self._output = output
        self._name = f"{os.urandom(8).hex()}.tmp"
        self._files = ExitStack()
        self._file: IO[bytes] | None = None
        self._container: Container | None = None

    def add(self, records: list[bytes]) -> None:
        if records:
            self._container = self._container or Container(self._schema, self._write)
            self._container.add(records)
            self.records += len(records)

    def finish(self) -> str | None:
        if self._container is None or self._file is None:
            return None
        self._container.flush()
        with accessing(self._output, "write"):
            if self._staging.system is None:
                self._file.flush()
                os.fsync(self._file.fileno())
            self._files.close()
        return self._name

    def close(self) -> None:
        with suppress(Exception):  # Something else has gone wrong already, and the file will be removed.
            self._files.close()

    def _write(self, data: bytes) -> None:
        with accessing(self._output, "write"):
            self._file = self._file or self._files.enter_context((self._staging / self._name).open("wb"))
            self._file.write(data)
