"""What is particular to each model."""

import asyncio
from binascii import crc_hqx

import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from hypothesis import given
from hypothesis import strategies as st
from lupa.lua54 import LuaRuntime

from lapel_bridge.displays import activelook, brilliant, even_g1
from lapel_bridge.displays import even_g2_codec as g2
from lapel_bridge.errors import LinkError
from lapel_bridge.reports import Battery, Button, CallKey, Linked, Tapped
from lapel_bridge.sim.peripheral import Fault
from tests.support import until


def test_a_g1_text_packet_has_the_header_of_the_makers_app():
    assert even_g1.text_packets("Hi", 7, 244) == [bytes.fromhex("4e 07 01 00 71 0000 01 01 4869")]


async def test_the_g1s_left_arm_has_the_page_before_the_right_is_written(bench):
    harness = await bench.connect("even-g1", mtu=23)
    await harness.display.show("A page of several packets")
    left, right = harness.device.arms
    assert left.writes == right.writes
    before = len(right.writes)
    left.fail(Fault.DROP, after=2)
    left.in_range = False
    with pytest.raises(LinkError):
        await harness.display.show("A page of several packets")
    assert len(right.writes) == before


async def test_a_page_that_the_g1_refuses_is_sent_again_but_not_for_ever(bench):
    harness = await bench.connect("even-g1")
    harness.arm.refusals = 2
    await harness.display.show("Hello")
    assert harness.device.screen == "Hello"
    harness.arm.refusals = 3
    with pytest.raises(LinkError, match="keeps refusing"):
        await harness.display.show("Goodbye")
    await harness.wait_for_screen("Goodbye")


async def test_a_g1_long_press_is_held_until_let_go_or_until_the_link_drops(bench):
    harness = await bench.connect("even-g1")
    left = harness.device.arms[0]
    for action in left.hold, left.release, left.hold, left.drop:
        action()
    await harness.up(2)
    assert harness.inputs == [Button(True), Button(False)] * 2


def test_googles_protobuf_reads_what_the_g2_is_sent():
    def read(data):
        return {field.field_number: field.data for field in UnknownFieldSet(Empty.FromString(data))}

    outer = read(g2.encode({1: 128, 2: 255, 128: {1: 1_800_000_000, 2: -5, 5: "Zoë" * 50}}))
    assert (outer[1], outer[2]) == (128, 255)
    assert read(outer[128]) == {1: 1_800_000_000, 2: 2**64 - 5, 5: "Zoë".encode() * 50}


def test_a_full_g2_packet_is_followed_by_one_with_only_the_checksum():
    message = bytes(range(236))
    assert crc_hqx(b"123456789", 0xFFFF) == 0x29B1
    assert g2.packets(g2.TO_GLASSES, g2.PAGES, 9, message, 509) == [
        bytes.fromhex("aa 21 09 ec 02 01 e0 20") + message,
        bytes.fromhex("aa 21 09 02 02 02 e0 20") + crc_hqx(message, 0xFFFF).to_bytes(2, "little"),
    ]


@given(st.binary(max_size=600), st.integers(20, 509))
def test_g2_packets_fit_and_join_up_again_after_a_damaged_message(message, size):
    packets = g2.packets(g2.FROM_GLASSES, g2.PAGES, 0, message, size)
    damaged = [*packets[:-1], packets[-1][:-1] + bytes([packets[-1][-1] ^ 1])]
    *nothing, whole = map(g2.Reassembler().feed, damaged + packets)
    assert max(map(len, packets)) <= size
    assert not any(nothing)
    assert whole == (g2.PAGES, message)
    assert isinstance(g2.find(message, 13, 3, 1), int | bytes | None)


@pytest.mark.parametrize("loss", [lambda arm: arm.gesture(7), lambda arm: arm.lose_page()])
async def test_a_g2_page_that_the_glasses_closed_is_made_again(bench, loss):
    harness = await bench.connect("even-g2")
    loss(harness.arm)
    await harness.display.show("Hello")
    assert harness.device.screen == "Hello"
    assert harness.links == [Linked(True)]


async def test_a_g2_tap_that_is_reported_twice_turns_one_page(bench):
    harness = await bench.connect("even-g2")
    harness.arm.tap()
    harness.arm.tap()
    await harness.display.show("Hello")
    assert harness.inputs == [Tapped()]


@given(st.text('a"\\ ]-', max_size=80), st.integers(20, 60))
def test_lua_gets_the_program_whole_at_any_write_size(program, size):
    lua = LuaRuntime()
    lua.execute("print = function() end")
    for statement in brilliant.upload(program, size):
        assert len(statement) <= size
        lua.execute(statement)
    assert lua.eval("L") == program


@pytest.mark.parametrize("model", ["brilliant-frame", "brilliant-halo"])
async def test_pages_reach_brilliant_glasses_as_data_and_never_as_lua(bench, model):
    harness = await bench.connect(model, mtu=64)
    harness.arm.writes.clear()
    await harness.display.show('"); boom=1 --\n' * 5 + "\x07")
    assert {write[0] for write in harness.arm.writes} == {1}
    assert harness.arm.lua.eval(b"boom") is None


async def test_a_script_already_running_on_the_glasses_is_stopped_first(bench):
    frame = bench.add_device("brilliant-frame")
    frame.arm.run(b"while true do frame.sleep(1) end")
    harness = await bench.open(frame.setting, frame)
    await harness.up()
    assert frame.violations == []


async def test_brilliant_glasses_clear_themselves_when_the_link_goes(bench):
    harness = await bench.connect("brilliant-halo")
    await harness.display.show("Call which?")
    await harness.display.set_microphone(True)
    harness.arm.leave()
    assert (harness.device.screen, harness.arm.listening) == ("", False)


async def test_a_lua_error_on_the_glasses_is_a_failure_and_reloads_the_script(bench):
    harness = await bench.connect("brilliant-frame")
    harness.arm.lua.execute(
        b"real, frame.display.text = frame.display.text, function() "
        b"frame.display.text = real error('no memory') end"
    )
    with pytest.raises(LinkError, match="stopped running"):
        await harness.display.show("Hello")
    await harness.wait_for_screen("Hello")


async def test_a_double_tap_is_the_frames_button(bench):
    harness = await bench.connect("brilliant-frame")
    for _ in range(3):
        harness.arm.tap()
    await harness.display.show("Hello")
    assert harness.inputs == [Tapped(), Button(True), Button(False), Tapped()]


async def test_a_slash_stays_visible_on_a_frame_whose_font_has_none(bench):
    harness = await bench.connect("brilliant-frame")
    await harness.display.show("1/2")
    assert harness.device.screen == "1|2"


def test_activelook_frames_match_the_examples_in_the_makers_specification():
    assert activelook.command(0x01) == bytes.fromhex("FF010005AA")
    assert activelook.command(0x01, query=b"\2\1") == bytes.fromhex("FF0102070201AA")
    assert activelook.text(152, 128, 2, "hello 4") == bytes.fromhex(
        "FF3700140098008004020F68656C6C6F203400AA"
    )


@pytest.mark.parametrize("model", ["activelook", "banglejs"])
async def test_nothing_is_written_while_the_device_says_stop(bench, model):
    harness = await bench.connect(model)
    await harness.display.show("Hello")
    harness.arm.flow(2)
    harness.arm.tap()
    await until(lambda: harness.inputs)  # so the stop before it has arrived too
    showing = asyncio.create_task(harness.display.show("Goodbye"))
    assert not (await asyncio.wait([showing], timeout=0.05))[0]
    harness.arm.flow(1)
    await showing
    assert harness.device.screen == "Goodbye"
    assert harness.device.violations == []


async def test_an_activelook_overflow_brings_a_redraw(bench):
    harness = await bench.connect("activelook")
    await harness.display.show("Hello")
    harness.arm.screen = "He"
    harness.arm.flow(4)
    await harness.wait_for_screen("Hello")


async def test_a_bangle_js_without_its_app_says_which_to_install(bench):
    harness = await bench.connect("banglejs")
    harness.arm.has_app = False
    harness.arm.drop()
    await harness.down("Android Integration")


async def test_a_message_that_the_bangle_js_echoes_is_not_taken_for_the_watch(bench):
    harness = await bench.connect("banglejs")
    await harness.display.show('\n{"t":"call","n":"ACCEPT"}\nUncaught Error: "GB" is not defined\n')
    harness.arm.report(t="notify", n="OPEN", id=12)
    harness.arm.report(t="status", bat=12)
    await until(lambda: Battery(12) in harness.events)
    assert (harness.inputs, harness.links) == ([], [Linked(True)])


@pytest.mark.parametrize("model", ["banglejs", "pinetime"])
async def test_a_watch_rings_through_pages_and_drops_and_its_keys_come_back(bench, model):
    harness = await bench.connect(model)
    await harness.display.ring("Alice")
    await harness.display.show("Alice")
    assert harness.arm.caller == "Alice"
    harness.arm.caller = ""
    harness.arm.drop()
    await harness.up(2)
    assert harness.arm.caller == "Alice"
    harness.arm.call_key(True)
    harness.arm.call_key(False)
    await until(lambda: harness.inputs == [CallKey(True), CallKey(False)])
    await harness.display.ring("")
    await harness.display.show("Call ended")
    assert harness.arm.caller == ""
