"""Interfaces for other processes on this machine: the local socket, stdio and MCP."""
