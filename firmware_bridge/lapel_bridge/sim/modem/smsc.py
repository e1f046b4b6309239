"""The network's side of a text: the PDUs that a message centre reads and writes."""

from dataclasses import dataclass
from datetime import UTC, datetime

from lapel_bridge.modem.sms import gsm7
from lapel_bridge.modem.sms.fields import PduError, Place, Reader, address, bodies, semi_octets
from lapel_bridge.modem.sms.pdu import REPORT, SUBMIT, WANTS_REPORT

NUMBER = "+12025550100"
_SMSC = bytes([len(address(NUMBER)) - 1]) + address(NUMBER)[1:]
_NO_MORE_WAITING = 0x04
_VALIDITY_OCTETS = (0, 7, 1, 7)


@dataclass(frozen=True)
class Submitted:
    number: str
    text: str
    place: Place
    wants_report: bool


def read_submit(pdu: str) -> Submitted:
    read = Reader(pdu)
    first = read.octet()
    if first & 3 != SUBMIT:
        raise PduError("not an outgoing message")
    read.octet()  # the reference, which the modem replaces
    number = read.address()
    _, scheme = read.take(2)
    read.take(_VALIDITY_OCTETS[first >> 3 & 3])
    text, place = read.body(first, scheme)
    return Submitted(number, text or "", place, bool(first & WANTS_REPORT))


def deliver(sender: str, text: str, reference: int, at: datetime) -> list[str]:
    """One PDU for each part."""
    return [
        _hex(
            _NO_MORE_WAITING | body.flags, *_sender(sender), 0, body.coding, *_time(at), *body.data
        )
        for body in bodies(text, reference)
    ]


def report(reference: int, recipient: str, status: int) -> str:
    now = _time(datetime.now(UTC))
    return _hex(_NO_MORE_WAITING | REPORT, reference, *_sender(recipient), *now, *now, status)


def _sender(name: str) -> bytes:
    if name.isascii() and name.removeprefix("+").isdigit():
        return address(name[:20])
    septets = b"".join(gsm7.SEPTETS.get(letter, b"?") for letter in name[:11])
    return bytes([(len(septets) * 7 + 3) // 4, 0xD0]) + gsm7.pack(septets)


def _time(at: datetime) -> bytes:
    return semi_octets(at.astimezone(UTC).strftime("%y%m%d%H%M%S00"))


def _hex(*octets: int) -> str:
    return (_SMSC + bytes(octets)).hex().upper()
