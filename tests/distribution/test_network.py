"""Nothing uses the network unless a task or a URL asks for it. test_installs.py covers init, check, plan and run."""

import socket
import sys

import pytest

from tests.support.projects import ROOT, write, write_project

COMMAND = (sys.executable, "-m", "airconditioner")
YAML, OOZIE, CATALOGUE = (ROOT / "examples" / name for name in ("yaml", "oozie", "catalogue"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["explain", YAML, "jelly_ios"],
        ["graph", YAML, "jelly_ios"],
        ["diff", YAML, CATALOGUE],
        ["pools", ROOT / "examples/atlas"],
        ["schema", "out"],
        ["export", YAML, "out"],
        ["oozie", "report", OOZIE],
        ["oozie", "convert", OOZIE, "out"],
        ["xml-to-avro", "book", CATALOGUE / "book.avsc", CATALOGUE / "catalogue.xml", "out"],
    ],
    ids=lambda arguments: " ".join(word for word in arguments if isinstance(word, str)),
)
def test_a_command_stays_off_the_network(offline, arguments):
    assert offline.run(*COMMAND, *arguments)


def test_building_stays_off_the_network(offline):
    builder = f"DAGBuilder(yaml_path={str(YAML)!r}, oozie_path={str(OOZIE)!r})"
    built = offline.run(sys.executable, "-c", f"from airconditioner import DAGBuilder; print(*{builder}.build())")
    assert {"jelly_ios", "collect-orders"} <= set(built.split())


def test_the_guard_sees_as_far_as_the_process_of_a_trial(offline):
    with socket.create_server(("127.0.0.1", 0)) as server:
        calls = f"""
            import contextlib, socket
            for call in (socket.socket().connect, socket.create_connection):
                with contextlib.suppress(OSError):
                    call({server.getsockname()})
            raise SystemExit
        """
        write(offline.folder, "calling.py", calls)
        write_project(offline.folder, "a: {type: python, python_callable: calling.home}")
        offline.attempt(*COMMAND, "run", ".", "jelly")
        assert "socket.connect" in offline.attempts
        assert "socket.getaddrinfo" in offline.attempts
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
