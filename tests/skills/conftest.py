import pytest

from lapel.loop import wiring


@pytest.fixture(autouse=True)
def no_drain(monkeypatch):
    """A stopping loop would wait for a long reply's pages to be read."""
    monkeypatch.setattr(wiring, "DRAIN_SECONDS", 0)


@pytest.fixture
def packages(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path
