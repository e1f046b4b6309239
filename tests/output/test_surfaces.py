import pytest

from lapel.core.turn import Attachment, Force, Kind, Reply
from lapel.output.surfaces import Surface, choose

ALL = "hud voice file"
FILES = (Attachment("map.png", b"png"),)


def chosen(reply, available=ALL, force=None):
    return " ".join(choose(reply, [Surface(name) for name in available.split()], force))


@pytest.mark.parametrize("kind", [Kind.SHORT, Kind.STATUS])
def test_a_brief_reply_goes_to_the_hud_or_else_the_voice(kind):
    assert chosen(Reply("Done.", kind)) == "hud"
    assert chosen(Reply("Done.", kind), "voice file") == "voice"


@pytest.mark.parametrize(
    ("force", "surfaces"), [(Force.VOICE, "voice"), (Force.HUD, "hud"), (Force.BOTH, "hud voice")]
)
def test_the_reply_or_the_device_can_force_surfaces(force, surfaces):
    assert chosen(Reply("Done.", force=force)) == surfaces
    assert chosen(Reply("Done."), force=force) == surfaces
    assert chosen(Reply("Done.", force=force), force=Force.VOICE) == surfaces


def test_forcing_a_surface_that_the_device_lacks_loses_nothing():
    assert chosen(Reply("Done.", force=Force.VOICE), "hud") == "hud"


def test_a_narrative_is_spoken_and_summarised_and_pushed_when_long():
    assert chosen(Reply("é" * 1500, Kind.NARRATIVE)) == "voice hud"
    assert chosen(Reply("é" * 1501, Kind.NARRATIVE)) == "voice hud file"
    assert chosen(Reply("A story.", Kind.NARRATIVE), "hud") == "hud"


def test_an_alert_takes_hud_and_voice_and_pushes_only_attachments():
    assert chosen(Reply("x" * 2000, Kind.ALERT), force=Force.HUD) == "hud voice"
    assert chosen(Reply("Look.", Kind.ALERT, FILES)) == "hud voice file"


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("force", [None, *Force])
def test_attachments_are_always_pushed(kind, force):
    assert chosen(Reply("Here.", kind, FILES, force)).endswith("file")


@pytest.mark.parametrize("force", [None, *Force])
def test_a_question_takes_hud_and_voice_whatever_is_forced(force):
    assert chosen(Reply("Who?", question=True, force=force), force=force) == "hud voice"
    assert chosen(Reply("Who?", question=True), "voice", force) == "voice"


def test_with_no_surface_that_applies_the_task_file_is_chosen():
    assert chosen(Reply("Done."), "") == chosen(Reply("Done."), "file") == "task"
