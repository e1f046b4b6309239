"""Ways to ask for a call."""

CALL_FRAMES = (
    "call {name}",
    "dial {name}",
    "phone {name}",
    "ring {name}",
    *(f"call {{name}} {ending}" for ending in ("please", "now", "for me")),
    *(
        f"{asking} {verb} {{name}}{thanks}"
        for asking in ("please", "can you", "could you")
        for verb in ("call", "phone", "ring", "dial")
        for thanks in ("", " please", " for me")
    ),
    "give {name} a call",
    "give {name} a ring",
    *(
        f"{wishing} {verb} {{name}}"
        for wishing in ("i want to", "i need to", "i'd like to")
        for verb in ("call", "speak to", "talk to")
    ),
    "make a call to {name}",
    "place a call to {name}",
    "make a phone call to {name}",
    *(f"{get} {{name}} on the {line}" for get in ("get", "get me") for line in ("phone", "line")),
    "get a hold of {name}",
    "connect me to {name}",
    "put me through to {name}",
    "start a call with {name}",
)
