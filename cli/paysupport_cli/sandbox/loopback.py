"""HTTP servers that only this machine can reach."""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import Forbidden
from werkzeug.sansio.utils import host_is_trusted
from werkzeug.serving import WSGIRequestHandler, make_server

from paysupport_cli.errors import UserError

HOST = "127.0.0.1"


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        pass


@contextmanager
def serving(app: WSGIApplication, port: int = 0) -> Iterator[str]:
    """Serves the app in the background, and gives its URL."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Stops a web page from reaching us by pointing its own name at this machine.
        trusted = host_is_trusted(environ.get("HTTP_HOST"), [HOST, "localhost"])
        return (app if trusted else Forbidden("Use 127.0.0.1 or localhost."))(environ, start_response)

    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    with listener:
        server = make_server(HOST, port, guarded, threaded=True, request_handler=_Quiet, fd=listener.fileno())
        stopping, address = threading.Event(), listener.getsockname()

        def serve() -> None:
            with server:
                while not stopping.is_set():
                    server.handle_request()

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield f"http://{HOST}:{address[1]}"
        finally:
            stopping.set()
            with socket.socket() as knock:  # wakes it at once, where `serve_forever` would poll
                knock.setblocking(False)
                knock.connect_ex(address)
                thread.join()
