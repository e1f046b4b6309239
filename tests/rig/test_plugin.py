import re
import subprocess
import sys

import pytest

from lapel.core.errors import LapelError
from tests.rig.helpers import ALICE, SEAN, scenario
from tests.support import ROOT

LIGHT = """
import sys

def test_the_plugin_is_light(request):
    assert not request.config.pluginmanager.has_plugin("asyncio")
    assert {name for name in sys.modules if name.startswith("lapel")} == {
        "lapel", "lapel.rig", "lapel.rig.plugin"
    }
"""


def test_the_manual_s_tests_pass_without_pytest_asyncio(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/rig.md").read_text(), re.DOTALL)[1]
    (tmp_path / "test_mine.py").write_text(LIGHT + example)
    options = [
        "-q",
        "--strict-markers",
        "-W",
        "error",
        "-p",
        "no:asyncio",
        "-p",
        "no:cacheprovider",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert "3 passed" in done.stdout, done.stdout


async def test_the_wearable_serves_an_async_test_too(lapel_wearable):
    lapel_wearable.add_contact("Alice Johnson", mobile=ALICE)
    assert lapel_wearable.say("text alice hi").reply == "Texted Alice Johnson."
    assert (lapel_wearable.dialled, lapel_wearable.texted) == ([], [(ALICE, "hi")])
    assert "Texted Alice Johnson." in lapel_wearable.pages
    with pytest.raises(AssertionError, match=re.escape(f"Expected a call to {SEAN}")):
        lapel_wearable.step(say="call alice", expect={"dialled": SEAN})
    lapel_wearable.say("hang up")
    with pytest.raises(AssertionError, match="none was up"):
        lapel_wearable.step(far_end="answer")
    with pytest.raises(LapelError, match="use 'say'"):
        lapel_wearable.step(sayy="call alice")


def test_a_scenario_that_fails_fails_the_test(lapel_scenario, tmp_path):
    path = scenario(tmp_path, {"say": "call alice", "expect": {"dialled": SEAN}})
    with pytest.raises(pytest.fail.Exception, match="but the wire carried a call"):
        lapel_scenario(path)
