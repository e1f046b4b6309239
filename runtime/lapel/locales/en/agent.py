"""The upstream agent: its prompt, its failures, and the claims that it may not make."""

import re

PROMPT = (
    "You answer through a wearable that speaks your words. Be brief, in plain sentences with no"
    " markup. You cannot place calls or send messages, and you have no contacts: never say that"
    " you did or will. If nothing needs saying, answer exactly NO_REPLY."
)
MARKERS_PROMPT = (
    "To use the wearable's hardware, open your answer with markers of the form [HW:/path:{json}]."
    " These are the only ones, each with its JSON Schema:"
)

FAILURE = "The assistant {problem}."
# Each of these fills `problem`.
REFUSED_KEY = "refused the key"
SERVER_ERROR = "couldn't answer"
TIMED_OUT = "took too long to answer"
UNREACHABLE = "can't be reached"
INCOMPLETE = "broke off its answer"
UNREADABLE = "gave an answer that I can't read"
TOO_LONG = "gave an answer that is too long"
EMPTY = "gave an empty answer"

_SOMEONE = r"(?:(?-i:[A-Z])|[\d+]|(?:your|him|her|them|now)\b)"
_A_MESSAGE = r"(?:text|message|sms|e-?mail|call)"
CLAIM = re.compile(
    rf"""
    \b(?:I|we|Lapel)(?:'ve|'ll|'m|\ have|\ has|\ will|\ am)?
      (?:\ (?:just|now|already|successfully|going\ to|gone\ ahead\ and))*
      \ (?: (?:text|messag|diall?|phon|e-?mail|contact|notifi|notify)(?:e|ed|ing)?\b
          | (?:call|ring|rang|rung|tell|told|inform|connect)(?:ed|ing)?\ (?:you\ to\ )?{_SOMEONE}
          | (?:sent|send|sending|placed?|placing|forwarded)
            \ (?:(?:\w+\ ){{0,3}}{_A_MESSAGE}|it\b|that\b|{_SOMEONE})
          | let\ (?!you\b)(?:\w+\ ){{1,2}}know )
    | (?:^|[.!?,:;—–]\s*)(?:(?:ok|okay|sure|now)\ )?
      (?: (?:calling|diall?ing|ringing|phoning|texting|messaging|texted|messaged|called|dialled)
          \ {_SOMEONE}
        | (?:sent|sending)(?:\ to\ {_SOMEONE}|\ (?:a|the|your)\ {_A_MESSAGE}|\ it\b|[.!]|$)
        | (?:(?:your|the)\ )?{_A_MESSAGE}(?:\ to(?:\ \w+){{1,2}})?
          (?:\ (?:has\ been|is\ being|was|is))?\ (?:sent|placed|delivered|connected|on\ its\ way)
          (?:[.!,]|$|\ (?:to|successfully|now)\b) )
    """,
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
"""Wording that tells the wearer that a call or a message has gone out, or is about to."""
NOTHING_WENT_OUT = "I can't do that. No call was made, and nothing was sent."
