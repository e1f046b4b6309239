"""The HTTP gateway, for other devices and for the bench page."""
