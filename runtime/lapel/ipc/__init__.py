"""The ways in from another process on this machine: the local socket, stdio and MCP."""
