"""Where `kb up` listens, and the names by which people may reach it."""

import errno
import http.client
import ipaddress
import socket
from contextlib import closing

from kb.errors import Problem


def listen(host: str, port: int) -> socket.socket:
    try:
        # A name such as localhost may have both kinds of address, and every client tries IPv4.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise Problem(f"Port {port} is taken. Stop what is using it, or choose another with --port.") from error
        if code == errno.EACCES:
            raise Problem(f"This account may not use port {port}. Choose one above 1023 with --port.") from error
        raise Problem(f"{host!r} is not an address of this machine. For all of them, use --host 0.0.0.0.") from error


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def is_everywhere(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_unspecified


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def own_host(listener: socket.socket) -> str:
    """The address at which this machine reaches the listener."""
    if is_everywhere(listener):
        return "::1" if listener.family == socket.AF_INET6 else "127.0.0.1"
    return str(listener.getsockname()[0])


def is_ready(listener: socket.socket) -> bool:
    with closing(http.client.HTTPConnection(own_host(listener), listener.getsockname()[1], timeout=2)) as connection:
        try:
            connection.request("GET", "/readyz", headers={"Host": "localhost"})
            status = connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return False
    if status not in (200, 503):
        raise Problem(f"The web server answers /readyz with status {status}. Its reason is above.")
    return status == 200
