"""Calls to ModemManager on the system bus, and what its errors mean."""

import asyncio
from collections.abc import Callable
from typing import Any

from dbus_fast import BusType, Message, MessageType, unpack_variants
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, InvalidAddressError

from lapel_bridge.errors import LinkError
from lapel_bridge.reports import Reason

SERVICE = "org.freedesktop.ModemManager1"
_ROOT = "/org/freedesktop/ModemManager1"
_DBUS = "org.freedesktop.DBus"
_NOT_RUNNING = (
    "ModemManager is not running; start it with 'sudo systemctl enable --now ModemManager', "
    'or use modem = "at:auto".'
)
_NOT_ALLOWED = (
    "ModemManager does not let this user call or text; add the polkit rule from docs/modems.md."
)

# The errors that prove that nothing was done, by the last word of their names.
_REFUSALS = {
    "SimNotInserted": Reason.NO_SIM,
    "SimPin": Reason.SIM_LOCKED,
    "SimPuk": Reason.SIM_LOCKED,
    "SimBusy": Reason.SIM_BUSY,
    "SmscAddressUnknown": Reason.NO_SERVICE_CENTRE,
    "NetworkNotAllowed": Reason.EMERGENCY_ONLY,
    "DialStringInvalid": Reason.BAD_NUMBER,
    "DialStringTooLong": Reason.BAD_NUMBER,
    "NoDialtone": Reason.NO_SIGNAL,
    "NoCarrier": Reason.NETWORK,
    "Busy": Reason.BUSY,
    "NoAnswer": Reason.NO_ANSWER,
    "NotSupported": Reason.UNSUPPORTED,
    "Unsupported": Reason.UNSUPPORTED,
    "NotAllowed": Reason.REFUSED,
    "InvalidPduParameter": Reason.REFUSED,
    "Unauthorized": Reason.REFUSED,
    "WrongState": Reason.REFUSED,
}


class BusError(LinkError):
    """An error, or no answer, from ModemManager."""

    def __init__(self, name: str) -> None:
        word = name.rpartition(".")[2]
        self.refusal = _REFUSALS.get(word)
        if name.endswith("MobileEquipment.NoNetwork"):  # for a text, that proves nothing
            self.refusal = Reason.NO_SIGNAL
        if word in ("ServiceUnknown", "NameHasNoOwner", "Disconnected"):
            sentence = _NOT_RUNNING
        elif word in ("Unauthorized", "AccessDenied"):
            sentence = _NOT_ALLOWED
        else:
            sentence = f"ModemManager reported {word}; see 'journalctl -u ModemManager'."
        super().__init__(sentence)


class Bus:
    """Interfaces are named without ModemManager's prefix."""

    def __init__(self, timeout: float, on_signal: Callable[[], None]) -> None:
        self._timeout = timeout
        self._on_signal = on_signal
        self._bus: MessageBus | None = None

    async def connect(self) -> None:
        if self._bus and self._bus.connected:
            return
        try:
            async with asyncio.timeout(self._timeout):
                self._bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
        except (OSError, EOFError, AuthError, InvalidAddressError) as error:
            raise LinkError(_NOT_RUNNING) from error
        self._bus.add_message_handler(self._received)
        for rule in (f"sender='{SERVICE}'", f"member='NameOwnerChanged',arg0='{SERVICE}'"):
            match = [f"type='signal',{rule}"]
            await self._send(Message(_DBUS, "/", _DBUS, "AddMatch", signature="s", body=match))

    def close(self) -> None:
        if self._bus:
            self._bus.disconnect()
        self._bus = None

    async def modems(self) -> dict[str, dict[str, dict[str, Any]]]:
        """Each modem's properties, by its path and then by interface."""
        query = Message(SERVICE, _ROOT, f"{_DBUS}.ObjectManager", "GetManagedObjects")
        return {
            path: {name.removeprefix(f"{SERVICE}."): values for name, values in interfaces.items()}
            for path, interfaces in (await self._send(query)).items()
        }

    async def properties(self, path: str, interface: str) -> dict[str, Any]:
        body = [f"{SERVICE}.{interface}"]
        query = Message(SERVICE, path, f"{_DBUS}.Properties", "GetAll", signature="s", body=body)
        return dict(await self._send(query))

    async def call(
        self, path: str, method: str, signature: str = "", *body: Any, timeout: float | None = None
    ) -> Any:
        interface, _, member = f"{SERVICE}.{method}".rpartition(".")
        message = Message(SERVICE, path, interface, member, signature=signature, body=list(body))
        return await self._send(message, timeout)

    async def _send(self, message: Message, timeout: float | None = None) -> Any:
        if not self._bus or not self._bus.connected:
            raise BusError("Disconnected")
        try:
            async with asyncio.timeout(timeout or self._timeout):
                reply = await self._bus.call(message)
        except TimeoutError:
            raise BusError("Timeout") from None
        except (OSError, EOFError) as error:
            raise BusError("Disconnected") from error
        if reply is None or reply.message_type is MessageType.ERROR:
            raise BusError((reply and reply.error_name) or "Disconnected")
        return unpack_variants(reply.body[0]) if reply.body else None

    def _received(self, message: Message) -> None:
        if message.message_type is MessageType.SIGNAL:
            self._on_signal()
