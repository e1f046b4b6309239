from dataclasses import replace

from lapel.core.turn import Reply
from lapel.dialogue.follow_ups import FOLLOW_UP_SECONDS, Exchange, FollowUps

HISTORY = Exchange("call_history", "glasses", began=0, said="4 calls.")


def test_following_up_its_own_exchange_extends_it():
    glasses = FollowUps(HISTORY)
    glasses.record(HISTORY, glasses, now=100)
    assert glasses.current(FOLLOW_UP_SECONDS + 99)
    assert glasses.current(FOLLOW_UP_SECONDS + 100) is None


def test_following_up_a_shared_exchange_updates_both_devices_and_extends_neither():
    glasses, tv = FollowUps(HISTORY), FollowUps()
    glasses.share(tv, "glasses", Reply("4 calls."))
    tv.record(replace(tv.last, slots={"way": "missed"}), glasses, now=100)
    for device in (glasses, tv):
        assert device.current(FOLLOW_UP_SECONDS - 1).slots == {"way": "missed"}
        assert device.current(FOLLOW_UP_SECONDS) is None
