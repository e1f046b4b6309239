"""What the wearer is told when speech cannot be captured."""

NO_SOUND = "The microphone gives no sound; check that it is plugged in."
UNPLUGGED = "The microphone was unplugged; plug it in and I will listen again."
WRONG_RATE = "The wearable sent sound at {rate} Hz; make it send {wanted} Hz."
OVERLONG = "That was longer than {seconds:g} seconds, so I did nothing; please say it more briefly."
NOT_RECOGNISED = "I could not make that out, so I did nothing; please say it again."
