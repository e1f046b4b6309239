"""This board as a device of another board's gateway."""

import asyncio
import json
import logging
import ssl
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import aiohttp

from lapel.config.network import JoinSettings
from lapel.config.settings import Config
from lapel.core.errors import LapelError
from lapel.core.events import EventBus, LinkChanged
from lapel.gateway.reply_codec import decode_reply
from lapel.gateway.streams import MAX_BACKLOG_BYTES, MAX_MISSED_PINGS, MAX_UNACKNOWLEDGED, Status
from lapel.loop.device_session import DeviceSession
from lapel.loop.tasks import BackgroundTasks, report

MIN_BACKOFF_SECONDS = 0.25
MAX_BACKOFF_SECONDS = 30
_ANSWER_SECONDS = 10

log = logging.getLogger(__name__)


class Joining:
    _http: aiohttp.ClientSession

    def __init__(
        self,
        settings: JoinSettings,
        session: DeviceSession,
        tasks: BackgroundTasks,
        events: EventBus,
    ) -> None:
        self._session, self._tasks, self._events = session, tasks, events
        self._url = settings.url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {settings.token.strip()}"}
        self._tls = _tls_context(settings)
        self._backoff = MIN_BACKOFF_SECONDS
        self._problem = ""
        self._presenting = 0

    async def run(self) -> None:
        """Stay joined, and reconnect with exponential backoff."""
        async with aiohttp.ClientSession(
            headers=self._headers,
            connector=aiohttp.TCPConnector(ssl=self._tls),
            timeout=aiohttp.ClientTimeout(total=None),
        ) as self._http:
            while True:
                try:
                    await self._follow_stream()
                    self._lost("it closed the stream")
                except LapelError as error:
                    self._lost(str(error))
                except aiohttp.ClientSSLError:
                    self._lost("its certificate is not trusted; name it in join.certificate")
                except (aiohttp.ClientError, OSError):
                    self._lost("it does not answer")
                except (aiohttp.http.HttpProcessingError, ValueError, KeyError, TypeError):
                    self._lost("it is no Lapel gateway; check join.url")
                await asyncio.sleep(self._backoff)
                self._backoff = min(self._backoff * 2, MAX_BACKOFF_SECONDS)

    async def _follow_stream(self) -> None:
        loop = asyncio.get_running_loop()
        async with (
            asyncio.timeout(_ANSWER_SECONDS) as silence,
            self._http.get(
                f"{self._url}/v1/events",
                params=_declaration(self._session),
                allow_redirects=False,
                read_bufsize=MAX_BACKLOG_BYTES,  # an event is one line
            ) as response,
        ):
            if response.status == 401:
                raise LapelError("it refuses the token; pair again and set join.token")
            if response.status != 200:
                raise LapelError(f"it answers with status {response.status}; check join.url")
            hello: Mapping[str, Any] = {}
            async for line in response.content:
                if not line.startswith(b"data:"):
                    continue
                event = json.loads(line.removeprefix(b"data:"))
                if event["event"] == "hello":
                    hello = event
                    self._joined()
                elif event["event"] == "ping":
                    self._backoff = MIN_BACKOFF_SECONDS  # the stream has lasted
                    await self._acknowledge(event["id"], "presented")
                elif event["event"] == "reply" and self._presenting < MAX_UNACKNOWLEDGED:
                    self._presenting += 1
                    self._tasks.spawn(self._on_reply(event, hello["ack_seconds"]))
                silence.reschedule(loop.time() + hello["heartbeat_seconds"] * MAX_MISSED_PINGS)

    async def _on_reply(self, event: Mapping[str, Any], ack_seconds: float) -> None:
        """Speaking or paging takes its time, and the reply is acknowledged only at the end."""
        try:
            presenting = self._tasks.spawn(self._present(event))
            while not (await asyncio.wait([presenting], timeout=ack_seconds / 3))[0]:
                await self._acknowledge(event["id"], "presenting")
            status: Status = "presented" if presenting.result() else "failed"
            await self._acknowledge(event["id"], status)
        finally:
            self._presenting -= 1

    async def _present(self, event: Mapping[str, Any]) -> bool:
        try:
            reply = decode_reply(event)
        except LapelError as error:
            report(error)
            return False
        return await self._session.receive(reply, self._url)

    async def _acknowledge(self, event_id: str, status: Status) -> None:
        with suppress(aiohttp.ClientError, OSError):  # the other board then reports it undelivered
            async with asyncio.timeout(_ANSWER_SECONDS):
                url, ack = f"{self._url}/v1/acks", {"id": event_id, "status": status}
                (await self._http.post(url, json=ack, allow_redirects=False)).release()

    def _joined(self) -> None:
        self._problem = ""
        log.info("Joined the gateway at %s", self._url)
        self._events.publish(LinkChanged(self._session.device.id, "join", True, ""))

    def _lost(self, why: str) -> None:
        problem = f"Not joined to the gateway at {self._url}: {why}."
        if problem != self._problem:
            self._problem = problem
            log.warning("%s", problem)
            self._events.publish(LinkChanged(self._session.device.id, "join", False, problem))


def joining_device(config: Config, settings: JoinSettings) -> str:
    if settings.device is None and len(config.devices) != 1:
        raise LapelError("[join] needs one device to present its replies; name it in join.device.")
    return settings.device or next(iter(config.devices))


def _declaration(session: DeviceSession) -> dict[str, str]:
    """A board's own surfaces take a picture only as a pushed file."""
    device, output = session.device, session.config.output
    pictures = "images" in device.capabilities and output.push_folder and "file" not in output.off
    capabilities = device.capabilities - {"images"}
    if pictures or "display" in capabilities:
        capabilities |= {"images" if pictures else "hud"}
    return {
        "name": session.config.name or "",
        "type": device.type,
        "purpose": device.purpose,
        "capabilities": ",".join(sorted(capabilities)),
        "hidden": json.dumps(device.hidden),
    }


def _tls_context(settings: JoinSettings) -> ssl.SSLContext | bool:
    if settings.certificate is None:
        return True
    try:
        return ssl.create_default_context(cafile=settings.certificate)
    except OSError as error:
        raise LapelError(
            f"The certificate {settings.certificate} cannot be used; give the gateway's PEM file."
        ) from error
