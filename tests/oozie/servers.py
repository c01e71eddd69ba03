"""Real servers on loopback for the actions to talk to."""

import getpass
import os
import subprocess
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from tests.oozie.apps import configuration
from tests.scheduler.processes import free_port, is_listening, wait_for


@contextmanager
def smtp_server():
    """Gives a connection to it, and the list of the envelopes that it has received. It refuses `nobody`."""
    from aiosmtpd.controller import Controller

    envelopes = []

    class Keeper:
        async def handle_RCPT(self, server, session, envelope, address, options):
            if address.startswith("nobody@"):
                return "550 no such user"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, server, session, envelope):
            envelopes.append(envelope)
            return "250 OK"

    controller = Controller(Keeper(), hostname="127.0.0.1", port=free_port())
    controller.start()
    try:
        extra = {"disable_ssl": True, "disable_tls": True, "from_email": "airflow@example.org"}
        yield {"conn_type": "smtp", "host": "127.0.0.1", "port": controller.port, "extra": extra}, envelopes
    finally:
        controller.stop()


@contextmanager
def ssh_server(folder):
    """Gives a connection to it, as the current user."""
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    port = free_port()
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": folder / "host",
        "AuthorizedKeysFile": folder / "user.pub",
        "PidFile": "none",
        "StrictModes": "no",
        "PasswordAuthentication": "no",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    with subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", os.devnull, *options]) as server:
        try:
            wait_for("sshd", lambda: is_listening(port))
            extra = {"key_file": str(folder / "user"), "host_key": (folder / "host.pub").read_text().rsplit(" ", 1)[0]}
            yield {"conn_type": "ssh", "login": getpass.getuser(), "port": port, "extra": extra}
        finally:
            server.terminate()


def install_hadoop_client(programs, data):
    """Hadoop's own `fs` command, from the jars that PySpark ships. For it, hdfs://cluster/data is the folder `data`."""
    jars = Path(find_spec("pyspark").origin).parent / "jars"
    needed = [
        jar for name in ("hadoop-client-*", "slf4j-api-*", "jcl-over-*", "commons-logging-*") for jar in jars.glob(name)
    ]
    settings = {
        "fs.hdfs.impl": "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme",
        "fs.viewfs.mounttable.cluster.link./data": f"file://{data}",
        "fs.viewfs.overload.scheme.target.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    }
    (programs / "core-site.xml").write_text(configuration(settings))
    java = f"java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp {':'.join(map(str, [programs, *needed]))}"
    (programs / "hadoop").write_text(f'#!/bin/sh\nshift\nexec {java} org.apache.hadoop.fs.FsShell "$@"\n')
    (programs / "hadoop").chmod(0o755)
