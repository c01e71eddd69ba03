"""On PYTHONPATH, this makes every Python process refuse and record each use of the network, loopback included."""

import os
import socket
import sys
import traceback

LOG = os.environ["NETWORK_LOG"]
LOOK_UPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
CONTACTS = {"socket.connect", "socket.sendto", "socket.sendmsg"}


def refuse_network(event, arguments):
    if event in LOOK_UPS or (event in CONTACTS and arguments[0].family != socket.AF_UNIX):
        with open(LOG, "a") as log:  # noqa: PTH123
            print(event, arguments, "\n", *traceback.format_stack(limit=8), file=log)
        raise PermissionError(f"{event} is refused")


sys.addaudithook(refuse_network)
