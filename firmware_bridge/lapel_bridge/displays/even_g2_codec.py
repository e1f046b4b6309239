"""The Even G2's packets, and the subset of Protocol Buffers that they carry."""

from binascii import crc_hqx
from collections.abc import Mapping

TO_GLASSES, FROM_GLASSES = 0x21, 0x12
SETTINGS, PAGES = 0x80, 0xE0

_START = 0xAA
_HEADER = 8
_CRC = 2
_BODY_PER_PACKET = 236
_ERROR_BITS = 0b11110

Fields = Mapping[int, "int | str | Fields"]


def encode(fields: Fields) -> bytes:
    out = bytearray()
    for number, value in fields.items():
        if isinstance(value, int):
            out += _varint(number << 3) + _varint(value)
        else:
            data = value.encode() if isinstance(value, str) else encode(value)
            out += _varint(number << 3 | 2) + _varint(len(data)) + data
    return bytes(out)


def find(message: bytes, *path: int) -> int | bytes | None:
    """The field at a path of field numbers, or None if it is absent or the message is damaged."""
    value: int | bytes | None = message
    for number in path:
        try:
            value = _decode(value).get(number) if isinstance(value, bytes) else None
        except (IndexError, KeyError):
            return None
    return value


def packets(direction: int, service: int, counter: int, message: bytes, size: int) -> list[bytes]:
    capacity = min(_BODY_PER_PACKET, size - _HEADER - _CRC)
    # A full last packet is followed by one that holds only the checksum.
    bodies = [message[start : start + capacity] for start in range(0, len(message) + 1, capacity)]
    bodies[-1] += _checksum(message)
    flags = 0x20 if service == PAGES else 0
    return [
        bytes([_START, direction, counter, len(body), len(bodies), index, service, flags]) + body
        for index, body in enumerate(bodies, 1)
    ]


class Reassembler:
    def __init__(self) -> None:
        self._bodies: list[bytes] = []

    def feed(self, packet: bytes) -> tuple[int, bytes] | None:
        """The service and the message, once it is complete and its checksum matches."""
        if len(packet) < _HEADER or packet[0] != _START or packet[7] & _ERROR_BITS:
            return None
        length, total, index, service = packet[3:7]
        del self._bodies[max(index - 1, 0) :]
        self._bodies.append(packet[_HEADER : _HEADER + length])
        if index != total:
            return None
        whole = b"".join(self._bodies)
        self._bodies.clear()
        message = whole[:-_CRC]
        return (service, message) if whole[-_CRC:] == _checksum(message) else None


def _checksum(message: bytes) -> bytes:
    return crc_hqx(message, 0xFFFF).to_bytes(_CRC, "little")


def _varint(value: int) -> bytes:
    value %= 1 << 64
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] & 0x80:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | data[at] << shift, at + 1


def _decode(data: bytes) -> dict[int, int | bytes]:
    fields: dict[int, int | bytes] = {}
    at = 0
    while at < len(data):
        key, at = _read_varint(data, at)
        number, form = divmod(key, 8)
        if form == 0:
            fields[number], at = _read_varint(data, at)
        else:
            size, at = _read_varint(data, at) if form == 2 else ({1: 8, 5: 4}[form], at)
            fields[number], at = data[at : at + size], at + size
    return fields
