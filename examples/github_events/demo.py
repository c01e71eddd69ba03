"""Starts a throw-away PostgreSQL, loads the sample events into it, and shows the tables."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg2

from tests.scheduler.postgres import postgres


def main() -> int:
    with postgres() as url:
        # A secrets backend of the user's would come before our connection.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
        command = [sys.executable, "-m", "airconditioner", "run", str(Path(__file__).parent), "etl"]
        if status := subprocess.run(command, env=environment | {"AIRFLOW_CONN_MY_POSTGRES_CONN": url}).returncode:
            return status
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT e.id, e.type, a.login FROM events e JOIN actors a ON a.id = e.actor_id ORDER BY 1")
            print("", *(f"{event}  {kind:<18} {login}" for event, kind, login in cursor), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
