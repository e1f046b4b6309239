import pytest


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("lapel.rig.bench._SETTLE_SECONDS", 0.01)
    monkeypatch.setattr("lapel.rig.bench._FINAL_SETTLE_SECONDS", 0.01)
