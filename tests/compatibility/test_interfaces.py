"""Every released name, argument, flag, event and route is still there. More may be added."""

import inspect
import json
from functools import reduce

import click
import pytest

import lapel
import lapel.cli
import lapel.skills
from lapel import Attachment, Force, Kind, LapelError, Outcome, Reply, Turn
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable
from tests.compatibility.helpers import CHAT, RELEASES, json_of, output_of, running
from tests.support import lapel as run_lapel

SIGNATURES = {
    "load_config": lambda source: ...,
    "Lapel": lambda config, *, home=None, may_reach=None: ...,
    "Lapel.hear": lambda self, text, device=None: ...,
    "Lapel.hear_audio": lambda self, audio, device=None: ...,
    "Lapel.presented": lambda self, device=None: ...,
    "Lapel.reply": lambda self, reply, device=None: ...,
    "Lapel.devices": lambda self, origin=None: ...,
    "Lapel.describe": lambda self, device=None: ...,
    "Lapel.invoke": lambda self, command, arguments, device=None, *, key=None: ...,
    "Lapel.subscribe": lambda self, subscriber: ...,
    "Lapel.warm_up": lambda self: ...,
    "Reply": lambda text, kind="short", attachments=(), force=None: ...,
    "Attachment": lambda name, content, media_type="application/octet-stream": ...,
    "skills.Skill.handle": lambda self, request: ...,
    "skills.Skill.works_on": lambda self, device: ...,
    "skills.Result.done": lambda reply=None: ...,
    "skills.Result.failed": lambda reply: ...,
    "skills.Result.unsupported": lambda reply: ...,
    "skills.Result.of": lambda outcome, reply, doing="do that": ...,
    "skills.Origin.invoke": lambda self, command, arguments=None: ...,
    "skills.Origin.network": lambda self: ...,
    "skills.Origin.calls": lambda self, since: ...,
}
COROUTINES = "hear hear_audio presented reply invoke warm_up handle network calls"

# These are parsed, and never run.
COMMAND_LINES = """
conform PORT
contacts alias NAME ALIAS --device d --remove
contacts clear --device d --source s --yes
contacts import a.vcf b.csv --device d --region US --encoding cp1250
contacts list --device d --json
contacts pronounce NAME SAID_AS --device d --remove
contacts remove NAME --device d
contacts search --query q --device d --match-mode ranked --phone-label l --locale en --json
contacts sync SOURCE --device d --region US --username u --password-file f --encoding cp1250
contacts sync --config f
demo --type --mic --web
device describe ID --device d --json
device invoke ID COMMAND {} --device d --args {} --arguments {} --key k --idempotency-key k --json
device list --device d --origin d --json
device pair ID --json
device paired --json
device unpair ID --json
doctor --config f --json
history --device d --last 1 --json
init --config f --force --print --device d --region US --modem sim --scan 1
mcp --device d
memory clear
memory list --json
memory off
memory on
models voice --config f --list --vosk-url u --json
profiles --json
profiles preview ID TEXT --paged --option a --option b --png f --json
reply TEXT --device d --kind alert --force both --attach a --attach b --json
rig list
rig run a b --config f --junit f --html f --verbose -v
run --config f --stdio --verbose --record f
run --profile p --modem sim --display sim --microphone m --mic m --button b --wake-word w
run --speaker s --region US --stt s --voice v --confirm-messages never --send-timeout 1.5
scan --seconds 1 --all --json
sim modem --personality p --port p --socket s --fault a --fault b --slots 1 --trace
sim wearable --port p --phone
""".strip().splitlines()

TURN = "device heard clauses reply hud awaiting options actions readings candidates shown_on ms"
EVENTS = {
    "turn": f"{TURN} attachments",
    "call": "state number name incoming",
    "sms": "number name text",
    "delivery": "number delivered",
    "expired": "text",
    "listening": "state",
    "link": "link up problem",
    "contacts": "count",
    "notice": "text",
}
STREAM_EVENTS = {
    "hello": "device devices heartbeat_seconds ack_seconds",
    "presence": "joined left",
    "reply": "id text kind force screen hud attachments from session_id",
    "ping": "id",
    "closed": "why",
}
SKILL = """
from datetime import datetime

from lapel.skills import Origin, Request, Result, Skill


class Dice(Skill):
    name, example, timeout = "dice", "roll a die", 30
    phrasings = ("(roll|throw) [a] {colour:red|dark blue} die with {sides:number} sides for {who}",)
    follow_ups = ("one more",)

    async def handle(self, request):
        device = request.device
        assert isinstance(request, Request) and isinstance(device, Origin)
        assert (device.id, device.name, device.region) == ("g", "Glasses", "US")
        assert device.battery is None and "light.set" in [each.name for each in device.commands]
        assert (await device.network()).ok and await device.calls(datetime(2020, 1, 1)) == []
        said = "{colour} {sides} {who}".format_map({**request.earlier, **request.slots})
        outcome = await device.invoke("light.set", {"on": True})
        return Result.of(outcome, f"{request.text}: {said}", "roll")
"""


def assert_has(thing, names):
    present = thing if isinstance(thing, dict) else dir(thing)
    assert [name for name in names.split() if name not in present] == [], thing


@pytest.mark.parametrize("path", SIGNATURES)
def test_a_function_takes_the_same_arguments(path):
    *_, name = names = path.split(".")
    function = reduce(getattr, names, lapel)
    now = list(inspect.signature(function).parameters.values())
    released = list(inspect.signature(SIGNATURES[path]).parameters.values())
    kept = {each.name: each.replace(annotation=each.empty) for each in now}
    for place, parameter in enumerate(released):
        assert kept.pop(parameter.name, None) == parameter
        assert parameter.kind is parameter.KEYWORD_ONLY or now[place].name == parameter.name
    assert [added for added in kept.values() if added.default is added.empty] == []
    assert inspect.iscoroutinefunction(function) == (name in COROUTINES.split())


def test_kinds_and_forces_keep_their_names_and_values():
    assert_has({each.name: each for each in Kind}, "SHORT STATUS NARRATIVE ALERT")
    assert_has({each.value: each for each in Kind}, "short status narrative alert")
    assert [Force.VOICE, Force.HUD, Force.BOTH] == ["voice", "hud", "both"]


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_a_command_line_is_accepted(line):
    command, words = lapel.cli.lapel, line.split()
    while words and isinstance(command, click.Group) and not words[0].startswith("-"):
        command = command.get_command(click.Context(command), words.pop(0))
        assert command
    command.make_context("lapel", words)  # raises for an unknown flag, value or argument


def test_device_data_searches(monkeypatch, capsys):
    output_of("contacts", "import", RELEASES[0] / "input/friends.vcf")
    monkeypatch.setattr("sys.argv", ["device-data", "contacts", "search", "--query", "alice"])
    with pytest.raises(SystemExit, match="0"):
        lapel.cli.device_data()
    assert '"display_name": "Alice Johnson"' in capsys.readouterr().out


async def test_results_have_their_members():
    output_of("contacts", "import", RELEASES[0] / "input/friends.vcf", "--device", "g")
    async with running({"devices": {"g": {"modem": "sim"}}}) as loop:
        question = await loop.lapel.hear("text Pepe hello")
        turn = await loop.lapel.hear("one")
        delivery = await loop.lapel.reply(Reply("Hello."))
        arguments = {"number": "+12025550101"}
        outcome = await loop.lapel.invoke("wearables.comms.provider.call", arguments)
        with pytest.raises(LapelError):
            await loop.lapel.hear("hello", "absent")
    assert (type(turn), type(turn.reply), type(outcome)) == (Turn, Reply, Outcome)
    assert_has(turn, TURN)
    assert_has(outcome, "verdict reason data ok")
    assert_has(delivery, "used dropped")
    for source, field, names in [
        (question, "clauses", "intent status recipient text"),
        (question, "options", "name label number"),
        (turn, "actions", "kind device number text outcome"),
    ]:
        assert_has(getattr(source, field)[0], names)
        assert_has(source.as_json()[field][0], names)
    assert_has(question.as_json()["candidates"][0], "name match score")


async def test_a_skill_is_found_matched_and_given_its_request(tmp_path, monkeypatch):
    (tmp_path / "released_dice.py").write_text(SKILL)
    (info := tmp_path / "released_dice-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: released-dice\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[lapel.skills]\ndice = released_dice:Dice\n")
    monkeypatch.syspath_prepend(tmp_path)
    glasses = {"name": "Glasses", "modem": "sim", "display": "sim", "output": {"off": ["hud"]}}
    async with running({"devices": {"g": glasses}}) as loop:
        for text in ("throw a dark blue die with twenty sides for Sam Lee", "one more"):
            assert (await loop.lapel.hear(text)).reply.text == f"{text}: dark blue 20 Sam Lee"
        assert "roll a die" in (await loop.lapel.hear("help")).reply.text


async def test_events_have_their_fields(caplog):
    """`interrupted` is checked with the stored journal."""
    caplog.set_level("DEBUG", "lapel.wire")
    async with SimulatedModem() as modem, SimulatedWearable() as wearable:
        glasses = {
            "modem": f"at:{modem.port}",
            "display": f"bridge:{wearable.port}",
            "microphone": "wearable",
            "button": "wearable",
            "question_timeout": 0.05,
            "contacts": {"source": str(RELEASES[0] / "input/friends.vcf")},
        }
        async with running({"devices": {"g": glasses, "no-contacts": {}}}) as loop:
            await loop.lapel.hear("text 202 555 0101 hello", "g")
            await loop.lapel.hear("make a call", "g")
            await loop.event("expired")
            modem.text("+12025550101", "Hello")
            modem.ring("+12025550101")
            await loop.event("call")
            wearable.press()
            wearable.release()
            for name, fields in EVENTS.items():
                assert_has(await loop.event(name), f"device {fields}")
    assert any(each.name == "lapel.wire" and "AT+CMGS" in each.message for each in caplog.records)


def test_stdio_answers_each_line():
    lines = '{"text": "call 202 555 0101", "device": "local", "id": 7}\n{"wav": "absent.wav"}\n'
    output = run_lapel("run", "--stdio", "--modem", "sim", input=lines).stdout
    events = {event["event"]: event for event in map(json.loads, output.splitlines())}
    assert_has(events, "ready turn error")
    assert (events["turn"]["id"], events["turn"]["actions"][0]["outcome"]) == (7, "succeeded")
    assert "absent.wav" in events["error"]["message"]


async def test_the_gateway_has_its_routes_and_stream_events():
    tokens = {each: json_of("device", "pair", each)["token"] for each in ("tv", "monitor")}
    config = {"gateway": {"listen": "127.0.0.1:0", "heartbeat_seconds": 1}}
    async with running(config, tokens) as loop:
        stream = await loop.join("tv")
        await loop.join("monitor")
        answer = await (await loop.chat("monitor", "what time is it")).json()
        assert answer["choices"][0]["message"]["content"] == answer["yodel"]["turn"]["reply"]
        assert_has(answer["yodel"], "session_id repeated")
        for device, path, fields in [
            (None, "/.well-known/yodel.json", "yodel_version endpoints"),
            (None, "/v1/health", "status"),
            ("monitor", "/v1/devices", "devices"),
            ("monitor", "/v1/models", "data"),
            ("monitor", "/v1/profiles", "profiles"),
            ("monitor", "/v1/hud?profile=even-g2", "hud"),
        ]:
            assert_has(await (await loop.request(device, "GET", path)).json(), fields)
        assert (await loop.request(None, "GET", "/")).content_type == "text/html"
        assert_has((await (await loop.request(None, "POST", CHAT)).json())["error"], "type code")

        picture = Reply("A map.", attachments=(Attachment("map.png", b"png", "image/png"),))
        assert (await loop.lapel.reply(picture, "tv")).dropped == ()  # acknowledged at /v1/acks
        (attachment,) = (await loop.event("reply", stream))["attachments"]
        assert_has(attachment, "name media_type bytes base64")
        await loop.event("ping", stream)
        await loop.join("tv")  # replaces the first stream, which closes
        for name, fields in STREAM_EVENTS.items():
            assert_has(await loop.event(name, stream), fields)


@pytest.mark.lapel(profile="even-g1", page_seconds=0.05)
def test_the_pytest_fixtures_have_their_members(lapel_wearable, lapel_scenario):
    lapel_wearable.add_contact("Alice Johnson", mobile="+12025550101")
    assert_has(lapel_wearable.say(text="text alice hi"), "reply heard awaiting call outcomes ms")
    lapel_wearable.step(say="call alice", expect={"dialled": "+12025550101", "hud": "Calling"})
    assert lapel_wearable.dialled == ["+12025550101"]
    assert lapel_wearable.texted == [("+12025550101", "hi")]
    assert "Texted Alice Johnson." in lapel_wearable.pages
    assert isinstance(lapel_wearable.screen, str)
    lapel_scenario("origin-acts")
