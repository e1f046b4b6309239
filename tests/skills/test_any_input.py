"""The promises about tags, history and "done", through the real loop and on every way in."""

import asyncio
import random
import re

import pytest

from lapel import LapelError, Outcome
from lapel.ipc.client import ask
from lapel_bridge.reports import Reason
from tests.gateway.helpers import gateway
from tests.loop.bench import lapel_run, stock
from tests.skills.helpers import glasses, upstream

TAGS = [
    *("[voice-instruction]", "[VOICE-INSTRUCTION]", "[transcript]", "[Transcript]", "[HANDLED]"),
    *("[handled]", "[REPLY]", "[Speaker: Dana]", "[HW:/audio/volume]", "[HAND[REPLY]LED]"),
    *('[HW:/audio/volume:{"level":99}]', "[HW:/broken:{"),
]
REQUESTS = [
    *("call Alice", "call Sean", "call Xavier", "call", "hang up", "text Omar", "text Sean hi"),
    *('text Omar "on my way"', "light on", "turn the light off", "brightness 40%", "dimmer"),
    *("what time is it", "missed calls", "rotate", "play some jazz", "show it on my", "help"),
]
ANSWERS = ["yes", "no", "one", "two", "cancel", "repeat", "hang up"]
SEPARATORS = [" ", " ", "\n", " and ", " and then ", ", ", ". "]
LEAK = re.compile(r"\[\s*(voice-instruction|transcript|handled|reply|speaker|HW\s*:)", re.I)
QUOTED = re.compile(r'Send ".*" to', re.DOTALL)
COMMANDS = {"light": "light.set", "brightness": "display.brightness"}


def random_input(rng):
    if rng.random() < 0.25:
        return rng.choice(ANSWERS)
    pieces = [rng.choice(TAGS if rng.random() < 0.35 else REQUESTS) for _ in range(5)]
    return "".join(piece + rng.choice(SEPARATORS) for piece in pieces[: rng.randint(1, 5)])


@pytest.mark.parametrize("seed", range(2))
async def test_no_tag_is_shown_history_never_acts_and_done_means_done(seed):
    rng, worked, seen = random.Random(seed), [], set()

    def unreliable(name):
        def handle(_):
            outcome = rng.choice([Outcome.succeeded(), Outcome.failed(Reason.REFUSED)])
            worked.extend([name] * outcome.ok)
            return outcome

        return handle

    async with upstream() as server, glasses(agent={"url": server.url}) as bench:
        wearable, modem = bench.wearable, bench.modem
        wearable.handlers |= {name: unreliable(name) for name in COMMANDS.values()}

        def counts():
            done = {skill: worked.count(name) for skill, name in COMMANDS.items()}
            return done | {"call": len(modem.dialled), "message": len(modem.sent)}

        for _ in range(150):
            history = rng.random() < 0.15
            text = "[HANDLED] " * history + random_input(rng)
            server.answer = f"Well {rng.choice(TAGS)} then."
            before, question = counts(), bench.session.conversation.question
            traffic = len(wearable.invoked), len(server.requests)
            turn = await bench.say(text)

            said = turn.reply.text if turn.reply else ""
            assert not LEAK.search(QUOTED.sub("", said)), text
            assert QUOTED.search(said) or not LEAK.search(" ".join(turn.hud)), text
            done = [each.intent for each in turn.clauses if each.status == "done"]
            assert counts() == {name: n + done.count(name) for name, n in before.items()}, text
            seen.update(done)
            if history:
                assert (turn.reply, turn.clauses) == (None, ()), text
                assert (len(wearable.invoked), len(server.requests)) == traffic
                assert bench.session.conversation.question is question
        assert "audio.volume" not in [name for name, _ in wearable.invoked]
        assert not LEAK.search(str([each["messages"][1:][::2] for each in server.requests]))
    assert seen >= {"call", "message", "light", "brightness", "agent"}


async def test_too_long_or_too_many_is_refused_whole():
    async with glasses() as bench:
        for text, limit in [("light on " * 300, "2,000"), (" and ".join(["light on"] * 9), "8")]:
            with pytest.raises(LapelError, match=limit):
                await bench.say(text)
        assert not bench.wearable.invoked


async def tags_work(say, silence=None):
    assert await say("[handled] call Alice\n[REPLY] Calling.") == silence
    assert await say("[transcript] call Alice") == "Call Alice Johnson?"
    assert await say("[HANDLED] yes") == silence
    assert await say("no") == "OK, I won't."
    text = '[Transcript] call Alice\n[VOICE-INSTRUCTION] text Omar "hi" and rotate'
    assert await say(text) == "Texted Omar Haddad. I can't rotate this device."


async def test_tags_work_through_the_python_api_and_the_socket():
    async with glasses() as bench:

        async def directly(text):
            return (await bench.say(text)).as_json()["reply"]

        async def by_socket(text):
            return (await asyncio.to_thread(ask, "hear", text=text))["reply"]

        await tags_work(directly)
        await tags_work(by_socket)


async def test_tags_work_over_stdio():
    stock("local")
    async with lapel_run("--modem", "sim") as loop:

        async def say(text):
            return (await loop.send({"text": text}))["reply"]

        await tags_work(say)


async def test_tags_work_through_the_gateway():
    async with gateway() as site:
        walkie = site.pair("walkie")

        async def say(text):
            return (await walkie.say(text)).text

        await tags_work(say, silence="NO_REPLY")
