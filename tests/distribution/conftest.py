import os
import subprocess
from pathlib import Path

import pytest


class Offline:
    """Runs programs in an empty folder, with no Airflow home and no network."""

    def __init__(self, folder):
        self.folder = folder
        self._log = folder / "network.log"
        self._log.touch()
        self._variables = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")} | {
            "AIRFLOW_HOME": str(folder / "airflow"),
            "NETWORK_LOG": str(self._log),
            "PYTHONPATH": str(Path(__file__).with_name("guard")),
        }

    @property
    def attempts(self):
        return self._log.read_text()

    def attempt(self, *command):
        return subprocess.run(
            list(map(str, command)), cwd=self.folder, env=self._variables, capture_output=True, text=True, timeout=300
        )

    def run(self, *command):
        done = self.attempt(*command)
        assert not self.attempts, self.attempts
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def offline(tmp_path):
    return Offline(tmp_path)
