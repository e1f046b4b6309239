import json

import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops

from lapel.cli.profiles import command
from lapel.core.errors import LapelError
from lapel.devices.profiles import all_profiles, hud_from_table, load_profile
from lapel.output.fitting import cut
from lapel.output.hud import Hud
from lapel.output.preview import picture
from tests.support import lapel

BUDGETS = {
    "meta-display": 60,
    "even-g2": 80,
    "mentra-live": 80,
    "even-g1": 120,
    "brilliant-halo": 160,
    "vuzix-z100": 160,
    "full-ar": 240,
    "laptop": 1000,
}


def add(home, name, text):
    path = home / "profiles" / f"{name}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output


def test_the_shipped_profiles_have_their_budgets(home):
    profiles = {profile.id: profile for profile in all_profiles(home)}
    assert {name: profiles[name].hud.budget for name in BUDGETS} == BUDGETS
    assert profiles["even-g2"].hud.zone == "lower-right"
    assert profiles["mentra-live"].hud.zone == "centre"
    assert {name for name in profiles if not profiles[name].has_display} == {
        "mentra-live",
        "pi-walkie",
    }


def test_a_profile_that_names_no_budget_has_eighty(home):
    profile = load_profile(str(add(home, "badge", "")), home)
    assert (profile.id, profile.name, profile.hud.budget) == ("badge", "badge", 80)


def test_a_profile_in_the_state_folder_is_found_and_overrides_a_shipped_one(home):
    add(home, "even-g2", "[hud]\nbudget = 200")
    add(home, "badge", 'name = "Badge [v2]"')
    assert load_profile("even-g2", home).hud.budget == 200
    assert "Badge [v2]" in run()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[hud]\nbuget = 40", "hud.buget is not a known key; use 'budget'"),
        ("[hud]\nbudget = 0", "hud.budget cannot be 0; use a value from 12"),
        ('[hud]\nbudget = "80"', "hud.budget must be a whole number"),
        ('[hud]\nzone = "center"', "use 'centre'"),
        ("[hud]\npixels = [128]", r"pixels must be \[width, height\]"),
        ("[hud]\npage_seconds = nan", "page_seconds cannot be nan"),
        ('[hud]\nmissing_glyphs = "1"', "cannot hold a digit"),
        ("version = 2\nholograms = true", "version 2 profile.*upgrade Lapel"),
        ("[hud", "not valid TOML"),
    ],
)
def test_a_faulty_profile_is_refused_with_its_file_and_the_fix(home, text, complaint):
    path = add(home, "badge", text)
    with pytest.raises(LapelError, match=complaint) as refusal:
        load_profile("badge", home)
    assert str(path) in str(refusal.value)
    assert load_profile("laptop", home).id == "laptop"


def test_a_wearable_describes_its_own_screen():
    table = {"lines": 4, "columns": 16, "glyphs": "äö", "zone": "Bottom Right"}
    assert hud_from_table(table) == Hud(
        lines=4, columns=16, glyphs="ascii", extra_glyphs="äö", zone="lower-right"
    )
    assert hud_from_table({"lines": 2, "zone": "hem"}, Hud(budget=60)) == Hud(budget=60, lines=2)
    with pytest.raises(LapelError, match=r"wearable's description.*budget cannot be -1"):
        hud_from_table({"budget": -1})


def test_an_unknown_profile_gets_one_sentence_with_the_nearest():
    result = lapel("profiles", "preview", "even-g3x", "Hello")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "use 'even-g" in result.stderr


def test_profiles_are_listed_as_json():
    listed = {profile["id"]: profile for profile in json.loads(run("--json"))}
    assert listed["even-g1"]["hud"]["budget"] == 120


def test_a_preview_frames_each_page_and_takes_markup_as_text():
    output = run("preview", "brilliant-halo", "[bold]Zoë " + "word " * 20, "--paged")
    assert "│ [bold]Zoe word │" in output
    assert "2 of 2" in output


def test_a_preview_numbers_options():
    output = run("preview", "even-g2", "Call which?", "--option", "Al", "--option", "Bo", "--json")
    assert json.loads(output) == ["1 Al\n2 Bo\nCall which?"]


def test_a_preview_is_saved_at_the_size_of_the_panel(tmp_path):
    run("preview", "ssd1306", "Calling Al.", "--png", tmp_path / "hud.png")
    assert Image.open(tmp_path / "hud.png").size == (128, 64)
    with pytest.raises(LapelError, match="cannot be written"):
        run("preview", "ssd1306", "Calling Al.", "--png", tmp_path / "absent" / "hud.png")


def inked(page, hud):
    return ImageChops.difference(picture(page, hud), picture("", hud)).getbbox()


def test_a_picture_puts_the_text_in_its_zone(home):
    left, top, _, _ = inked("Sent.", load_profile("even-g2", home).hud)
    assert left > 576 / 2
    assert top > 288 / 2


def test_a_full_page_stays_inside_a_round_panel(home):
    hud = load_profile("brilliant-halo", home).hud
    left, top, right, bottom = inked(cut("0" * 70, hud), hud)
    assert right - left > 150
    assert all(abs(complex(x - 128, y - 128)) < 128 for x in (left, right) for y in (top, bottom))
