"""`Lapel`: starts and stops the loop, its hardware and its servers."""

import asyncio
import fcntl
import importlib
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import Self

from lapel.config.settings import Config
from lapel.core.errors import LapelError, needs_extra
from lapel.core.files import default_home, private_file, private_folder
from lapel.ipc import local_socket
from lapel.loop.api import Api
from lapel.loop.device_session import DeviceSession
from lapel.loop.services import Services
from lapel.loop.wiring import Wiring, build_device

FINISH_SECONDS = 3
"""How long a stopping loop waits for an action in flight."""


class Lapel(Api):
    """The whole runtime, as an async context manager that owns the configured hardware."""

    def __init__(
        self,
        config: Config,
        *,
        home: Path | None = None,
        may_reach: Callable[[str], bool] | None = None,
    ) -> None:
        """`may_reach` is asked before any number is called or texted, emergency ones too."""
        super().__init__(Services(config, private_folder(home or default_home()), may_reach))
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        services, devices = self.services, self.services.config.devices
        async with AsyncExitStack() as closing:
            closing.enter_context(_locked(services.home))
            closing.push_async_callback(services.close)
            await services.skills.open()
            for device_id, config in devices.items():
                services.registry.add(build_device(device_id, config, services.home))
            # First, so that it does not share a small board with the voice while they load.
            for stt in {config.stt for config in devices.values() if config.microphone}:
                await services.recognisers.get(stt)
            wiring = Wiring(services, closing)
            for session in services.sessions:
                await wiring.open(session)
            closing.push_async_callback(self._finish_work)
            await closing.enter_async_context(local_socket.serving(self, services.home))
            await self._start_network(closing)
            wiring.warn()
            self._closing = closing.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    async def warm_up(self) -> None:
        """Load now what the first request would otherwise wait for."""
        services = self.services
        for stt in {session.config.stt for session in services.sessions}:
            await services.recognisers.get(stt)
        for session in services.sessions:
            services.tasks.spawn(self._prepare(session))
        services.tasks.spawn(asyncio.to_thread(importlib.import_module, "jsonschema"))

    async def _prepare(self, session: DeviceSession) -> None:
        book = session.book.store_or_empty()
        await asyncio.to_thread(book.knows, "first search")  # loads the phonemiser
        await self.services.recognisers.run(session.config.stt, lambda each: each.prepare(book))

    async def _start_network(self, closing: AsyncExitStack) -> None:
        """aiohttp is loaded only for `[gateway]` and `[join]`."""
        services, config = self.services, self.services.config
        if config.gateway:
            with needs_extra("gateway", "The gateway"):
                from lapel.gateway.server import serving

            await closing.enter_async_context(serving(services, config.gateway))
        if config.join:
            with needs_extra("gateway", "Joining another board"):
                from lapel.gateway.joining import Joining, joining_device

            session = services.sessions[joining_device(config, config.join)]
            services.tasks.spawn(
                Joining(config.join, session, services.tasks, services.events).run()
            )

    async def _finish_work(self) -> None:
        services = self.services
        await asyncio.gather(*map(_finish_turns, services.sessions))
        await services.registry.close(FINISH_SECONDS / 3)
        await services.tasks.cancel_all()


async def _finish_turns(session: DeviceSession) -> None:
    await session.queue.finish(FINISH_SECONDS)
    session.question.stop()


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    """Two loops on one journal could each act on the same request."""
    with private_file(home / "loop.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise LapelError(
                f"Another Lapel loop is already running on the state folder {home}; "
                "stop it first, or give this one its own LAPEL_HOME."
            ) from error
        yield
