"""The driver through unmodified bleak, against the mock BlueZ."""

import asyncio
import random

import pytest

from lapel_bridge.backends import open_display
from lapel_bridge.links.ble import DeviceFilter
from lapel_bridge.reports import Linked, Outcome, Sound
from lapel_bridge.sim.bluez import BlueZ
from lapel_bridge.sim.peripheral import Fault, Peripheral
from lapel_bridge.sim.wearable import SimulatedWearable, WearableRadio
from lapel_bridge.sim.wearable.commands import CALL
from tests.bridge.helpers import ble_transport, call, host_on
from tests.support import until


@pytest.mark.parametrize("mtu", [23, 247])
async def test_pages_sound_and_calls_share_the_link_within_its_mtu(bus, wearable, mtu):
    radio, pcm = WearableRadio(wearable, mtu=mtu), random.Random(0).randbytes(3200)
    async with BlueZ(bus, radio, Peripheral("Bangle.js 1a2b")), host_on(ble_transport()) as host:
        await until(lambda: host.linked)
        await host.set_microphone(True)
        wearable.press()
        *_, outcome = await asyncio.gather(wearable.speak(pcm), host.show("Zoë " * 99), call(host))
        await host.set_microphone(False)
        assert outcome.ok
        assert wearable.screen == "Zoë " * 99
        assert b"".join(sound.pcm for sound in host.events_of(Sound)) == pcm
        assert radio.violations == []


@pytest.mark.parametrize("fault", [Fault.DROP, Fault.DROP_SILENTLY])
async def test_a_drop_in_the_middle_of_a_call_s_frame_dials_nothing_later(bus, wearable, fault):
    radio = WearableRadio(wearable, mtu=23)
    async with BlueZ(bus, radio), host_on(ble_transport()) as host:
        await until(lambda: host.linked)
        await host.show("Calling")
        radio.fail(fault, after=2)
        assert await call(host) == Outcome.uncertain()
        await host.linked_again()
        await until(lambda: wearable.screen == "Calling")
        assert wearable.invoked == []


async def test_a_wearable_out_of_range_is_waited_for(bus, wearable):
    radio = WearableRadio(wearable)
    radio.leave()
    async with BlueZ(bus, radio), host_on(ble_transport()) as host:
        await host.set_microphone(True)
        await until(lambda: host.events)
        assert "not in range" in host.events[0].problem
        radio.come_back()
        await until(lambda: wearable.listening)


async def test_two_wearables_are_not_guessed_between_but_either_can_be_named(bus, wearable):
    async with SimulatedWearable([CALL]) as other:
        radios = WearableRadio(wearable, "Lapel 0001"), WearableRadio(other, "Lapel 0002")
        async with BlueZ(bus, *radios):
            async with host_on(ble_transport()) as host:
                await until(lambda: any("More than one" in event.problem for event in host.events))
            async with host_on(ble_transport(DeviceFilter(name="lapel 0002"))) as host:
                await until(lambda: host.linked)
                assert host.commands == (CALL,)


async def test_an_address_finds_a_wearable_of_any_name(bus, wearable):
    radio, events = WearableRadio(wearable, "Hat"), []
    async with BlueZ(bus, radio):
        driver = open_display(f"bridge:ble?address={radio.address}")
        await driver.open(events.append)
        await until(lambda: Linked(True) in events)
        await driver.close()
        assert not radio.connected
