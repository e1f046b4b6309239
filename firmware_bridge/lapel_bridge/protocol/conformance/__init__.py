"""Checks a device against the bridge protocol, without ever calling or texting."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from lapel_bridge.errors import LinkError
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.conformance.checks import CHECKS, Check, Skipped
from lapel_bridge.protocol.conformance.probe import Fault, Probe
from lapel_bridge.protocol.fields import Malformed
from lapel_bridge.protocol.frames import Frame
from lapel_bridge.protocol.messages import Description, read_description
from lapel_bridge.protocol.transport import Transport

_GREETING = "Answers HELLO with a valid description"
_CONNECT_SECONDS = 45.0


@dataclass(frozen=True)
class Finding:
    title: str
    status: Literal["pass", "fail", "skip"]
    detail: str = ""


async def check_device(
    transport: Transport, timeout: float = 2.0, watch: float = 1.0
) -> AsyncGenerator[Finding, None]:
    """Each finding as it is made. Raises `LapelError` if the transport cannot be opened."""
    probe = Probe(transport, timeout, watch)
    try:
        await probe.connect(_CONNECT_SECONDS)
        try:
            device = read_description((await probe.greet()).payload)
        except (Fault, Malformed) as fault:
            yield Finding(_GREETING, "fail", str(fault))
            return
        name = "".join(filter(str.isprintable, device.name)) or "unnamed"
        commands = ", ".join(device.timeouts) or "none"
        yield Finding(_GREETING, "pass", f"{name}; commands: {commands}")
        for check in CHECKS:
            yield await _run(check, probe, device)
    finally:
        with suppress(LinkError):
            await probe.write(Frame(frames.RESET, probe.session, 0).encode())
        await transport.close()


async def _run(check: Check, probe: Probe, device: Description) -> Finding:
    title = check.__doc__ or check.__name__
    try:
        await probe.greet()
        return Finding(title, "pass", await check(probe, device) or "")
    except Skipped as skipped:
        return Finding(title, "skip", str(skipped))
    except (Fault, Malformed, LinkError) as fault:
        return Finding(title, "fail", str(fault))
