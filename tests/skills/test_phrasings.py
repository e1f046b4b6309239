import csv
from collections import Counter

import pytest

from lapel.skills.catalogue import Catalogue
from lapel.skills.phrasings import Phrasings
from tests.support import public_data

CATALOGUE = Catalogue()


def skill_for(text):
    return next((each.name for each in CATALOGUE if each.phrasings.fit(text) is not None), None)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("Could you add Oat Milk to my list, please?", {"item": "Oat Milk"}),
        ("add a hundred and ten pegs to the list", {"count": "110", "item": "pegs"}),
        ("add eggs to the WORK list", {"item": "eggs", "which": "work"}),
        ("add [HW:/light/set] eggs to my list", {"item": "eggs"}),
        ("add to my list", None),
        ("add eggs to my list of regrets", None),
    ],
)
def test_a_phrasing_fits_a_whole_clause_and_fills_its_slots(text, slots):
    phrasings = Phrasings(
        [
            "add {count:number} {item} to (my|the) list",
            "add {item} to (my|the) [{which:work|home}] list",
        ]
    )
    assert phrasings.fit(text) == slots


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a)", "{a", "{a:b", "{a:{b}}", "{}", "a " * 6000])
def test_a_malformed_phrasing_is_refused(pattern):
    with pytest.raises(ValueError, match="phrasing"):
        Phrasings([pattern])


def test_a_phrasing_ignores_case_and_apostrophes_and_has_no_wildcard():
    assert Phrasings(["Whats up?"]).fit("what's up") == {}
    assert Phrasings(["roll _"]).fit("roll dice") is None


def test_a_phrasing_cannot_backtrack_exponentially():
    assert Phrasings(["[a] [{any}] " * 60 + "b"]).fit("a " * 39 + "c") is None


@pytest.mark.parametrize(
    ("skill", "texts"),
    {
        "time": "what time is it|got the time?|tell me the time please|what's the time and date",
        "date": "what's today's date|what day is it tomorrow|what will the date be in ten days",
        "brightness": "brightness 50%|set the brightness to half|dimmer|make the screen brighter"
        "|set the screen to 40% brightness|dim the display|it's too bright"
        "|full brightness|turn the brightness all the way up",
        "volume": "louder|turn it down a bit|volume to seventy five per cent|mute the sound|mute",
        "light": "light on|turn off the torch|switch the flashlight on please|lights out"
        "|toggle the light|is the torch still on|make the light brighter|dim the light to 20%",
        "battery": "battery|how much battery do I have left|what's my battery level",
        "signal": "how's my signal|do I have any reception|how many bars do I have",
        "recent_calls": "any missed calls|did I miss any calls today|who called me|recent calls"
        "|show me my missed calls|who was my last call from",
        "call_history": "show me my call history|call log|show my calls from yesterday",
        "help": "help|what can you do|what can I say",
        None: "what time is my meeting|what time is it in Tokyo|turn off the kitchen lights"
        "|my car battery is dead|what's the date of the election|turn up the heating"
        "|help me find my keys|don't turn the light on|who called the police|what is Signal for"
        "|what's the battery on my phone",
    }.items(),
)
def test_built_in_skills_take_their_own_requests_and_no_others(skill, texts):
    assert {text: skill_for(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), skill
    )


def test_built_in_skills_take_crowd_workers_requests_and_leave_the_other_intents():
    own = {"time": "time", "date": "date", "change_volume": "volume", "what_can_i_ask_you": "help"}
    with public_data("utterances", "clinc-train.tsv").open() as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    taken = Counter((intent, skill) for intent, text in rows if (skill := skill_for(text)))
    # Two thirds of the requests for the time name another place, and are left for the agent.
    least = {"time": 30, "date": 90, "change_volume": 75, "what_can_i_ask_you": 75}
    assert all(taken[intent, own[intent]] >= count for intent, count in least.items()), taken
    also = {("whisper_mode", "volume"), ("smart_home", "light"), ("cancel", "volume")}  # "mute"
    assert set(taken) - set(own.items()) <= also
