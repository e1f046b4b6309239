"""A streaming client for OpenAI-compatible chat completions, bounded in size and time."""

from __future__ import annotations

import asyncio
import importlib
import json
import os
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, TypedDict

from lapel.config.network import AgentSettings
from lapel.core.errors import LapelError, needs_extra
from lapel.locales.en import agent

if TYPE_CHECKING:
    import aiohttp

MAX_CHARACTERS = 8000
"""A longer answer is cut here, and ends in an ellipsis."""
MAX_BYTES = 4 * 2**20


class Message(TypedDict):
    role: str
    content: str


class AgentError(Exception):
    """`problem` is told to the wearer, and `detail` is only logged."""

    def __init__(self, problem: str, detail: str = "") -> None:
        super().__init__(problem)
        self.detail = f" ({detail})" if detail else ""


class CompletionsClient:
    def __init__(self, settings: AgentSettings) -> None:
        self._settings = settings
        self._session: aiohttp.ClientSession | None = None

    async def open(self) -> None:
        key = _api_key(self._settings)
        with needs_extra("agent", "The upstream agent"):
            await asyncio.to_thread(importlib.import_module, "aiohttp")
        import aiohttp

        self._session = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {key}"} if key else None,
            cookie_jar=aiohttp.DummyCookieJar(),
            # Questions are minutes apart, so a kept-alive connection would usually be stale.
            connector=aiohttp.TCPConnector(force_close=True),
        )

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def complete(self, messages: list[Message]) -> str:
        import aiohttp

        assert self._session
        settings = self._settings
        body = {"model": settings.model, "messages": messages, "stream": True}
        try:
            async with (
                asyncio.timeout(settings.timeout),
                # A redirect would take the user's words to a host that they never chose.
                self._session.post(settings.endpoint, json=body, allow_redirects=False) as response,
            ):
                if response.status in (401, 403):
                    raise AgentError(agent.REFUSED_KEY, "check key_env or key_file")
                if response.status != 200:
                    raise AgentError(agent.SERVER_ERROR, f"HTTP {response.status}")
                answer = await _read_answer(response)
        except TimeoutError as error:
            raise AgentError(agent.TIMED_OUT) from error
        except aiohttp.ClientPayloadError as error:
            raise AgentError(agent.INCOMPLETE) from error
        except (aiohttp.ClientError, OSError) as error:
            raise AgentError(agent.UNREACHABLE, type(error).__name__) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise AgentError(agent.UNREADABLE, "check url") from error
        if len(answer) > MAX_CHARACTERS:
            answer = answer[:MAX_CHARACTERS].rsplit(" ", 1)[0] + "…"
        return answer.encode(errors="replace").decode()  # JSON can hold half a surrogate pair


async def _read_answer(response: aiohttp.ClientResponse) -> str:
    if response.content_type == "application/json":  # some servers do not stream
        whole = json.loads(b"".join([line async for line in _lines(response)]))
        return "".join(whole["choices"][0]["message"]["content"] or "")
    answer, finished = "", False
    async for line in _lines(response):
        field, _, data = line.partition(b":")
        if field != b"data" or not data.strip():
            continue
        if data.strip() == b"[DONE]":
            return answer
        chunk = json.loads(data)
        if chunk.get("error"):
            raise AgentError(agent.SERVER_ERROR, "it reported an error")
        for choice in (chunk.get("choices") or [])[:1]:
            answer += (choice.get("delta") or {}).get("content") or ""
            finished |= bool(choice.get("finish_reason"))
        if len(answer) > MAX_CHARACTERS:
            return answer
    if not finished:
        raise AgentError(agent.INCOMPLETE if answer else agent.UNREADABLE)
    return answer


async def _lines(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    rest, size = b"", 0
    async for block in response.content.iter_chunked(2**14):
        if (size := size + len(block)) > MAX_BYTES:
            raise AgentError(agent.TOO_LONG)
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            yield line
        await asyncio.sleep(0)  # a fast stream must not starve the event loop
    yield rest


def _api_key(settings: AgentSettings) -> str | None:
    if settings.key_file:
        where = f"the file {settings.key_file}"
        try:
            key = settings.key_file.read_text(encoding="utf-8-sig", errors="replace").strip()
        except OSError as error:
            raise LapelError(
                f"The agent's key in {where} cannot be read ({error.strerror}); check key_file."
            ) from error
    elif settings.key_env:
        # The value is not quoted: a common mistake is to put the key itself in this setting.
        where = "the environment variable that key_env names"
        key = os.environ.get(settings.key_env, "").strip()
    else:
        return None
    if not (key and key.isascii() and key.isprintable()):
        raise LapelError(f"There is no usable agent key in {where}; put it there, on one line.")
    return key
