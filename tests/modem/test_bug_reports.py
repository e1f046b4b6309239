"""Mistakes that other drivers were reported to make. Each test names its report."""

import fcntl
import os
import termios

import pytest
from smspdudecoder.easy import read_outgoing_sms

from lapel_bridge.backends import open_modem
from lapel_bridge.errors import LinkError
from lapel_bridge.reports import Outcome, Reason
from lapel_bridge.sim.modem import SimulatedModem
from tests.modem.helpers import ALICE, BOB, at_phone
from tests.support import until


async def test_a_slow_network_is_waited_for_and_then_uncertain():
    """https://github.com/Seeed-Studio/GPRS_SIM900/pull/51"""
    async with at_phone("late 0.6 on send") as phone:
        assert (await phone.modem.send_text(ALICE, "hi")).ok
    async with at_phone("silence on send", send_timeout=0.3) as phone:
        assert await phone.modem.send_text(ALICE, "hi") == Outcome.uncertain()
        assert len(phone.written("PDU")) == 1


async def test_an_unrelated_ok_is_not_a_sent_text():
    """https://github.com/vittorioexp/Sim800L-Arduino-Library-revised/pull/20"""
    async with at_phone("bare-ok on send", model="sim800") as phone:
        assert await phone.modem.send_text(ALICE, "hi") == Outcome.uncertain()


async def test_an_unknown_error_ends_the_wait():
    """https://github.com/vshymanskyy/TinyGSM/issues/413"""
    async with at_phone("error 500 on send", send_timeout=3600) as phone:
        assert await phone.modem.send_text(ALICE, "hi") == Outcome.uncertain()


async def test_a_unicode_text_does_not_spoil_a_later_long_one():
    """https://github.com/vshymanskyy/TinyGSM/issues/847"""
    async with at_phone() as phone:
        for text in ("привет", "x" * 300):
            assert (await phone.modem.send_text(ALICE, text)).ok
        assert [sent.text for sent in phone.sim.sent] == ["привет", "x" * 300]
        assert len(phone.sim.texts.submitted) == 3


async def test_a_urc_inside_a_message_is_handled_separately():
    """https://github.com/babca/python-gsmmodem/issues/47"""
    async with at_phone("notice +CSQ: 14,99 on AT+CMGR") as phone:
        await until(lambda: phone.written("AT+CMGL"))  # or that first listing would find the text
        phone.sim.text(BOB, "hi")
        await until(lambda: phone.texts == ["hi"] and "< +CSQ: 14,99" in phone.sim.wire)


async def test_a_sim_that_is_busy_after_start_is_waited_for():
    """https://github.com/faucamp/python-gsmmodem/issues/10"""
    async with at_phone("sim-busy") as phone:
        phone.sim.text(BOB, "early")
        phone.sim.fault("clear")
        phone.sim.fault("error 14 on AT+CPIN? x3")
        assert (await phone.modem.send_text(ALICE, "hi")).ok
        await until(lambda: phone.texts == ["early"])


async def test_a_text_may_contain_the_line_ok():
    """https://github.com/adammck/pygsm/issues/3"""
    async with at_phone() as phone:
        phone.sim.text(BOB, "first\r\nOK\r\nlast")
        await until(lambda: phone.texts == ["first\r\nOK\r\nlast"])


async def test_an_emoji_is_never_cut_between_parts():
    """https://github.com/gammu/gammu/issues/95"""
    async with at_phone() as phone:
        await phone.modem.send_text(ALICE, "a" * 66 + "😀" + "b" * 10)
        parts = [read_outgoing_sms(line[4:])["content"] for line in phone.written("PDU")]
        assert parts == ["a" * 66, "😀" + "b" * 10]


async def test_a_call_is_ended_on_a_modem_that_ignores_ath():
    """https://github.com/Xinyuan-LilyGO/T-SIM7600X/issues/65"""
    async with at_phone("error on AT+CVHU always", model="sim7600") as phone:
        await phone.in_call()
        assert (await phone.modem.hang_up()).ok
        assert not phone.sim.in_call


async def test_calls_that_drop_at_once_on_lte_point_to_the_voice_service():
    """https://github.com/Xinyuan-LilyGO/LilyGo-Modem-Series/issues/240"""
    async with at_phone("no-volte", model="a7670") as phone:
        assert await phone.modem.dial(ALICE) == Outcome.failed(Reason.NO_VOICE_SERVICE)


async def test_a_modem_that_vanishes_is_set_up_again_and_nothing_is_replayed():
    """https://github.com/dreemurrs-embedded/Pine64-Arch/issues/185"""
    async with at_phone("unplug 0.1 on send", model="ec25") as phone:
        assert await phone.modem.send_text(ALICE, "hi") == Outcome.uncertain()
        await until(lambda: phone.links == [True, False, True])
        phone.sim.ring(BOB)
        await phone.reaches("incoming")
        assert len(phone.written("PDU")) == 1


async def test_a_port_that_modemmanager_holds_is_explained():
    """https://github.com/gammu/wammu/issues/45"""
    async with SimulatedModem() as sim:
        held = os.open(sim.port, os.O_RDWR | os.O_NOCTTY)
        fcntl.ioctl(held, termios.TIOCEXCL)
        with pytest.raises(LinkError, match="systemctl disable --now ModemManager"):
            await open_modem(f"at:{sim.port}").open(print)
        os.close(held)
