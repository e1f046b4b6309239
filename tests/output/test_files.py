import asyncio
import json

import pytest

from lapel.core.errors import LapelError
from lapel.core.turn import Attachment, Reply
from lapel.output.files import FolderPush, TaskFile, safe_name
from tests.output.helpers import tasks


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("Zoë's map.png", "Zoë's map.png"),
        ("../../notes.txt", "notes.txt"),
        ("C:\\photos\\cat.jpg", "cat.jpg"),
        (".profile", "profile"),
        ("..", "attachment"),
        ("", "attachment"),
        ("a\x00b\n:\udc80.txt", "a_b___.txt"),
        ("ж" * 300 + ".pdf", "ж" * 80 + ".pdf"),
    ],
)
def test_a_pushed_file_gets_a_plain_name(name, safe):
    assert safe_name(name) == safe


async def test_files_of_one_name_pushed_together_all_survive(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"mine")
    (tmp_path / "a-2.txt").symlink_to(tmp_path / "elsewhere")
    files = [Attachment("a.txt", b"%d" % n) for n in range(5)]
    await asyncio.gather(*(FolderPush(tmp_path).push(file) for file in files))
    held = sorted(path.read_bytes() for path in tmp_path.iterdir() if not path.is_symlink())
    assert held == [b"0", b"1", b"2", b"3", b"4", b"mine"]
    assert not (tmp_path / "elsewhere").exists()


async def test_a_full_folder_refuses_and_keeps_what_it_has(tmp_path):
    push = FolderPush(tmp_path, max_bytes=10)
    await push.push(Attachment("a", b"123456"))
    with pytest.raises(LapelError, match="move some files"):
        await push.push(Attachment("b", b"123456"))
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


def test_the_task_file_is_versioned_private_and_keeps_attachments(home):
    TaskFile(home).add("glasses", Reply("Zoë\n\ud800"), [Attachment("a.txt", b"hi")], "No link.")
    [task] = tasks(home)
    assert (task["version"], task["device"], task["text"]) == (1, "glasses", "Zoë\n\ud800")
    kept = home / "tasks" / "attachments" / "a.txt"
    assert (task["attachments"][0]["path"], kept.read_bytes()) == (str(kept), b"hi")
    assert all(path.stat().st_mode & 0o077 == 0 for path in home.rglob("*"))


def test_the_task_file_stays_bounded_and_keeps_the_newest(home):
    for number in range(40):
        TaskFile(home, max_bytes=1000).add("glasses", Reply(str(number)), [], "No link.")
    assert tasks(home)[-1]["text"] == "39"
    assert 1000 < sum(path.stat().st_size for path in home.rglob("*.jsonl")) <= 2000


def test_half_a_line_from_a_power_cut_does_not_corrupt_the_next(home):
    path = home / "tasks" / "tasks.jsonl"
    path.parent.mkdir()
    path.write_text('{"version": 1, "te')
    TaskFile(home).add("glasses", Reply("Hello."), [], "No link.")
    assert json.loads(path.read_text().splitlines()[1])["text"] == "Hello."
