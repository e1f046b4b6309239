"""The network's side of a text: the PDUs that a message centre reads and writes."""

from dataclasses import dataclass
from datetime import UTC, datetime

from lapel_bridge.modem.sms import gsm7, pdu

NUMBER = "+12025550100"
_SMSC = bytes([len(pdu.address(NUMBER)) - 1]) + pdu.address(NUMBER)[1:]
_NO_MORE_WAITING = 0x04
_VALIDITY_OCTETS = (0, 7, 1, 7)


@dataclass(frozen=True)
class Submitted:
    number: str
    text: str
    place: pdu.Place
    wants_report: bool


def read_submit(hex_pdu: str) -> Submitted:
    read = pdu.Reader(hex_pdu)
    first = read.octet()
    if first & 3 != pdu.SUBMIT:
        raise pdu.PduError("not an outgoing message")
    read.octet()  # the reference, which the modem replaces
    number = read.address()
    _, scheme = read.take(2)
    read.take(_VALIDITY_OCTETS[first >> 3 & 3])
    text, place = read.body(first, scheme)
    return Submitted(number, text or "", place, bool(first & pdu.WANTS_REPORT))


def deliver(sender: str, text: str, reference: int, at: datetime) -> list[str]:
    """One PDU for each part."""
    origin, stamp = _sender(sender), _time(at)
    return [
        _hex(_NO_MORE_WAITING | body.flags, *origin, 0, body.coding, *stamp, *body.data)
        for body in pdu.bodies(text, reference)
    ]


def report(reference: int, recipient: str, status: int) -> str:
    now = _time(datetime.now(UTC))
    return _hex(_NO_MORE_WAITING | pdu.REPORT, reference, *_sender(recipient), *now, *now, status)


def _sender(name: str) -> bytes:
    if name.isascii() and name.removeprefix("+").isdigit():
        return pdu.address(name[:20])
    septets = b"".join(gsm7.SEPTETS.get(letter, b"?") for letter in name[:11])
    return bytes([(len(septets) * 7 + 3) // 4, 0xD0]) + gsm7.pack(septets)


def _time(at: datetime) -> bytes:
    return pdu.semi_octets(at.astimezone(UTC).strftime("%y%m%d%H%M%S00"))


def _hex(*octets: int) -> str:
    return (_SMSC + bytes(octets)).hex().upper()
