"""A wearable with chosen commands, skills behind real entry points, and an agent on loopback."""

import asyncio
import json
import re
from contextlib import asynccontextmanager

from aiohttp import web
from openai.types.chat import ChatCompletionChunk

from lapel import Lapel, load_config
from lapel_bridge.wearable import Command
from tests.loop.bench import Bench, stock
from tests.support import ROOT, until

GLASSES = {"profile": "even-g2", "modem": "sim?reports=no", "display": "sim"}
PERCENT = {"type": "integer", "minimum": 0, "maximum": 100}


def command(name, description="", **arguments):
    schema = {"type": "object", "properties": arguments, "required": list(arguments)}
    return Command(name, description, schema | {"additionalProperties": False})


@asynccontextmanager
async def glasses(commands=None, *, settings=None, others=None, **tables):
    stock()
    devices = {"glasses": settings or GLASSES, **(others or {})}
    bench = Bench(Lapel(load_config({"devices": devices, **tables})))
    async with bench.lapel:
        if commands is not None:
            await advertise(bench, commands)
        yield bench


async def advertise(bench, commands):
    bench.wearable.commands = tuple(commands)
    bench.wearable.describe()
    await until(lambda: bench.session.device.wearable.commands == tuple(commands))


def summary(turn):
    return [(each.intent, each.status) for each in turn.clauses], turn.reply and turn.reply.text


def install(folder, module, source, *classes):
    """Lay out a package as an installer does, so that its entry points are really discovered."""
    (folder / f"{module}.py").write_text(source)
    info = folder / f"{module}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    points = "".join(f"{module}_{name} = {module}:{name}\n" for name in classes)
    (info / "entry_points.txt").write_text(f"[lapel.skills]\n{points}")


def documented(language):
    page = (ROOT / "docs" / "skills.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def event(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = ChatCompletionChunk(
        id="c", object="chat.completion.chunk", created=0, model="m", choices=[choice]
    )
    return f"data: {chunk.model_dump_json()}\n\n".encode()


class Upstream:
    def __init__(self):
        self.answer = "Here you go."
        """Text to stream, raw bytes, a whole response, or None to say nothing for ever."""
        self.requests, self.headers = [], []
        self.stopping = asyncio.Event()

    @property
    def heard(self):
        return json.dumps(self.requests)

    async def handle(self, request):
        self.requests.append(await request.json())
        self.headers.append(request.headers)
        if isinstance(self.answer, web.Response):
            return self.answer
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        if self.answer is None:
            await self.stopping.wait()
        elif isinstance(self.answer, bytes):
            await response.write(self.answer)
        else:
            pieces = [event({"content": piece}) for piece in re.findall("(?s).{1,7}", self.answer)]
            events = [b": hello\n\n", event({"role": "assistant"}), *pieces, event({}, "stop")]
            await response.write(b"".join(events) + b"data: [DONE]\n\n")
        return response


@asynccontextmanager
async def upstream():
    server, app = Upstream(), web.Application()
    app.router.add_post("/v1/chat/completions", server.handle)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    try:
        yield server
    finally:
        server.stopping.set()
        await runner.cleanup()
