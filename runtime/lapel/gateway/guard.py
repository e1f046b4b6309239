"""Checks each request's host, origin, token, rate and size."""

import asyncio
import ipaddress
import math
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from aiohttp import web

from lapel.config.network import GatewaySettings, is_loopback
from lapel.gateway.errors import HttpError, invalid
from lapel.gateway.paired_devices import Client
from lapel.gateway.yodel import REQUEST_HEADERS

MAX_PENDING_REQUESTS = 16
BODY_SECONDS = 30

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Server": "Lapel",
    "Vary": "Origin",
    "X-Accel-Buffering": "no",
    "X-Content-Type-Options": "nosniff",
    "X-Should-Retry": "false",
    "X-Yodel-Version": "1",
}


class Guard:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        own = socket.gethostname()
        names = ("localhost", own, f"{own}.local", settings.address[0], *settings.hosts)
        self._hosts = {name.lower() for name in names}
        self._origins = {origin.rstrip("/").lower() for origin in settings.origins}

    def check_site(self, request: web.Request) -> None:
        """Any web page can point its own name at this machine, or have a browser post here."""
        host = _host_in(f"//{request.headers.get('Host', 'localhost')}")
        if not (request.secure or host in self._hosts or _is_address(host)):
            message = "The gateway does not go by that host name; add it to gateway.hosts."
            raise HttpError(403, "host_not_allowed", message)
        if "Origin" in request.headers and not self._allows_origin(request):
            message = "Pages of that site may not use the gateway; add it to gateway.origins."
            raise HttpError(403, "origin_not_allowed", message)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if not ("Origin" in request.headers and self._allows_origin(request)):
            return
        response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
        response.headers["Access-Control-Expose-Headers"] = "*"
        if request.method == "OPTIONS":
            response.headers["Access-Control-Allow-Methods"] = "GET, POST"
            response.headers["Access-Control-Allow-Headers"] = ", ".join([*REQUEST_HEADERS, "*"])
            response.headers["Access-Control-Max-Age"] = "600"

    def check_rate(self, client: Client) -> None:
        """A token bucket: a minute's requests may come at once, and it then refills evenly."""
        rate, now = self._settings.requests_per_minute, time.monotonic()
        client.allowance = min(rate, client.allowance + (now - client.counted_at) * rate / 60)
        client.counted_at = now
        if client.allowance < 1:
            wait = math.ceil((1 - client.allowance) * 60 / rate)
            message = f"This device is over {rate} requests a minute; wait {wait} s."
            raise HttpError(429, "rate_limited", message, retry_after=wait)
        client.allowance -= 1

    @contextmanager
    def pending(self, client: Client) -> Iterator[None]:
        if client.pending_requests >= MAX_PENDING_REQUESTS:
            message = f"This device has {MAX_PENDING_REQUESTS} requests open; wait for them."
            raise HttpError(429, "too_many_requests", message, retry_after=1)
        client.pending_requests += 1
        try:
            yield
        finally:
            client.pending_requests -= 1

    async def body(self, request: web.Request) -> bytes:
        limit = self._settings.max_body_bytes
        message = f"The body is over {limit:,} bytes; send less."
        too_large = HttpError(413, "body_too_large", message)
        if (request.content_length or 0) > limit:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
        except TimeoutError:
            message = f"The body took over {BODY_SECONDS} s; send it in one go."
            raise HttpError(408, "body_too_slow", message) from None
        except web.RequestPayloadError:
            raise invalid("The body cannot be read; send plain JSON.") from None
        return bytes(body)

    def _allows_origin(self, request: web.Request) -> bool:
        origin = request.headers["Origin"].lower()
        own = origin.partition("://")[2] == request.headers.get("Host", "").lower()
        return own or is_loopback(_host_in(origin)) or bool({origin, "*"} & self._origins)


def token_in(request: web.Request) -> str:
    """Only from the header: URLs end up in logs."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        message = (
            "There is no token; send 'Authorization: Bearer' and one from 'lapel device pair'."
        )
        raise HttpError(401, "invalid_auth_token", message)
    return token.strip()


def _host_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
