import subprocess
import sys

import pytest

from lapel_bridge.backends import open_display
from lapel_bridge.errors import LapelError
from lapel_bridge.protocol.driver import BridgeWearable
from lapel_bridge.reports import Linked


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("", "console, even-g1:ble, even-g2:ble"),
        ("even-g3:ble", "console, even-g1:ble, even-g2:ble"),
        ("even-g1:usb", "even-g1:ble"),
        ("pinetime:ble:C4:5D:83:0A:1B:2C", r"pinetime:ble\?address="),
        ("halo:ble?mac=1", "its options are address, name"),
        ("halo:ble?address=", "write address=VALUE"),
        ("halo:ble?address=C4:5D", "lapel scan"),
        ("console?width=3", "it takes none"),
        ("ssd1306:i2c?dc=3", "port, address, size"),
        ("ssd1306:i2c?address=3C", "0x3C"),
        ("ssd1306:spi?dc=99", "from 0 to 27"),
        ("ssd1306:i2c?size=1x1", "128x64, 128x32"),
    ],
)
def test_a_wrong_setting_is_answered_with_the_right_ones(setting, advice):
    with pytest.raises(LapelError, match=advice):
        open_display(setting)


@pytest.mark.parametrize("setting", ["sim", "bridge:ble"])
def test_bridge_settings_go_to_the_bridge(setting):
    assert isinstance(open_display(setting), BridgeWearable)


def test_choosing_a_display_loads_no_heavy_library():
    script = (
        "import sys; from lapel_bridge.backends import open_display\n"
        "from lapel_bridge.displays.models import BLE_MODELS\n"
        "for setting in [*BLE_MODELS, 'ssd1306', 'console']: open_display(setting)\n"
        "print(*{'bleak', 'dbus_fast', 'luma', 'PIL', 'numpy', 'lapel'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


async def test_the_console_frames_a_page_on_standard_error_without_escapes(capsys):
    console, events = open_display("console"), []
    await console.open(events.append)
    await console.show("李明\n\x1b[2J ok")
    await console.show("")
    assert events == [Linked(True)]
    assert capsys.readouterr() == ("", "╭─────────╮\n│ 李明    │\n│  [2J ok │\n╰─────────╯\n")
