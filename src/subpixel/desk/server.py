"""Starting the desk."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

from subpixel.desk.shelf import Shelf
from subpixel.errors import InputError
from subpixel.files import StrPath

DEFAULT_FOLDER = "subpixel-desk"

# A browser keeps unsaved edits by the page's address, so the desk comes back to the same one.
_USUAL_PORTS = range(6502, 6522)
_LOOPBACK = "127.0.0.1"


def serve(
    file: StrPath | None = None,
    *,
    folder: StrPath = DEFAULT_FOLDER,
    root: StrPath | None = None,
    port: int | None = None,
    open_browser: bool = True,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Run the desk until Ctrl-C. `on_ready` is told its address. A `port` of 0 is any free one.

    `file` is a source, a lesson or a game. `folder` is where copies are kept. `root` is the
    folder that a source's includes lie in, if that is not the source's own.
    """
    shelf = Shelf(folder)
    with _listen(port) as listener:
        page = "" if file is None else f"desk/{quote(shelf.open(file, root=root))}"
        # These take half of the start, which a refusal need not wait for.
        import uvicorn

        from subpixel.desk.routes import make_app

        port = listener.getsockname()[1]
        url = f"http://{_LOOPBACK}:{port}/{page}"
        config = uvicorn.Config(
            make_app(shelf, port), log_level="warning", ws="none", timeout_graceful_shutdown=1
        )
        if on_ready:
            on_ready(url)
        if open_browser:  # Opening a browser that runs in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 0xFFFF:
        raise InputError(f"there is no port {port}", mend="Choose from 1024 to 65535.")
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((_LOOPBACK, candidate))
        except OSError as error:
            reason = (error.strerror or "it is in use").partition(" (while")[0]
    raise InputError(
        f"cannot listen on port {candidate}: {reason}",
        mend="Stop the other desk, or choose another port with --port.",
    )
