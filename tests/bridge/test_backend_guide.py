"""Follows docs/backends.md in a copy of the repository, and runs the tests that it says to run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from itertools import groupby

import pytest

from tests.support import ROOT, program

GUIDE = (ROOT / "docs" / "backends.md").read_text()


def code_blocks(heading):
    section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```(\w+)\n(.*?)^```", section, re.M | re.S)


def patched(text, diff):
    """Apply a diff that only adds lines. Its hunks are separated by "..."."""
    for is_gap, lines in groupby(diff.splitlines(keepends=True), lambda line: line == " ...\n"):
        if not is_gap:
            hunk = list(lines)
            context = "".join(line[1:] for line in hunk if line.startswith(" "))
            assert text.count(context) == 1, context
            text = text.replace(context, "".join(line[1:] for line in hunk))
    return text


def follow(heading, copy):
    """Carry out one section's steps, and count the tests that passed in each file."""
    for folder in ("firmware_bridge", "runtime", "profiles", "tests", "benchmarks"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "pyproject.toml", copy)
    *edits, (_, command) = code_blocks(heading)
    for language, block in edits:
        name, body = block.removeprefix("# ").split("\n", 1)
        path = copy / name
        assert path.exists() == (language == "diff"), name
        path.write_text(patched(path.read_text(), body) if language == "diff" else body)
    result = subprocess.run(
        [sys.executable, "-m", *shlex.split(command), "-rp", "--color=no"],
        cwd=copy,
        env={**os.environ, "PYTHONPATH": f"{copy}/runtime:{copy}/firmware_bridge"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return Counter(re.findall(r"^PASSED tests/\w+/(\w+)\.py", result.stdout, re.M))


@pytest.mark.timeout(300)
def test_a_new_modem_passes_the_contract_suite_and_places_a_call(tmp_path):
    passed = follow("An AT modem", tmp_path)
    assert passed["test_contract"] >= 8
    assert passed["test_acme"] == 1


@pytest.mark.timeout(300)
def test_a_new_display_passes_the_contract_suite_and_shows_a_reply(tmp_path):
    program("dbus-daemon")
    passed = follow("A Bluetooth display", tmp_path)
    assert passed["test_contract"] >= 15
    assert (passed["test_profiles"], passed["test_acme"]) == (1, 1)
