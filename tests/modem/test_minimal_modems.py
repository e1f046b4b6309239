"""Modems that know almost nothing, written apart from the simulator."""

import re
from contextlib import asynccontextmanager

import pytest

from lapel_bridge.reports import Outcome, Reason
from lapel_bridge.sim.pty import Pty
from tests.modem.helpers import ALICE, BOB, driver, opened
from tests.support import until

RINGING = f'+CLCC: 1,0,3,0,0,"{ALICE}",145'


class Minimal:
    def __init__(self, otherwise, echo, replies):
        self.replies = {"AT": "OK", "AT+CMGS": ">", "PDU": "+CMGS: 1|OK", **replies}
        self.otherwise, self.echo = otherwise, echo
        self.commands, self.input = [], ""
        self.pty = Pty(self.receive)

    def receive(self, data):
        self.pty.write(data if self.echo else b"")
        *whole, self.input = re.split("[\r\x1a]", self.input + data.decode())
        for command in whole:
            self.commands.append(command)
            name = "PDU" if command.startswith("00") else re.split(r"=|(?<=^ATD)", command)[0]
            reply = self.replies.get(name, self.otherwise)
            self.say(reply(self) if callable(reply) else reply)

    def say(self, lines):
        for line in filter(None, lines.split("|")):
            self.pty.write(b"\r\n> " if line == ">" else f"\r\n{line}\r\n".encode())

    def count(self, start):
        return sum(command.startswith(start) for command in self.commands)


def listing(fake):
    return f"{RINGING}|OK" if fake.count("ATD") > fake.count("AT+CHUP") else "OK"


@pytest.fixture(params=[("OK", False), ("OK", True), ("ERROR", False), ("ERROR", True)], ids=str)
def minimal(request):
    @asynccontextmanager
    async def start(**replies):
        named = {name if name[:2] == "AT" else f"AT+{name}": it for name, it in replies.items()}
        fake = Minimal(*request.param, named)
        async with opened(driver(fake.pty.path), fake) as phone:
            yield phone
        fake.pty.close()

    return start


async def test_calls_and_texts_need_only_their_own_commands(minimal):
    async with minimal(ATD="OK", CLCC=listing, CHUP="OK") as phone:
        assert (await phone.modem.status()).problem is None
        assert (await phone.modem.dial(ALICE)).ok
        assert (await phone.modem.hang_up()).ok
        assert (await phone.modem.send_text(ALICE, "hi")).ok
        assert (phone.links, phone.states) == ([True], ["ringing", "ended"])


async def test_ok_alone_is_not_a_call_but_it_can_be_hung_up(minimal):
    async with minimal(ATD="OK", CHUP="OK") as phone:
        assert await phone.modem.dial(ALICE) == Outcome.uncertain()
        await phone.modem.hang_up()
        assert (phone.sim.count("ATD"), phone.sim.count("AT+CHUP")) == (1, 1)


async def test_a_urc_confirms_a_call_that_is_never_listed(minimal):
    async with minimal(ATD="OK|VOICE CALL: BEGIN") as phone:
        assert (await phone.modem.dial(ALICE)).ok
        assert await phone.modem.dial(BOB) == Outcome.failed(Reason.IN_CALL)
        phone.sim.say("NO CARRIER")
        await phone.reaches("ended")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [("BUSY", Reason.BUSY), ("OK|BUSY", Reason.BUSY), ("NO CARRIER", Reason.NETWORK)],
)
async def test_a_failure_word_fails_the_call(minimal, reply, reason):
    async with minimal(ATD=reply) as phone:
        assert await phone.modem.dial(ALICE) == Outcome.failed(reason)


async def test_a_ring_can_be_answered_though_it_is_never_listed(minimal):
    async with minimal(ATA="OK", CHUP="OK") as phone:
        phone.sim.say(f'RING|+CLIP: "{BOB}",145')
        await phone.reaches("incoming")
        assert (await phone.modem.answer()).ok
        assert (await phone.modem.hang_up()).ok
        assert phone.states == ["incoming", "active", "ended"]


async def test_an_announced_text_is_read_though_the_store_cannot_be_listed(minimal):
    stored = "+CMGR: 0,,24|00040B912120550521F300006210702100000005E8329BFD06|OK"
    async with minimal(CMGR=stored, CMGD="OK") as phone:
        phone.sim.say('+CMTI: "SM",3')
        await until(lambda: "AT+CMGD=3" in phone.sim.commands)
        assert phone.texts == ["hello"]


async def test_a_confirmation_that_turns_up_during_the_next_text_is_not_its_own():
    results = iter(["", "+CMGS: 1|OK|+CMS ERROR: 500", "+CMGS: 3|OK"])
    fake = Minimal("OK", False, {"PDU": lambda _: next(results)})
    async with opened(driver(fake.pty.path, send_timeout=0.3), fake) as phone:
        outcomes = [await phone.modem.send_text(ALICE, text) for text in "abc"]
    fake.pty.close()
    assert outcomes == [Outcome.uncertain(), Outcome.uncertain(), Outcome.succeeded()]


async def test_a_modem_stuck_in_text_mode_is_given_no_pdu(minimal):
    async with minimal(**{"CMGF": "ERROR", "CMGF?": "+CMGF: 1|OK"}) as phone:
        assert await phone.modem.send_text(ALICE, "hi") == Outcome.failed(Reason.UNSUPPORTED)
