"""Replies that cross from one device or program to another."""

import asyncio
from dataclasses import dataclass, replace

from lapel.core.errors import LapelError
from lapel.core.turn import Reply
from lapel.dialogue.routing import screen_without_asking
from lapel.loop.contexts import ContextBuilder
from lapel.loop.device_session import DeviceSession, Sessions
from lapel.loop.request_options import DIRECT
from lapel.output.delivery import Delivery
from lapel.skills.dispatcher import SkillDispatcher

MAX_REPLY_CHARACTERS = 20_000


@dataclass
class ReplyRouter:
    sessions: Sessions
    contexts: ContextBuilder
    skills: SkillDispatcher

    async def present(self, session: DeviceSession, reply: Reply) -> Delivery:
        """Present another program's reply, also on the preferred display if it needs one."""
        if not (reply.text.strip() or reply.attachments):
            raise LapelError("That reply is empty; give it a text or an attachment.")
        if len(reply.text) > MAX_REPLY_CHARACTERS:
            raise LapelError(f"That reply is over {MAX_REPLY_CHARACTERS:,} characters; attach it.")
        reply = await self.skills.apply_markers(session.device.id, reply)
        if not (reply.text or reply.attachments):
            return Delivery()
        session.conversation.last = reply
        screen = screen_without_asking(self.contexts.build(session, DIRECT), reply)
        if screen is None:
            return await session.output.deliver(reply)
        delivery, shown = await asyncio.gather(
            session.output.deliver(reply), self.show_on(screen.id, reply, session.device.id)
        )
        return replace(delivery, shown_on=(screen.id,) if shown else ())

    async def show_on(self, device_id: str, reply: Reply, origin: str) -> bool:
        """Present the origin's reply on another device, which may then follow it up."""
        other = self.sessions.get(device_id)
        if other is None or not await other.receive(reply, origin):
            return False
        if source := self.sessions.get(origin):
            source.conversation.follow_ups.share(other.conversation.follow_ups, origin, reply)
        return True
