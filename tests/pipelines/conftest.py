import os
import sys

import pytest

from tests.support.projects import ROOT

# As a DAGBuilder does, so that the tests import the task logic under the names that the YAML uses.
sys.path += [str(ROOT / "examples/github_events"), str(ROOT / "examples/atlas")]


@pytest.fixture(scope="package")
def _stand_ins():
    from examples.atlas.stand_ins import stand_ins

    with stand_ins() as servers:
        yield servers


@pytest.fixture
def atlas(_stand_ins, monkeypatch):
    """Empty stand-ins, to which this process and its children are pointed."""
    from examples.atlas.stand_ins import settings

    for server in _stand_ins:
        server.reset()
    for name in [name for name in os.environ if name.startswith("AWS")]:
        monkeypatch.delenv(name)
    for name, value in settings(*_stand_ins).items():
        monkeypatch.setenv(name, value)
    return _stand_ins
