"""Ways to ask for a text message."""

MESSAGE_FRAMES = (
    "text {name}",
    "message {name}",
    "tell {name}",
    "send a text to {name}",
    "send a message to {name}",
    "send {name} a text",
    "send {name} a message",
    "can you text {name}",
    "please text {name}",
    "send a text message to {name}",
    "let {name} know",
    "ask {name}",
)
"""The message's text may follow each of these."""
