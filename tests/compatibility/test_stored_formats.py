"""What an earlier release stored still opens, with nothing lost."""

import json
import shutil
import time
from datetime import datetime
from xml.etree import ElementTree

import pytest

from lapel import Attachment, Kind, Reply, load_config
from tests.compatibility.helpers import (
    KEYED_TEXT,
    RELEASES,
    SCREENS,
    json_of,
    output_of,
    restricted_to,
    running,
)


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name, autouse=True)
def release(request, home):
    shutil.copytree(request.param / "state", home, dirs_exist_ok=True)
    return request.param


@pytest.fixture
async def loop(release, home, monkeypatch):
    """Started a minute after the release last wrote, so that nothing stored has expired."""
    last_entry = read_json(release / "listings.json")["history"][-1]
    offset = datetime.fromisoformat(last_entry["time"]).timestamp() + 60 - time.time()
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + offset)
    async with running(home / "config.toml", read_json(release / "client-tokens.json")) as started:
        yield started


async def number_dialled(loop, text):
    (action,) = (await loop.lapel.hear(text, "glasses")).actions
    await loop.lapel.hear("hang up", "glasses")
    return action.number


def test_contacts_history_memory_and_pairings_are_listed_as_the_release_listed_them(release):
    for command, listed in read_json(release / "listings.json").items():
        assert listed, command
        assert restricted_to(listed, json_of(*command.split())) == listed, command


async def test_names_aliases_and_pronunciations_reach_the_same_people(loop):
    expected = {
        "call my wife": "+12025550101",
        "call Captain": "+12025550102",
        "call Pepe at home": "+12025550103",
        "call Jose Munoz at work": "+12025550104",
        "call Ivan": "+12025550106",
        "call Omar from Globex": "+12025550107",
    }
    assert {text: await number_dialled(loop, text) for text in expected} == expected


def test_synced_contacts_still_belong_to_their_source():
    source = "/tmp/lapel-release/colleagues.csv"
    output_of("contacts", "clear", "--source", source, "--device", "glasses", "--yes")
    left = {each["display_name"] for each in json_of("contacts", "list", "--device", "glasses")}
    assert left == {"Alice Johnson", "Niamh Kelly", "José Muñoz", "Иван Петров"}


async def test_the_journal_keeps_its_unread_text_interrupted_text_and_last_call(loop):
    interrupted = {"kind": "sms", "number": "+12025550107", "outcome": "uncertain"}
    assert (await loop.event("interrupted")).items() >= interrupted.items()
    assert "Are you near? ☕" in (await loop.lapel.hear("read my messages", "glasses")).reply.text
    assert await number_dialled(loop, "redial") == "+12025550103"


async def test_nothing_is_sent_again_under_a_key_that_the_release_saw(loop, release):
    assert (await loop.lapel.invoke(*KEYED_TEXT, "glasses", key="door-42")).ok
    retry = await loop.chat("glasses", "text Alice hello", {"Idempotency-Key": "k1"})
    assert (await retry.json())["yodel"]["repeated"]
    assert (await loop.chat("glasses", "text Alice bye", {"Idempotency-Key": "k1"})).status == 409
    assert len(json_of("history")) == len(read_json(release / "listings.json")["history"])


async def test_each_token_still_identifies_its_device(loop):
    for device in ("glasses", *SCREENS):
        devices = (await (await loop.request(device, "GET", "/v1/devices")).json())["devices"]
        assert [each["id"] for each in devices if each["is_request_origin"]] == [device]


async def test_the_last_display_and_a_learnt_name_for_another_are_remembered(loop):
    for screen in SCREENS:
        await loop.join(screen)
    picture = Reply("A map.", attachments=(Attachment("map.png", b"png", "image/png"),))
    assert (await loop.lapel.reply(picture, "glasses")).shown_on == ("laptop",)
    turn = await loop.lapel.hear("what time is it on my Fernseher", "glasses")
    assert (turn.awaiting, turn.shown_on) == (None, ("monitor",))


async def test_the_memory_log_stays_off(loop):
    await loop.lapel.hear("[HANDLED] I'm so stressed [REPLY] Breathe.", "glasses")
    listing = output_of("memory", "list")
    assert "exhausted" in listing and "The log is off" in listing
    assert "stressed" not in listing


async def test_the_task_file_grows_in_the_same_format(loop, release, home):
    await loop.event("interrupted")
    door = Attachment("door.txt", b"Another parcel.", "text/plain")
    await loop.lapel.reply(Reply("Someone is back.", Kind.ALERT, (door,)), "glasses")
    before = (release / "state/tasks/tasks.jsonl").read_text()
    after = (home / "tasks/tasks.jsonl").read_text()
    assert after.startswith(before)
    old, new = (
        next(json.loads(line) for line in after.splitlines() if text in line)
        for text in ("Someone is at the door.", "Someone is back.")
    )
    assert new.keys() >= old.keys()
    assert new["attachments"][0].keys() >= old["attachments"][0].keys()
    files = {path.read_bytes() for path in (home / "tasks/attachments").iterdir()}
    assert files == {b"A parcel.", b"Another parcel."}


async def test_the_configuration_and_the_profile_beside_it_apply(loop):
    glasses, phone = loop.lapel.devices("glasses")
    assert (glasses["name"], glasses["type"], phone["id"]) == ("Sam's glasses", "badge", "phone")
    turn = await loop.lapel.hear("call Pepe at home", "glasses")
    assert turn.hud == ("Calling José\nMunoz, home.",)


def test_every_setting_is_accepted(release):
    assert load_config(release / "input/all-settings.toml").region == "GB"
    assert load_config({"agent": {"url": "https://agent.invalid", "key_file": "key"}}).agent


def test_the_rig_plays_the_scenario_and_replays_the_recording(release, tmp_path):
    files = release / "input/scenario.toml", release / "recording.jsonl"
    output_of("rig", "run", *files, "--junit", tmp_path / "results.xml")
    transcripts = ElementTree.parse(tmp_path / "results.xml").iter("system-out")
    scenario, replay = (each.text for each in transcripts)
    assert '"running late" to +12025550103' in scenario
    for words in ("a call to +12025550103", "text Ivan see you soon", "+12025550102", "near?"):
        assert words in replay
