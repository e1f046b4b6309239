"""Parts of phrasings that several skills share."""

TELL_ME = (
    "[(tell|give|show|read) [me|us]|(telling|giving) me|let me know|(know|hear|see|get|have|share)"
    "|do you (know|have)|[have you|you] got|have you|check|look up|remind me [of]|inform me of"
    "|i (need|want) [information on]|(i'd|i would) like]"
)
WHAT_IS = "(what's|what is)"
THE = "[the|my|your|this|that]"
THIS_DEVICE = (
    "((this|the|my) (device|glasses|watch|walkie|walkie-talkie|wearable|badge|headset)|this phone)"
)
TURN = "(turn|switch|put|set|change|adjust|make|bring|get|keep|take|crank|bump|move)"
