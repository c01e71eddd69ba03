import json
import os
import sys
from pathlib import Path

import pytest

RECORDER = """#!{python}
import json, os, sys
from pathlib import Path

name, *arguments = [Path(sys.argv[0]).name, *sys.argv[1:]]
files = {{word: Path(word).read_text() for word in arguments if word.startswith("/") and os.path.isfile(word)}}
call = {{"command": [name, *arguments], "files": files, "environment": dict(os.environ), "here": sorted(os.listdir())}}
with open({log!r}, "a") as log:
    print(json.dumps(call), file=log)
for word, answer in {answers!r}.items():
    if word in arguments:
        print(answer)
"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A folder at the front of the PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]))
    return folder


@pytest.fixture
def recorded(programs, tmp_path):
    """Puts a recorder in place of a client. It answers by the words it is called with, and gives its calls."""
    log = tmp_path / "calls.jsonl"

    def record(name, answers=None):
        (programs / name).write_text(RECORDER.format(python=sys.executable, log=str(log), answers=answers or {}))
        (programs / name).chmod(0o755)
        return lambda: [json.loads(line) for line in log.read_text().splitlines()]

    return record
