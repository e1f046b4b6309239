import os
from pathlib import Path

from serial.tools.list_ports_common import ListPortInfo

from lapel.core.files import default_home
from lapel.provisioning.doctor import Doctor
from lapel.provisioning.system import System

SIM7600, EC25, PICO, ADAPTER = (0x1E0E, 0x9001), (0x2C7C, 0x0125), (0x2E8A, 5), (0x1A86, 0x7523)


class Board:
    """What Linux would show of a machine: its USB ports, sound devices, /proc and /run."""

    def __init__(self, root):
        self.root, self.system = root, System(root)
        self.usb, self.sound = [], {"input": [], "output": []}

    def plug(self, ids, path, interface=2):
        port = ListPortInfo(os.path.realpath(path), skip_link_detection=True)
        (port.vid, port.pid), port.location = ids, f"1-{ids[0]}:1.{interface}"
        self.usb.append(port)
        return port.device

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def make_pi(self):
        self.write("proc/device-tree/model", "Raspberry Pi Zero 2 W Rev 1.0\0")

    def run(self, name, holding=None, terminal=0):
        self.write("proc/1/stat", f"1 ({name}) S 0 1 1 {terminal} -1")
        (self.root / "proc/1/fd").mkdir()
        if holding:
            (self.root / "proc/1/fd/7").symlink_to(Path(holding).resolve())

    async def check(self, timeout=20, **settings):
        """The doctor's findings, by part, for a device with these settings."""
        path = default_home() / "config.toml"
        lines = (f'{key} = "{value}"' for key, value in settings.items())
        path.write_text("\n".join(["[devices.glasses]", *lines]))
        return await self.run_doctor(path, timeout)

    async def run_doctor(self, path, timeout=20):
        doctor = Doctor(default_home(), path, self.system, timeout)
        findings = [finding async for finding in doctor.findings()]
        for finding in findings:
            assert bool(finding.fix) == (finding.status != "ok")
            assert "troubleshooting" not in finding.fix, "it has no fix of its own"
        return {finding.part: finding for finding in findings}


def parts_with_status(findings, status="failed"):
    return {part for part, finding in findings.items() if finding.status == status}
