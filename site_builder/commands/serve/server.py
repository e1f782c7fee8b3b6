"""The preview's web server.

It speaks livereload's protocol through that library's handlers and script. The library's own watcher
is not used: it drops a second save within three seconds, and misses a file that is moved in.
"""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from typing import Any

from livereload.handlers import LiveReloadHandler, LiveReloadJSHandler
from tornado import httpserver, netutil, web

from site_builder.commands.serve.preview import Preview
from site_builder.core.problems import ContentError
from site_builder.site.media_types import media_type

HOST = "127.0.0.1"
_POLL_SECONDS = 0.1
_RELOAD = {"command": "reload", "path": "*", "liveCSS": False}


class _Files(web.RequestHandler):
    def initialize(self, preview: Preview) -> None:
        self._preview = preview

    def get(self, path: str) -> None:
        if not path or path.endswith("/"):
            path += "index.html"
        status, data = self._preview.answer(path)
        kind = media_type(path) if status == 200 else "text/html"
        if kind == "text/html":
            # The page's CSP blocks inline scripts. livereload.js sends `extver` back in its hello.
            port = self.request.host.partition(":")[2] or 80
            script = (
                f'<script src="/livereload.js?port={int(port)}&amp;extver={self._preview.version}"></script>'
            )
            data = data if status == 404 else data.replace(b"</head>", f"{script}</head>".encode(), 1)
        self.set_status(status)
        self.set_header("Content-Type", kind)
        self.set_header("Cache-Control", "no-store")
        self.write(data)


class _Reloads(LiveReloadHandler):  # type: ignore[misc]
    def initialize(self, preview: Preview) -> None:
        self._preview = preview
        self._page_version: int | None = None

    def on_message(self, message: str) -> None:
        """Reload a page that connects with an old version, because an edit came while it was loading."""
        super().on_message(message)
        said = json.loads(message)
        if said["command"] == "hello":
            self._page_version = said.get("extver")
        elif self._page_version not in (None, self._preview.version):
            self.send_message(_RELOAD)


def serve(
    preview: Preview, port: int, on_listening: Callable[[str], None], on_change: Callable[[], None]
) -> None:
    """Serve until interrupted. Port 0 takes any free one."""
    logging.getLogger("tornado.access").disabled = True
    asyncio.run(_serve(preview, port, on_listening, on_change))


async def _serve(
    preview: Preview, port: int, on_listening: Callable[[str], None], on_change: Callable[[], None]
) -> None:
    try:
        sockets = netutil.bind_sockets(port, HOST)
    except OSError as error:
        message = f"port {port} cannot be used ({error.strerror})"
        raise ContentError.at(None, message, "choose another with --port") from None
    shared = {"preview": preview}
    routes: Any = [
        ("/livereload", _Reloads, shared),
        (r"/livereload\.js", LiveReloadJSHandler),
        ("/(.*)", _Files, shared),
    ]
    httpserver.HTTPServer(web.Application(routes)).add_sockets(sockets)
    on_listening(f"http://{HOST}:{sockets[0].getsockname()[1]}/")
    while True:
        began = time.monotonic()
        changed = preview.refresh()
        if changed:
            on_change()
            for browser in list(LiveReloadHandler.waiters):
                browser.send_message(_RELOAD)
        # Looking over a large project takes a while, and should not keep a core busy.
        await asyncio.sleep(_POLL_SECONDS if changed else max(_POLL_SECONDS, 8 * (time.monotonic() - began)))
