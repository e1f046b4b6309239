"""The PDUs that a phone sends and receives, in hexadecimal."""

from dataclasses import dataclass
from datetime import datetime

from lapel_bridge.modem.sms.fields import PduError, Place, Reader, address, bodies

SUBMIT, REPORT = 1, 2
WANTS_REPORT = 0x20
MAX_PARTS = 20
_SILENT = 0x40  # the protocol identifier of a message that must not be shown


@dataclass(frozen=True)
class Part:
    """A received message, or one part of a long one."""

    sender: str
    text: str | None
    """None when it is not meant for a person."""
    sent_at: datetime | None
    place: Place


@dataclass(frozen=True)
class Report:
    """The delivery report for one sent part."""

    reference: int
    recipient: str
    delivered: bool | None
    """None while the network is still trying, or cannot tell."""

    @classmethod
    def of(cls, reference: int, recipient: str, status: int) -> "Report":
        delivered, failed = status == 0, 0x40 <= status <= 0x7F
        return cls(reference, recipient, delivered if delivered or failed else None)


def too_long(text: str) -> bool:
    return len(text) > MAX_PARTS * 160 or len(bodies(text, 0)) > MAX_PARTS


def encode(number: str, text: str, reference: int = 0, *, report: bool = False) -> list[str]:
    """One PDU for each part. The modem fills in the service centre and message reference."""
    kind = SUBMIT | (WANTS_REPORT if report else 0)
    pdus = (
        bytes([0, kind | body.flags, 0, *address(number), 0, body.coding, *body.data])
        for body in bodies(text, reference)
    )
    return [pdu.hex().upper() for pdu in pdus]


def length(pdu: str) -> int:
    """As AT commands count it: in octets, without the service centre."""
    return len(pdu) // 2 - 1 - int(pdu[:2], 16)


def decode(pdu: str) -> Part | Report:
    """Raises `PduError`, and nothing else, whatever it is given."""
    read = Reader(pdu)
    first = read.octet()
    if first & 3 == SUBMIT:
        raise PduError("an outgoing message")
    if first & 3 == REPORT:
        reference, recipient = read.octet(), read.address()
        read.take(14)  # the submission and discharge times
        return Report.of(reference, recipient, status=read.octet())
    sender, protocol, scheme, sent_at = read.address(), read.octet(), read.octet(), read.time()
    text, place = read.body(first, scheme)
    return Part(sender, None if protocol == _SILENT else text, sent_at, place)
