"""The optional upstream agent, which gets the clauses that no skill takes."""

from __future__ import annotations

import json
import logging
import re
import time
from collections import deque
from collections.abc import Sequence

from lapel.config.network import AgentSettings
from lapel.core.replies import Kind, Reply
from lapel.core.tags import scrub, split_markers
from lapel.skills.completions import Completions, Message, NoAnswer
from lapel.skills.markers import path_of
from lapel.skills.skill import Result
from lapel_bridge.wearable import Command

MOST_REMEMBERED = 6
"""Of each device's own exchanges with the agent. Nothing else ever enters its context."""
REMEMBERED_SECONDS = 600
NOTHING_WENT_OUT = "I can't do that. No call was made, and nothing was sent."

_PROMPT = (
    "You answer through a wearable that speaks your words. Be brief, in plain sentences with no"
    " markup. You cannot place calls or send messages, and you have no contacts: never say that"
    " you did or will. If nothing needs saying, answer exactly NO_REPLY."
)
_MARKERS = (
    "To use the wearable's hardware, open your answer with markers of the form [HW:/path:{json}]."
    " These are the only ones, each with its JSON Schema:"
)
_NO_REPLY = re.compile(r"[*`\"']*\bNO_REPLY\b[*`\"'.!]*")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_SOMEONE = r"(?:(?-i:[A-Z])|[\d+]|(?:your|him|her|them|now)\b)"
_A_MESSAGE = r"(?:text|message|sms|e-?mail|call)"
_CLAIM = re.compile(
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

log = logging.getLogger(__name__)


class Agent:
    def __init__(self, settings: AgentSettings) -> None:
        self._settings = settings
        self._completions = Completions(settings)
        self._context: dict[str, deque[tuple[float, str, str]]] = {}

    async def open(self) -> None:
        await self._completions.open()

    async def close(self) -> None:
        await self._completions.close()

    def forget(self, device: str) -> None:
        self._context.pop(device, None)

    async def ask(self, device: str, text: str, commands: Sequence[Command]) -> Result:
        """Its answer, with any opening markers still on it."""
        text = scrub(text)
        context = self._context.setdefault(device, deque(maxlen=MOST_REMEMBERED))
        messages = [Message(role="system", content=self._prompt(commands))]
        for at, asked, said in context:
            if time.monotonic() - at < REMEMBERED_SECONDS:
                messages += [
                    Message(role="user", content=asked),
                    Message(role="assistant", content=said),
                ]
        try:
            answer = await self._completions.complete(
                [*messages, Message(role="user", content=text)]
            )
            answer = _THINKING.sub("", answer).strip()
            if not (split_markers(answer)[0] or scrub(answer)):
                raise NoAnswer("gave an empty answer")
        except NoAnswer as problem:
            log.warning("The agent %s%s.", problem, problem.detail)
            return Result.failed(f"The assistant {problem}.")
        if claims_to_have_phoned(scrub(answer)):
            return Result.unsupported(NOTHING_WENT_OUT)
        context.append((time.monotonic(), text, answer))
        return Result.done(Reply(_NO_REPLY.sub("", answer).strip(), Kind.NARRATIVE))

    def _prompt(self, commands: Sequence[Command]) -> str:
        offers = [
            f"{path_of(each.name)}: {each.description} {json.dumps(dict(each.schema))}"
            for each in commands
        ]
        hardware = "\n".join([_MARKERS, *offers]) if offers else ""
        return "\n\n".join(filter(None, [_PROMPT, hardware, self._settings.instructions]))


def claims_to_have_phoned(answer: str) -> bool:
    """Whether a listener would take it that a call or a message has gone out, or is about to."""
    return bool(_CLAIM.search(re.sub(r"[*_`]", "", answer).replace("’", "'")))
