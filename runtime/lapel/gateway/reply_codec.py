"""Converts a reply to and from JSON."""

import base64
from collections.abc import Mapping
from typing import Any

from lapel.core.errors import LapelError
from lapel.core.turn import Attachment, Force, Kind, Reply


def encode_reply(reply: Reply) -> dict[str, Any]:
    return {
        "text": reply.text,
        "kind": reply.kind,
        "force": reply.force,
        "screen": list(reply.screen),
        "attachments": [
            {
                "name": each.name,
                "media_type": each.media_type,
                "bytes": len(each.content),
                "base64": base64.b64encode(each.content).decode(),
            }
            for each in reply.attachments
        ],
    }


def decode_reply(data: Mapping[str, Any]) -> Reply:
    try:
        return Reply(
            str(data["text"]),
            Kind(data["kind"]),
            tuple(
                Attachment(
                    str(each["name"]), base64.b64decode(each["base64"]), str(each["media_type"])
                )
                for each in data["attachments"]
            ),
            Force(data["force"]) if data["force"] else None,
            screen=tuple(map(str, data["screen"])),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise LapelError(
            "A reply from the other board cannot be read; run the same Lapel on both."
        ) from error
