"""What a modem's errors mean, and whether they prove that nothing happened."""

from lapel_bridge.modem.at.lines import Line
from lapel_bridge.outcome import Outcome, Reason

# +CME ERROR, of 3GPP TS 27.007. Each of these proves that no call was placed.
_EQUIPMENT = {
    3: Reason.REFUSED,
    4: Reason.UNSUPPORTED,
    10: Reason.NO_SIM,
    11: Reason.SIM_LOCKED,
    12: Reason.SIM_LOCKED,
    13: Reason.NO_SIM,
    14: Reason.SIM_BUSY,
    15: Reason.NO_SIM,
    16: Reason.SIM_LOCKED,
    26: Reason.BAD_NUMBER,
    27: Reason.BAD_NUMBER,
    30: Reason.NO_SIGNAL,
    32: Reason.EMERGENCY_ONLY,
}

# +CMS ERROR, of TS 27.005 and 24.011: the message was certainly not sent.
NOT_SENT = {
    1: Reason.BAD_NUMBER,
    8: Reason.BARRED,
    10: Reason.BARRED,
    21: Reason.REFUSED,
    28: Reason.BAD_NUMBER,
    29: Reason.BARRED,
    30: Reason.BAD_NUMBER,
    50: Reason.BARRED,
    69: Reason.UNSUPPORTED,
    96: Reason.REFUSED,
    302: Reason.REFUSED,
    303: Reason.UNSUPPORTED,
    304: Reason.REFUSED,
    305: Reason.REFUSED,
    310: Reason.NO_SIM,
    311: Reason.SIM_LOCKED,
    314: Reason.SIM_BUSY,
    316: Reason.SIM_LOCKED,
    330: Reason.NO_SERVICE_CENTRE,
}

# A modem repeats an unanswered submission by itself, so these may hide a copy that got through.
_MAYBE_SENT = {331: Reason.NO_SIGNAL} | dict.fromkeys((27, 38, 41, 42, 47, 332), Reason.NETWORK)

# For a modem that gives verbose errors although it was asked for numeric ones.
_WORDED = {
    "sim not inserted": (10, 310),
    "sim pin required": (11, 311),
    "sim puk required": (12, 316),
    "sim busy": (14, 314),
    "no network service": (30, 331),
    "network timeout": (31, 332),
    "network not allowed - emergency calls only": (32, 500),
    "smsc address unknown": (100, 330),
}


def reason(result: Line) -> Reason | None:
    """The cause that a result names, if it names one."""
    code = _code(result)
    if result.name == "+CMS ERROR":
        return NOT_SENT.get(code) or _MAYBE_SENT.get(code)
    return _EQUIPMENT.get(code) if result.name == "+CME ERROR" else None


def after_submitting(result: Line) -> Outcome:
    """The outcome of a text that was handed over and not confirmed."""
    if result.name == "+CMS ERROR" and _code(result) in NOT_SENT:
        return Outcome.failed(NOT_SENT[_code(result)])
    return Outcome.uncertain(reason(result) or Reason.NO_CONFIRMATION)


def _code(result: Line) -> int:
    if codes := _WORDED.get(result.value.lower().replace("(u)", "")):
        return codes[result.name == "+CMS ERROR"]
    return result.number(0) or 0
