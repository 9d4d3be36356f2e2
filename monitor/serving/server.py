"""The socket and the process: bind, listen, and drain on a signal."""

import gc
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from monitor.errors import MonitorError
from monitor.serving import wire

_MAX_CONNECTIONS = 16_384
_KEEP_ALIVE_SECONDS = 75  # longer than clients keep idle connections, so that they never reuse one as it closes


def bind(host: str, port: int, key: str | None) -> socket.socket:
    """Claim the address without listening, so that a mistake shows before the model loads."""
    host = host.strip("[]")
    if key is None and not wire.is_loopback(host):
        raise MonitorError(f"other machines could reach {host!r}; set {wire.KEY_VARIABLE}, or leave out --host")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda info: info[0] != socket.AF_INET)
        listener = socket.socket(
            family, kind, protocol
        )  # asyncio turns off Nagle's delay only if the protocol is named
        try:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        except OSError:
            listener.close()
            raise
    except (OSError, UnicodeError) as error:
        raise MonitorError(f"cannot listen on {host} port {port} ({error}); choose another --port or --host") from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def build_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http="h11",  # which limits the size of headers
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: FastAPI, listener: socket.socket, on_listening: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl-C, then answer what has been accepted and return. A second Ctrl-C stops at once."""
    # The event loop gives up the GIL at every socket call, and by default waits 5 ms to get it back from the model.
    sys.setswitchinterval(0.0002)
    gc.collect()
    gc.freeze()  # or a request now and then waits while the collector walks every object of torch and the model
    server = build_server(app)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)  # uvicorn raises the signal again when it has drained
    try:
        listener.listen(server.config.backlog)
    except OSError as error:  # two processes can bind to a port while neither listens
        raise MonitorError(f"cannot listen at {url_of(listener)} ({error}); choose another --port") from None
    on_listening()
    server.run([listener])
