"""Reads a simulator's commands from standard input."""

import asyncio
import signal
import sys
import threading


def read_commands() -> asyncio.Queue[str]:
    """End of input is ignored, so that a simulator can run in the background."""
    loop = asyncio.get_running_loop()
    commands: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, since a thread that holds the buffer's lock aborts Python at exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                command = line.decode(errors="replace").strip()
                if command and not command.startswith("#"):
                    loop.call_soon_threadsafe(commands.put_nowait, command)
                if command == "quit":
                    return

    loop.add_signal_handler(signal.SIGTERM, commands.put_nowait, "quit")
    threading.Thread(target=read, daemon=True).start()
    return commands
