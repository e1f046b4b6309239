"""Sending texts. Only the network's reference number counts as confirmation."""

import asyncio
import random
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from lapel_bridge.errors import LinkError
from lapel_bridge.modem.at import result_codes
from lapel_bridge.modem.at.channel import ESCAPE, Channel, Exchange, Unanswered
from lapel_bridge.modem.at.health import Health
from lapel_bridge.modem.at.lines import PROMPT, Line
from lapel_bridge.modem.base import partial_outcome
from lapel_bridge.modem.options import Options
from lapel_bridge.modem.sms import pdu
from lapel_bridge.modem.sms.deliveries import Deliveries
from lapel_bridge.reports import Outcome, Reason

_SUBMIT = "\x1a"


@dataclass
class Outbox:
    _channel: Channel
    _health: Health
    _deliveries: Deliveries
    _options: Options
    _sending: asyncio.Lock = field(default_factory=asyncio.Lock)
    _reference: int = field(default_factory=lambda: random.randrange(256))
    _result_owed: bool = False
    """An earlier text timed out, and its result has not been seen since."""
    _late_result: asyncio.Future[int | Outcome] | None = None

    @property
    def busy(self) -> bool:
        return self._sending.locked()

    async def send(self, number: str, text: str) -> Outcome:
        """Raises `LinkError` only if nothing was handed over."""
        async with self._sending:
            if refusal := await self._precheck():
                return Outcome.failed(refusal)
            self._reference += 1
            parts = pdu.encode(number, text, self._reference, report=self._options.reports)
            references: list[int] = []
            self._deliveries.sending()
            for part in parts:
                result = await self._submit(part)
                if isinstance(result, Outcome):
                    return partial_outcome(result, len(references), len(parts))
                references.append(result)
            self._deliveries.sent(number, references)
            return Outcome.succeeded()

    def on_urc(self, line: Line) -> None:
        """The result of a text that gave way to something urgent arrives as a URC."""
        if (reference := _reference(line)) is not None:
            self._resolve(reference)

    def interrupt(self) -> None:
        self._resolve(Outcome.uncertain())

    def _resolve(self, result: int | Outcome) -> None:
        self._result_owed = False
        if self._late_result and not self._late_result.done():
            self._late_result.set_result(result)

    async def _precheck(self) -> Reason | None:
        if blocker := await self._health.blocker():
            return blocker
        # In text mode the PDU's length would be taken for the recipient.
        if not (await self._channel.command("AT+CMGF=0")).ok:
            modes = (await self._channel.command("AT+CMGF?")).lines
            if any(mode.number(0) == 1 for mode in modes):
                return Reason.UNSUPPORTED
        return None

    async def _submit(self, part: str) -> int | Outcome:
        """The network's reference for the part, or how it went wrong."""
        await self._channel.not_urgent.wait()
        submitted = False
        try:
            async with self._channel.exclusive(_is_sms_result) as exchange:
                await self._channel.write(f"AT+CMGS={pdu.length(part)}\r")
                if refusal := await self._await_prompt(exchange):
                    self._channel.mark_unsynced()
                    await self._channel.write(ESCAPE)
                    return Outcome.failed(refusal)
                exchange.lines.clear()
                submitted = True
                await self._channel.write(part + _SUBMIT)
                deadline = monotonic() + self._options.send_timeout
                if (result := await self._await_own_result(exchange, deadline)) is not None:
                    return result
                self._channel.mark_unsynced()
                self._channel.busy_until = deadline
                self._late_result = asyncio.Future()
            async with asyncio.timeout(deadline - monotonic()):
                return await self._late_result
        except (LinkError, TimeoutError):
            return Outcome.uncertain() if submitted else Outcome.failed(Reason.UNREACHABLE)
        finally:
            self._channel.busy_until = 0

    async def _await_prompt(self, exchange: Exchange) -> Reason | None:
        timing = self._channel.timing
        deadline = monotonic() + min(2 * timing.command, self._options.send_timeout)
        while monotonic() < deadline or exchange.lines:
            line = await exchange.next(deadline)
            if line and line.text == PROMPT:
                return None
            if line and line.text == "OK":  # a stray one, or the modem is not going to ask
                deadline = min(deadline, monotonic() + timing.grace)
            elif line and line.final:
                return result_codes.reason(line) or Reason.REFUSED
        return Reason.UNREACHABLE

    async def _await_own_result(self, exchange: Exchange, deadline: float) -> int | Outcome | None:
        """If two results come while one is owed, the first is the earlier text's."""
        owed = self._result_owed
        result = await self._await_result(exchange, deadline)
        self._result_owed = result is None or monotonic() >= deadline
        grace_end = min(deadline, monotonic() + self._channel.timing.grace)
        if owed and result is not None and await exchange.has_more(grace_end):
            return await self._await_result(exchange, deadline)
        return result

    async def _await_result(self, exchange: Exchange, deadline: float) -> int | Outcome | None:
        """None when the port must be given up before there is a result."""
        grace = self._channel.timing.grace
        yield_at = monotonic() + grace
        bare_ok = False
        while True:
            limit = deadline if self._channel.not_urgent.is_set() else min(deadline, yield_at)
            if monotonic() >= limit and not exchange.lines:
                break
            line = await exchange.next(limit)
            if line and (reference := _reference(line)) is not None:
                await self._await_ok(exchange, monotonic() + grace)
                return reference
            if line and line.text == "OK":
                bare_ok, deadline = True, min(deadline, monotonic() + grace)
            elif line and line.final:
                self._channel.mark_unsynced()
                return result_codes.after_submitting(line)
        self._channel.mark_unsynced()
        return Outcome.uncertain() if bare_ok or monotonic() >= deadline else None

    async def _await_ok(self, exchange: Exchange, deadline: float) -> None:
        with suppress(Unanswered):  # the text is confirmed, whatever happens now
            if (line := await exchange.next(deadline)) and line.text == "OK":
                return
        self._channel.mark_unsynced()


def _is_sms_result(line: Line) -> bool:
    return line.final or line.text == PROMPT or line.name == "+CMGS"


def _reference(line: Line) -> int | None:
    return line.number(0) if line.name == "+CMGS" else None
