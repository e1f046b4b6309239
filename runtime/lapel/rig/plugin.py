"""The pytest plugin. pytest loads it in every run, so the loop is imported only by a fixture."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from lapel.rig.fixture import WearableFixture


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "lapel(**settings): a scenario's top-level keys, for the fixture lapel_wearable"
    )


@pytest.fixture
def lapel_wearable(request: pytest.FixtureRequest) -> Iterator[WearableFixture]:
    """A simulated wearable and modem, with the whole Lapel loop running behind them."""
    from lapel.rig.fixture import open_wearable

    marks = reversed(list(request.node.iter_markers("lapel")))
    settings = {key: value for mark in marks for key, value in mark.kwargs.items()}
    with open_wearable(settings, request.path.parent) as wearable:
        yield wearable


@pytest.fixture
def lapel_scenario() -> Callable[[str | Path], None]:
    """A function that plays a scenario or a recording on simulators, and fails if that does."""

    def play(name: str | Path) -> None:
        from lapel.output.markup import visible
        from lapel.rig.fixture import BackgroundLoop
        from lapel.rig.runner import find, run_file

        with closing(BackgroundLoop()) as loop:
            results = [loop.run(run_file(path)) for path in find([name])]
        lines = [
            line
            for result in results
            if result.problems
            for line in (f"{result.name} {result.status}:", *result.transcript, *result.problems)
        ]
        if lines:
            pytest.fail(visible("\n".join(lines)), pytrace=False)

    return play
