"""A loop with its gateway on a loopback port, and devices that talk to it over HTTP."""

import asyncio
import json
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp

from lapel import Attachment, Lapel, Reply, load_config
from lapel.gateway.tokens import Tokens
from tests.loop.bench import stock
from tests.support import program, until

CHAT = "/v1/chat/completions"
PICTURE = Attachment("chart.png", bytes(range(256)) * 1000, "image/png")
CHART = Reply("You had three calls.", attachments=(PICTURE,))
WALKIE = {"profile": "pi-walkie", "modem": "sim?reports=no"}


def asking(text, **yodel):
    body = {"model": "lapel", "stream": True, "messages": [{"role": "user", "content": text}]}
    return body | {"yodel": yodel} if yodel else body


@dataclass
class Answer:
    lines: list[str]

    @property
    def events(self):
        return [json.loads(line[5:]) for line in self.lines if line.startswith("data: {")]

    @property
    def text(self):
        deltas = [each["choices"][0]["delta"] for each in self.events if "choices" in each]
        return "".join(delta.get("content", "") for delta in deltas)

    @property
    def yodel(self):
        return self.events[-1]["yodel"]


class Peer:
    """A paired device."""

    def __init__(self, site, device_id):
        self.site, self.id = site, device_id
        self.token = site.tokens.pair(device_id)
        self.events = []
        self.answers = {"reply": "presented", "ping": "presented"}
        """What it acknowledges, and how."""
        self.reading = None

    def request(self, method, path, headers=(), **options):
        headers = {"Authorization": f"Bearer {self.token}", "X-Yodel-Version": "1", **dict(headers)}
        return self.site.http.request(method, self.site.url + path, headers=headers, **options)

    async def get(self, path):
        async with self.request("GET", path) as response:
            assert response.status == 200
            return await response.json()

    async def say(self, text, headers=(), **yodel):
        async with self.request("POST", CHAT, headers, json=asking(text, **yodel)) as response:
            assert response.status == 200, await response.text()
            return Answer((await response.text()).splitlines())

    async def acknowledge(self, event_id, status="presented"):
        ack = {"id": event_id, "status": status}
        async with self.request("POST", "/v1/acks", json=ack) as response:
            return response.status

    async def join(self, headers=(), **declared):
        response = await self.request("GET", "/v1/events", headers, params=declared)
        assert response.status == 200, await response.text()
        before = len(self.seen("hello"))
        self.reading = asyncio.create_task(self._read(response))
        self.site.closing.callback(self.reading.cancel)
        await until(lambda: len(self.seen("hello")) > before)
        return self

    async def leave(self):
        self.reading.cancel()
        await until(lambda: not self.site.services.registry.device(self.id).connected)

    def seen(self, kind):
        return [event for event in self.events if event["event"] == kind]

    @property
    def known(self):
        """The other devices, by id, as its stream has told of them."""
        devices = {each["id"]: each for each in self.seen("hello")[-1]["devices"]}
        for news in self.seen("presence"):
            devices |= {each["id"]: each for each in news["joined"]}
            devices = {key: each for key, each in devices.items() if key not in news["left"]}
        return devices

    async def _read(self, response):
        with suppress(aiohttp.ClientError):
            async with response:
                async for line in response.content:
                    if line.startswith(b"data:"):
                        self.events.append(event := json.loads(line[5:]))
                        if status := self.answers.get(event["event"]):
                            await self.acknowledge(event["id"], status)


class Site:
    def __init__(self, lapel, closing):
        self.lapel, self.services, self.closing = lapel, lapel.services, closing
        self.tokens = Tokens(lapel.services.home)
        self.url = self.http = None
        lapel.subscribe(self._note_the_url)

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def modem(self, device="walkie"):
        return self.services.sessions[device].device.modem.simulator

    def pair(self, device_id):
        return Peer(self, device_id)

    async def screen(self, device_id, name=None, **declared):
        declared = {"name": name or device_id, "capabilities": "display", **declared}
        return await self.pair(device_id).join(**declared)

    def has_a_chart(self, device="walkie", reply=CHART):
        """So that "show it" has a picture to place."""
        self.services.sessions[device].conversation.last = reply

    async def connect(self, head=""):
        """A bare socket, for clients that misbehave."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.closing.callback(writer.close)
        writer.write(head.encode())
        return reader, writer

    def _note_the_url(self, event):
        if event["event"] == "gateway":
            self.url = event["url"]


@asynccontextmanager
async def gateway(devices=None, **settings):
    devices = {"walkie": WALKIE} if devices is None else devices
    for device_id, device in devices.items():
        if "modem" in device:
            stock(device_id)
    config = load_config({"gateway": {"listen": "127.0.0.1:0", **settings}, "devices": devices})
    async with AsyncExitStack() as closing:
        site = Site(Lapel(config), closing)
        await closing.enter_async_context(site.lapel)
        site.http = await closing.enter_async_context(aiohttp.ClientSession(read_bufsize=2**23))
        yield site


async def refusal(request):
    """The status and code of a request that is turned away."""
    async with request as response:
        error = (await response.json())["error"]
        assert error["message"] and error["type"].endswith("_error")
        assert response.headers["X-Should-Retry"] == "false"
        return response.status, error["code"]


def head(peer, method, path, length=0):
    return (
        f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {peer.token}\r\n"
        f"Content-Length: {length}\r\n\r\n"
    )


def self_signed(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=lapel"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *options.split(), *names], check=True, capture_output=True)
    return {"certificate": str(certificate), "key": str(key)}
