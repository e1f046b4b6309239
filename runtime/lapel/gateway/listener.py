"""The listening socket: TLS, and how many connections it keeps."""

import asyncio
import json
import math
import os
import resource
import ssl
import time
from typing import cast

from aiohttp import web

from lapel.config.network import GatewaySettings
from lapel.core.errors import LapelError
from lapel.gateway.errors import HttpError

AUTH_SECONDS = 10
"""How long a connection may stay without showing a token."""
_SWEEP_SECONDS = 1
_MAX_OPEN_FILES = 8192


class Listener:
    def __init__(self, server: web.Server, settings: GatewaySettings) -> None:
        self._server, self._settings = server, settings
        self._unauthenticated_since: dict[web.RequestHandler, float] = {}
        """Infinity for a connection that has shown a token."""

    async def open(self) -> asyncio.Server:
        _allow_more_files()
        tls = _tls(self._settings)
        try:
            return await asyncio.get_running_loop().create_server(
                self._accept,
                *self._settings.address,
                ssl=tls,
                ssl_handshake_timeout=AUTH_SECONDS if tls else None,
            )
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "unknown address"
            raise LapelError(
                f"The gateway cannot listen on {self._settings.listen} ({cause}); "
                "choose another address or port in gateway.listen."
            ) from error

    def mark_authenticated(self, request: web.Request) -> None:
        self._unauthenticated_since[request.protocol] = math.inf

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            now = time.monotonic()
            for connection, since in self._connections().items():
                if now - since > AUTH_SECONDS:
                    _abort(connection)

    def _connections(self) -> dict[web.RequestHandler, float]:
        known, now = self._unauthenticated_since, time.monotonic()
        self._unauthenticated_since = {
            each: known.get(each, now) for each in self._server.connections if each.transport
        }
        return self._unauthenticated_since

    def _accept(self) -> asyncio.Protocol:
        """When full, drop the oldest connection with no token, so that it locks no device out."""
        limit = self._settings.max_connections
        if len(self._server.connections) >= limit and len(since := self._connections()) >= limit:
            oldest = min(since, key=since.__getitem__)
            if since[oldest] == math.inf:
                return _Full(limit)
            _abort(oldest)
        return self._server()


class _Full(asyncio.Protocol):
    """Answers 503. Closes late: closing on an unread request would discard the answer."""

    def __init__(self, limit: int) -> None:
        message = f"The gateway has its {limit} connections; close one or raise max_connections."
        self._body = json.dumps(HttpError(503, "too_many_connections", message).as_json())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).write(
            "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
            "X-Should-Retry: false\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(self._body)}\r\n\r\n{self._body}".encode()
        )
        asyncio.get_running_loop().call_later(_SWEEP_SECONDS, transport.close)


def _abort(connection: web.RequestHandler) -> None:
    if connection.transport:
        connection.transport.abort()
    connection.force_close()


def _tls(settings: GatewaySettings) -> ssl.SSLContext | None:
    if settings.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)  # TLS 1.2 or newer
    try:
        context.load_cert_chain(settings.certificate, settings.key, password="")
    except OSError as error:
        raise LapelError(
            f"The certificate {settings.certificate} or its key cannot be used; "
            "give a matching pair of PEM files, the key without a passphrase."
        ) from error
    return context


def _allow_more_files() -> None:
    """The usual 1,024 would let connections use up the files that the journal needs."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _MAX_OPEN_FILES:
        wanted = _MAX_OPEN_FILES if hard < 0 else min(hard, _MAX_OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
