"""A throw-away PostgreSQL on loopback."""

from __future__ import annotations

import os
import secrets
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg2

from .processes import LOOPBACK, free_port, run, serving, wait_for


@contextmanager
def postgres() -> Iterator[str]:
    """Yields the database's URL."""
    programs, port, password = _programs(), free_port(), secrets.token_hex(16)
    url = f"postgresql://airflow:{password}@{LOOPBACK}:{port}/postgres"
    # Not under pytest's folder, which only its owner may enter: the server refuses to run as root.
    with TemporaryDirectory(prefix="airconditioner-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        options = {"cwd": folder, "env": {"LC_ALL": "C"}}
        if os.geteuid() == 0:
            options["user"] = "nobody"
            for path in (folder, folder / "password"):
                shutil.chown(path, "nobody")
        access = ["--username=airflow", "--pwfile=password", "--auth=scram-sha-256"]
        run([programs / "initdb", "--pgdata=data", "--encoding=UTF8", "--no-sync", *access], **options)
        command = [programs / "postgres", "-D", "data", "-F", "-h", LOOPBACK, "-p", str(port), "-k", ""]
        with serving(command, folder / "postgres.log", stop=signal.SIGQUIT, **options) as server:

            def answers() -> bool:
                server.require_alive()
                try:
                    psycopg2.connect(url).close()
                except psycopg2.OperationalError:
                    return False
                return True

            wait_for("PostgreSQL to start", answers)
            yield url


def _programs() -> Path:
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        raise RuntimeError("these tests need PostgreSQL's server: apt-get install postgresql")
    return Path(found).resolve().parent
