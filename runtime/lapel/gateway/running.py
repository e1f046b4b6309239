"""What the loop starts for `[gateway]` and `[join]`. Nothing heavy loads without them."""

from contextlib import AsyncExitStack

from lapel.core.errors import needs_extra
from lapel.loop.services import Services


async def start(board: Services, closing: AsyncExitStack) -> None:
    """Listening when this returns. `closing` stops it."""
    if board.config.gateway:
        with needs_extra("gateway", "The gateway"):
            from lapel.gateway.server import serving

        await closing.enter_async_context(serving(board, board.config.gateway))
    if board.config.join:
        with needs_extra("gateway", "Joining another board"):
            from lapel.gateway.joining import Joining

        board.spawn(Joining(board, board.config.join).run())
