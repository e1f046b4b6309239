"""The Bluetooth display drivers, by model id. A model's profile has the same id."""

from lapel_bridge.displays.activelook import ActiveLook
from lapel_bridge.displays.banglejs import BangleJs
from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.brilliant import Frame, Halo
from lapel_bridge.displays.even_g1 import EvenG1
from lapel_bridge.displays.even_g2 import EvenG2
from lapel_bridge.displays.pinetime import PineTime

BLE_MODELS: dict[str, type[Driver]] = {
    "even-g1": EvenG1,
    "even-g2": EvenG2,
    "brilliant-halo": Halo,
    "brilliant-frame": Frame,
    "activelook": ActiveLook,
    "banglejs": BangleJs,
    "pinetime": PineTime,
}
