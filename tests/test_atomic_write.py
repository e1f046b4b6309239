import errno
import os

import pytest

from lapel.core.files import write_whole


def test_the_replacement_is_readable_only_by_its_owner(tmp_path):
    (path := tmp_path / "config.toml").write_text("old")
    write_whole(path, "Zoë")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("Zoë".encode(), 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_the_old_text_stays_until_the_new_is_on_the_disk(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    (path := tmp_path / "config.toml").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="Input/output"):
        write_whole(path, "new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]
