import asyncio
import os
import pty
import termios
import threading

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from lapel.core.errors import LapelError
from lapel.speech.audio.buttons import Keyboard, open_button
from tests.support import until


class Events(list):
    def press(self):
        self.append(("press", threading.current_thread()))

    def release(self):
        self.append(("release", threading.current_thread()))


CLICK = [("press", threading.main_thread()), ("release", threading.main_thread())]


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.close()


@pytest.fixture
def terminal():
    keys, screen = pty.openpty()
    with os.fdopen(keys, "wb", buffering=0) as keyboard:
        yield keyboard, screen
    os.close(screen)


async def test_a_gpio_button_reports_on_the_event_loop(pins):
    events = Events()
    button = open_button("gpio:17", events.press, events.release)
    await asyncio.to_thread(pins.pin(17).drive_low)
    await asyncio.to_thread(pins.pin(17).drive_high)
    await until(lambda: len(events) == 2)
    assert events == CLICK
    button.close()


async def test_a_pin_is_refused_while_in_use_and_free_once_closed(pins):
    button = open_button("gpio:17", print, print)
    with pytest.raises(LapelError, match="GPIO pin 17 cannot be used"):
        open_button("gpio:17", print, print)
    button.close()
    open_button("gpio:17", print, print).close()


@pytest.mark.parametrize("spec", ["gpio:99", "gpio:", "gpio:x", "pedal"])
async def test_a_wrong_button_is_refused_with_a_message(pins, spec):
    with pytest.raises(LapelError, match="gpio"):
        open_button(spec, print, print)


@pytest.mark.parametrize("key", [b" ", b"\r"])
async def test_a_key_is_one_click_however_long_it_repeats(terminal, key):
    (keyboard, screen), events = terminal, Events()
    before = termios.tcgetattr(screen)
    button = Keyboard(events.press, events.release, os.ttyname(screen))
    keyboard.write(b"x" + key * 3000)
    await until(lambda: events)
    await asyncio.sleep(0.02)
    assert events == CLICK
    button.close()
    assert termios.tcgetattr(screen) == before


async def test_a_terminal_that_goes_away_is_closed(terminal):
    keyboard, screen = terminal
    button = Keyboard(print, print, os.ttyname(screen))
    keyboard.close()
    await until(lambda: button._fd < 0)
    button.close()


async def test_without_a_terminal_the_keyboard_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "isatty", lambda _: False)
    with pytest.raises(LapelError, match="needs a terminal"):
        Keyboard(print, print, str(tmp_path / "absent"))
