"""The ways to ask for a call, a text message, call control or keypad tones.

To add a phrasing of one of these commands, add a pattern to its phrase here. `core/phrases.py`
has the syntax. Fillers such as "could you" and "please" are already stripped. If it is a
common way to call or text, also list it at the end, which helps names to be recognised in it.
"""

from lapel.core.intents import Control
from lapel.core.phrases import Frame, Phrase, expand

from .fillers import HESITATION
from .lead_ins import BY_TEXT
from .lexicon import PREPOSITIONS

# Calls. The recipient follows a `Phrase`, and stands inside a `Frame`.

_A_CALL = Phrase("[a|an|another] [new|quick|outgoing] ([phone|telephone|voice] call|phonecall)")
_PLACE = Phrase(
    "make|place|start|begin|initiate|launch|connect|send|do|have|set up|making|placing",
    "put [in|through|out]",
)
CALL = Phrase(
    "(call|ring|phone|dial|telephone|phonecall|(phone|voice) call|redial) [up|back|out|over] [to]",
    "[(i will|i'll) be] (calling|dialing|dialling|phoning|ringing)",
    f"{_PLACE} [me] {_A_CALL} [for me] [out|through|in] [to|with|for]",
    f"(give|get [me]|i (need|want|would like)|i'd like) {_A_CALL} [made|placed] (to|with)",
    f"(can|could) {_A_CALL} be (made|placed) to",
    f"{_A_CALL} (needs to|has to|should|must) be (made|placed) to",
    "(get|put|hop|jump) [me] on (the (phone|line|horn)|a [phone] call) (with|to|and call)",
    "(put|patch|get) me through to",
    "(use|pick up) the (phone|telephone) (to|and) (call|dial)",
)
# These count as a call only when a person follows: not in "contact the bank".
VAGUE_CALL = Phrase(
    "get (a hold|ahold|hold) of|(get|put) [me] in (touch|contact) with|get through to",
    "(speak|talk|chat) [on the phone] (to|with)",
    "contact|reach [out to]|buzz|hit up",
    "(connect me|hook me up) (to|with)",
)
LOOK_UP_AND_CALL = Frame(
    "(find|look (up|for)|search for|pull up) {name} [[phone] number] [in my (contacts|phone)]"
    " and [then] (call|dial|phone|ring) (him|her|them|it)"
)
CALL_AROUND_NAME = (
    Frame("(give|drop) {name} a [quick] ([phone|telephone] call|phonecall|ring|buzz|bell) [back]"),
    Frame("(get|put|i need|i want) [me] {name} on (the (phone|line|horn)|a call)"),
    Frame("(have|get|i need|i want) {name} [to be] (called|phoned|dialed|dialled)"),
    Frame("return {name} call"),
    LOOK_UP_AND_CALL,
)
CALL_NAME_FIRST = Frame(
    "{name} (((needs|has) to|should|must) be (called|phoned)"
    "|(needs|is expecting|is waiting for) a [phone] call [from me]"
    "|is (who|the one|the person) i (need|want|have|would like) to (call|phone|dial)"
    "|(is waiting for|wants|needs) me to call [him|her|them])"
)
TRY_LINE = Phrase("try")  # "try Tom's cell"
SUMMON = Phrase("get [me|us]|(i|we) need|send for")  # "get an ambulance"
NOT_SUMMONED = Phrase("help")
REPEATED_CALL = Phrase(f"[{HESITATION}] call")
# After the verb, these show that no call is meant: "call history".
NOT_A_CALL = Phrase(
    "heads|tails|dibs|shotgun|history|log|logs|list|waiting|forwarding|volume|quality|duration",
    "settings|status|battery|signal|plan|bills|screening|ended|failed|dropped|time|number for",
    "(my|the|our) [own] [lost|missing] (phone|cell|cellphone|iphone|mobile|bell|alarm|shots)",
)

# Text messages

_KIND = Phrase("[text|sms] (message|msg)|text|txt|sms|textmessage")
_A_TEXT = Phrase(f"[a|an|another|the|this] [new|quick|short|brief|little|following] {_KIND}")
_SEND = Phrase(
    "(send|shoot|fire|get) [out|off|over]|(write|type) [up|out]|compose|create|draft|dictate",
    "start|begin|make|prepare|set up|initiate|drop|give|leave|deliver|relay|pass [on]|text",
    "sending|writing",
)
NEW_MESSAGE = Phrase(
    f"{_SEND} {_A_TEXT} [out|off|over] [for me] [and send [it]]",
    f"(have|get|i (need|want|would like)|i'd like) {_A_TEXT} [to be] (sent|written) [out]",
    f"(can|could) {_A_TEXT} be sent",
    f"{_A_TEXT} (needs to|has to|should|must) be sent",
    "communicate (via|by|through) text",
    f"[open [up] a] new {_KIND}",
    f"open [up] a {_KIND}",
    "send a [quick] note",
)
MESSAGE = Phrase(f"{_KIND} [[the following|this] to]", "message for", "texting|messaging")
MESSAGE_AROUND_NAME = (
    Frame(f"{_SEND} {{name}} (a|an|another|the|this) [new|quick|short|brief|following] {_KIND}"),
    Frame(f"(send|drop|shoot) {{name}} ({_KIND}|a [quick] (note|line))"),
    Frame(f"(ping|contact|reach [out to]|hit up|get in touch with) {{name}} {BY_TEXT}"),
    Frame("(have|get|i need|i want) {name} [to be] (texted|messaged|sent a (text|message))"),
)
DESCRIBED_MESSAGE = Frame(f"(send|text|shoot) (a|an) {{name}} ({_KIND}|note) to")
OTHER_MEDIUM = Phrase("voice|video|picture|email|whatsapp|slack|signal|telegram")
REPEATED_MESSAGE = Phrase(f"[{HESITATION}] text")
# After the verb, these show that no message is meant: "text size".
NOT_A_MESSAGE = Phrase("size|speech|history|log|settings|alerts|notifications|tone|(is|was) _")

# Verbs that the text may follow directly, as in "send 'hi' to Bob".
MESSAGE_ONLY_VERB = Phrase("text|message")
NAME_FIRST_VERB = Phrase("send|write")  # also "send Bob 'hi'"
SPEECH_VERB = Phrase("say")  # always read back
TEXT_FIRST = Phrase(MESSAGE_ONLY_VERB, NAME_FIRST_VERB, SPEECH_VERB)

TELL = Phrase("tell|telling|inform|notify|ping|write to|warn")
TELL_AROUND_NAME = Frame("(let|letting) {name} know")
ASK = Phrase("ask")
REMIND = Phrase("remind|wish")

REPLY = Phrase(
    f"(reply|respond) [back] [to (him|her|them|that|it|(the|that|this|his|her) [last] {_KIND})]",
    "(text|message|write) [him|her|them] back",
    "send a (reply|response)",
    "answer (saying|with)",
)
REPLY_BEFORE_NAME = Phrase("back")  # "text back John"
# After the verb, these ask the assistant to speak differently: "reply in Spanish".
NOT_A_REPLY = Phrase(
    "[more|less|a (bit|little)] (slowly|slower|faster|quickly|louder|briefly)|to|only|like|as",
    "in (english|spanish|french|german|italian|chinese|a [_] [_] (voice|accent|language))",
)
VAGUE_REPLY = Phrase("respond")  # not a reply when `MANNER` follows: "respond in a whisper"
MANNER = PREPOSITIONS - {"with", "on", "to"}

# Controls. Each pattern must match the whole clause.

_THE_CALL = Phrase("it|[the|this|that|my] [incoming|current] [phone] call|the phone")
_THE_REQUEST = Phrase(
    "it|that|this|everything|all [of] that|what you (are|were) doing|what you're doing",
    "[the|that|this|my|your] [last|current|previous] "
    "(command|request|action|task|process|thing|message|text)",
)
_WHAT_WAS_SAID = Phrase(
    "it|that|this|yourself|them|what you [just] (said|told me|asked)",
    "(the|that|your) [last] (question|options|list|choices|response|answer|thing|part)",
    "(the|that) last (one|thing you said)|your last message",
)
_AGAIN = Phrase("again|once more|one more time")
_MESSAGES = Phrase(
    "[all] [my|the|any|that] [new|unread|last|latest|recent] [text|sms] (messages|message)",
    "[all] [my|the|any|that] [new|unread|last|latest|recent] (texts|text|sms)",
)
_LAST_CALLER = Phrase("him|her|them|(that|this|the) [last] (number|person|caller)")
_CALLED = Phrase("[i] (called|dialed|dialled)")
_MISSED = Phrase(
    "i (didn't|did not|couldn't|could not) [quite] (hear|catch|get|understand) "
    f"[you|{_WHAT_WAS_SAID}]",
    f"i missed {_WHAT_WAS_SAID}",
)
_CHANGED_MIND = Phrase("(i|i've|i have) changed my mind")
_NEVER_MIND = Phrase("never mind|nevermind|forget [about] (it|that)|scratch that")

CONTROLS = {
    Control.CANCEL: Phrase(
        f"[{_NEVER_MIND}] (cancel|abort|stop|quit|halt|forget) [{_THE_REQUEST}] [{_CHANGED_MIND}]",
        "(stop|quit) (talking|speaking|doing that)",
        f"{_NEVER_MIND} [{_THE_REQUEST}|(don't|do not) (bother|do (it|that))]",
        _CHANGED_MIND,
        "(don't|do not) (bother|do (it|that))",
        "be quiet|shut up",
    ),
    Control.REPEAT: Phrase(
        f"[{_MISSED}] [can you|could you|please] repeat [{_WHAT_WAS_SAID}] [{_AGAIN}]",
        f"[{_MISSED}] [can you|could you|please] (say|read|ask) [{_WHAT_WAS_SAID}] {_AGAIN}",
        f"[come] {_AGAIN}",
        "pardon [me]|what|huh|what was (that|the question)|what did you [just] say",
        f"(run (it|that) by me|tell me) {_AGAIN}|what was {_WHAT_WAS_SAID}",
        "what (are|were) (the|my) (options|choices) [again]",
        _MISSED,
    ),
    Control.HANG_UP: Phrase(
        f"(hang up|hangup|hang-up) [{_THE_CALL}|on (him|her|them)]",
        "hang (it|the phone) up|put the phone down|disconnect",
        "(end|stop|cancel|drop|finish|terminate|disconnect) [the|this|that|my] [phone] call",
    ),
    Control.ANSWER: Phrase(
        f"(answer|accept|pick up) [{_THE_CALL}]",
        "pick (it|the phone) up|take (the|this|that) call",
    ),
    Control.DECLINE: Phrase(
        f"(decline|reject|ignore|dismiss|refuse) [{_THE_CALL}]",
        f"(don't|do not) (answer|pick up) [{_THE_CALL}]",
        f"(send [{_THE_CALL}|him|her|them]|let it go) to (voicemail|voice mail)",
    ),
    Control.READ_MESSAGES: Phrase(
        f"(read|check|show|play|hear|get) [me] [out] {_MESSAGES} [to me] [out|aloud|out loud]",
        f"[do i have|have i got|are there|did i get] any {_MESSAGES}",
        "what (does|did) the (message|text) say|who (texted|messaged) [me]",
    ),
    Control.CALL_BACK: Phrase(
        f"(call|ring|phone) [{_LAST_CALLER}] back|callback",
        f"(call|ring|phone) back {_LAST_CALLER}",
        "return (the|that|my|his|her|their) [last] [missed] call",
        "call [back] (the last caller|(the|my) [last] missed call|whoever [just] called [me])",
    ),
    Control.REDIAL: Phrase(
        f"(redial|re-dial|re dial) [it|that|[the|that|my] [last] (number|call) [{_CALLED}]]",
        f"(call|dial|ring) [{_LAST_CALLER}] again",
        f"(call|dial) the (last|same) (number|person) [again|{_CALLED}]",
    ),
}

# Keypad keys

PRESS = Phrase("(press|push|hit|tap|enter|type|key in|punch in) [the] [number|key|keys|digits]")
SEND_TONES = Phrase("(send|play|dial) [the] [keypad|dtmf|touch] (tone|tones)|dial extension")
AFTER_KEYS = Phrase("key|keys|button|sign|on the keypad")

# The usual phrasings, for the recognisers to listen for. The parser must accept each.

CALL_FRAMES = expand(
    "(call|dial|phone|ring) {name}",
    "call {name} (please|now|for me)",
    "(please|can you|could you) (call|phone|ring|dial) {name} [please|for me]",
    "give {name} a (call|ring)",
    "(i want|i need|i'd like) to (call|speak to|talk to) {name}",
    "(make a|place a|make a phone) call to {name}",
    "get [me] {name} on the (phone|line)",
    "(get a hold of|connect me to|put me through to|start a call with) {name}",
)
MESSAGE_FRAMES = expand(
    "(text|message|tell) {name}",
    "send a (text|message) to {name}",
    "send {name} a (text|message)",
    "(can you|please) text {name}",
    "send a text message to {name}",
    "let {name} know",
    "ask {name}",
)
"""The message's text may follow each of these."""
