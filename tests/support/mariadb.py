"""A MariaDB server of the tests' own, on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Database(NamedTuple):
    port: int

    @property
    def uri(self):
        return f"mysql://root@127.0.0.1:{self.port}/warehouse"

    def query(self, sql, database="warehouse"):
        import MySQLdb

        connection = MySQLdb.connect(host="127.0.0.1", port=self.port, user="root", database=database, autocommit=True)
        try:
            cursor = connection.cursor()
            for statement in filter(str.strip, sql.split(";")):
                cursor.execute(statement)
            return cursor.fetchall()
        finally:
            connection.close()

    def reset(self):
        self.query("DROP DATABASE IF EXISTS warehouse; CREATE DATABASE warehouse", database="")


def find_server():
    """None unless both the server and Airflow's provider are installed."""
    return find_spec("MySQLdb") and shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def mariadb():
    server = find_server()
    with TemporaryDirectory(prefix="mariadb-") as scratch, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        database = Database(probe.getsockname()[1])
        probe.close()
        common = ["--no-defaults", f"--datadir={scratch}/data", f"--tmpdir={scratch}", f"--user={getpass.getuser()}"]
        subprocess.run(
            ["mariadb-install-db", *common, "--auth-root-authentication-method=normal"], check=True, capture_output=True
        )
        log = Path(scratch, "server.log")
        options = [
            "--bind-address=127.0.0.1",
            f"--port={database.port}",
            f"--socket={scratch}/socket",
            f"--log-error={log}",
        ]
        with subprocess.Popen([server, *common, *options], stderr=subprocess.DEVNULL) as process:
            try:
                _wait_for(database, process, log)
                yield database
            finally:
                process.terminate()


def _wait_for(database, process, log):
    import MySQLdb

    deadline = time.monotonic() + 120
    while True:
        try:
            return database.reset()
        except MySQLdb.OperationalError:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
