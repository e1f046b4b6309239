"""The optional upstream agent, which gets the clauses that no skill takes."""

import json
import logging
import re
import time
from collections import deque
from collections.abc import Sequence

from lapel.config.network import AgentSettings
from lapel.core.replies import Kind, Reply
from lapel.core.tags import scrub, split_markers
from lapel.locales.en import agent
from lapel.skills.completions import AgentError, CompletionsClient, Message
from lapel.skills.markers import path_of
from lapel.skills.skill import Result
from lapel_bridge.wearable import Command

CONTEXT_EXCHANGES = 6
"""The context holds only a device's own latest exchanges with the agent."""
CONTEXT_SECONDS = 600

_NO_REPLY = re.compile(r"[*`\"']*\bNO_REPLY\b[*`\"'.!]*")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)

log = logging.getLogger(__name__)


class Agent:
    def __init__(self, settings: AgentSettings) -> None:
        self._settings = settings
        self._client = CompletionsClient(settings)
        self._context: dict[str, deque[tuple[float, str, str]]] = {}

    async def open(self) -> None:
        await self._client.open()

    async def close(self) -> None:
        await self._client.close()

    def forget(self, device: str) -> None:
        self._context.pop(device, None)

    async def ask(self, device: str, text: str, commands: Sequence[Command]) -> Result:
        """The answer, with any leading hardware markers left in."""
        text = scrub(text)
        context = self._context.setdefault(device, deque(maxlen=CONTEXT_EXCHANGES))
        messages = [Message(role="system", content=self._prompt(commands))]
        for at, asked, answered in context:
            if time.monotonic() - at < CONTEXT_SECONDS:
                messages.append(Message(role="user", content=asked))
                messages.append(Message(role="assistant", content=answered))
        messages.append(Message(role="user", content=text))
        try:
            answer = _THINKING.sub("", await self._client.complete(messages)).strip()
            if not (split_markers(answer)[0] or scrub(answer)):
                raise AgentError(agent.EMPTY)
        except AgentError as problem:
            log.warning("The agent %s%s.", problem, problem.detail)
            return Result.failed(agent.FAILURE.format(problem=problem))
        if claims_call_or_message(scrub(answer)):
            return Result.unsupported(agent.NOTHING_WENT_OUT)
        context.append((time.monotonic(), text, answer))
        return Result.done(Reply(_NO_REPLY.sub("", answer).strip(), Kind.NARRATIVE))

    def _prompt(self, commands: Sequence[Command]) -> str:
        offers = [
            f"{path_of(each.name)}: {each.description} {json.dumps(dict(each.schema))}"
            for each in commands
        ]
        hardware = "\n".join([agent.MARKERS_PROMPT, *offers]) if offers else ""
        return "\n\n".join(filter(None, [agent.PROMPT, hardware, self._settings.instructions]))


def claims_call_or_message(answer: str) -> bool:
    return bool(agent.CLAIM.search(re.sub(r"[*_`]", "", answer).replace("’", "'")))
