"""Lapel: an offline voice runtime for wearables and Raspberry Pi.

The names exported here are the public API. Each loads when it is first used, so that a quick
command does not pay for the whole runtime.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lapel.app import Lapel as Lapel
    from lapel.config.loading import load_config as load_config
    from lapel.core.errors import LapelError as LapelError
    from lapel.core.turn import Attachment as Attachment
    from lapel.core.turn import Force as Force
    from lapel.core.turn import Kind as Kind
    from lapel.core.turn import Reply as Reply
    from lapel.core.turn import Turn as Turn
    from lapel_bridge.reports import Outcome as Outcome

# onnxruntime reports to its maker unless it finds this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "Lapel": "lapel.app",
    "load_config": "lapel.config.loading",
    "LapelError": "lapel.core.errors",
    "Turn": "lapel.core.turn",
    "Outcome": "lapel_bridge.reports",
    **dict.fromkeys(["Attachment", "Force", "Kind", "Reply"], "lapel.core.turn"),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lapel' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
