"""`lapel mcp`: the running loop's devices, as tools for an agent."""

import click

from lapel.core.errors import needs_extra
from lapel.core.files import default_home


@click.command("mcp")
@click.option("--device", help="The device that the agent speaks for: the requests' origin.")
def command(device: str | None) -> None:
    """Serve the devices and the contact search over MCP, on standard input and output."""
    with needs_extra("mcp", "The MCP server"):
        from lapel.ipc.mcp_server import server

    server(default_home(), device).run("stdio")
