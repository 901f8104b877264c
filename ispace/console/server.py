"""The console's web server. It can stop the robot and teach a posture, and nothing else."""

import asyncio
import ipaddress
import secrets
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from threading import Thread
from typing import Any, Protocol

from aiohttp import web
from yarl import URL

from ispace_hand.errors import InputError

TOKEN_HEADER = "X-Ispace-Token"
_PAGE = Path(__file__).with_name("page")
_FILES = {"/": "index.html", "/console.css": "console.css", "/console.js": "console.js"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src blob: data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Backend(Protocol):
    """What the page can ask for. These are called from the server's threads."""

    def state(self) -> dict[str, Any]:
        """Everything that changes."""

    def view(self) -> bytes | None:
        """The cameras' images with the hands drawn, as JPEG."""

    def card(self) -> list[dict[str, Any]]:
        """The gestures, with pictures."""

    def stop(self) -> None:
        """Stops the robot."""

    def teach(self, name: str) -> None:
        """Starts to teach a posture."""


class ConsoleServer:
    """Serves from its own thread. Off loopback it needs a token, and makes one if given none."""

    def __init__(self, backend: Backend, host: str, port: int, token: str = "") -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise InputError(
                f"the console cannot listen on {host}:{port} ({error.strerror}). Choose another "
                "console_port or console_host."
            ) from error
        address, port, *_ = self._socket.getsockname()
        self._backend, self._local = backend, ipaddress.ip_address(address).is_loopback
        self._token = token or ("" if self._local else secrets.token_urlsafe(18))
        shown = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else host
        # A browser keeps the fragment to itself, so the token reaches no log and no other site.
        self.url = str(
            URL.build(scheme="http", host=shown, port=port, path="/", fragment=self._token)
        )
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=0.2)
        self._loop.run_until_complete(self._start())
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stops serving."""
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket).start()

    def _application(self) -> web.Application:
        application = web.Application(middlewares=[self._checked], client_max_size=4096)
        application.add_routes(web.get(route, self._file) for route in _FILES)
        application.router.add_get("/api/state", self._state)
        application.router.add_get("/api/view", self._view)
        application.router.add_get("/api/card", self._card)
        application.router.add_post("/api/stop", self._stop)
        application.router.add_post("/api/teach", self._teach)
        return application

    @web.middleware
    async def _checked(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        # Another site can point its own name at loopback, but the browser still sends that name.
        if not self._token and not _is_loopback(request.url.host):
            raise web.HTTPForbidden(text="Open the console as localhost.")
        if request.path not in _FILES:
            # No page of another site may send a header of ours, so it is required even when empty.
            given = request.headers.get(TOKEN_HEADER)
            own_origin = request.headers.get("Origin", f"//{request.host}").endswith(
                f"//{request.host}"
            )
            sound = given is not None and secrets.compare_digest(
                given.encode(errors="replace"), self._token.encode()
            )
            if not (sound and own_origin):
                raise web.HTTPForbidden(text="Open the whole address that the console printed.")
        try:
            response = await handler(request)
        except InputError as error:
            response = web.Response(status=400, text=str(error))
        response.headers.update(_HEADERS)
        return response

    async def _file(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_PAGE / _FILES[request.path])

    async def _state(self, _: web.Request) -> web.Response:
        return web.json_response(self._backend.state())

    async def _view(self, _: web.Request) -> web.Response:
        picture = await asyncio.to_thread(self._backend.view)  # so that STOP never waits for it
        return web.Response(body=picture, content_type="image/jpeg", status=200 if picture else 204)

    async def _card(self, _: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(self._backend.card))

    async def _stop(self, _: web.Request) -> web.Response:
        self._backend.stop()
        return web.Response(status=204)

    async def _teach(self, request: web.Request) -> web.Response:
        self._backend.teach(str((await request.post()).get("name", "")))
        return web.Response(status=202)


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
