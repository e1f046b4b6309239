"""A language is a folder."""

import os
import shutil
import subprocess
import sys

from tests.support import ROOT

TALK = """
import asyncio
from lapel import Lapel, load_config

async def main():
    async with Lapel(load_config({"devices": {"glasses": {"modem": "sim"}}})) as lapel:
        for request in ("appelle 202 555 0101", "what time is it"):
            print((await lapel.hear(request)).reply.text)

asyncio.run(main())
"""


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def test_a_translated_folder_changes_what_is_understood_and_said(tmp_path):
    shutil.copytree(ROOT / "runtime" / "lapel", tmp_path / "runtime" / "lapel")
    shutil.copytree(ROOT / "profiles", tmp_path / "profiles")
    locales = tmp_path / "runtime" / "lapel" / "locales"
    french = (locales / "en").rename(locales / "fr")  # so that nothing can fall back on English
    edit(locales / "__init__.py", 'LANGUAGE = "en"', 'LANGUAGE = "fr"')
    edit(french / "phrasings.py", "\nCALL = Phrase(", '\nCALL = Phrase("appelle",')
    edit(french / "wording" / "calls.py", "Calling", "J'appelle")
    edit(french / "skills" / "clock.py", "It's ", "Il est ")
    paths = os.pathsep.join([str(tmp_path / "runtime"), str(ROOT / "firmware_bridge")])
    done = subprocess.run(
        [sys.executable, "-c", TALK],
        env={**os.environ, "PYTHONPATH": paths},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    call, time = done.stdout.splitlines()
    assert call.startswith("J'appelle")
    assert time.startswith("Il est")
