"""Loaded by the tests and each process that they start, which then reach loopback only."""

import socket
import sys
from ipaddress import ip_address

import uvloop


def _is_loopback(host):
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _audit(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo" and arguments[0] not in (None, "", "0.0.0.0"):
        host = arguments[0]
    else:
        return
    if not _is_loopback(host):
        raise PermissionError(f"Tests may not reach {host}.")


async def _look_up(_loop, host, port, **_):
    """Names under .test are loopback, but for those that say otherwise."""
    labels = host.split(".")
    if (labels[-1] != "test" and not _is_loopback(host)) or labels[0] == "unknown":
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    address = {"intranet": "10.0.0.1"}.get(labels[0], host if labels[-1].isdigit() else "127.0.0.1")
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))]


sys.addaudithook(_audit)
uvloop.Loop.getaddrinfo = _look_up
