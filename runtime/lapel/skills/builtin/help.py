"""What can be said to this device."""

from collections.abc import Callable

from lapel.core.abilities import Ability
from lapel.core.replies import Kind, Reply
from lapel.skills.builtin.asking import TELL_ME
from lapel.skills.origin import Origin
from lapel.skills.skill import Request, Result, Skill

_THINGS = (
    "(things|thing|stuff|questions|queries|subjects|subject areas|topics|tasks|commands|skills"
    "|information)"
)
_KINDS = f"[(kind|kinds|sort|sorts|type|types) of] {_THINGS}"
_WHAT = f"((what|which) [else|all|exactly] [{_KINDS}]|[what are|what's] the {_KINDS} [that])"
_YOU_CAN = "((can|could|do) you|you can|(are you|you are|you're|would you be) (able|programmed) to)"
_I_CAN = "((can|could|may|should) i|i (can|could|may|should)|am i (able|allowed) to)"


class Help(Skill):
    name = "help"
    phrasings = (
        "help [me]|i need [some] help|(how can|how do) you (help|assist) [me]",
        f"{TELL_ME} {_WHAT} {_YOU_CAN} (do|answer|accept|understand|respond to|complete"
        "|(help|assist) [me] with) [exactly]",
        f"{TELL_ME} {_WHAT} {_I_CAN} (say [to you]|ask [[of] you] [about|for|to do]) [here]",
        f"{TELL_ME} {_WHAT} (do you|you) know [[something] about|well|best]",
        f"{TELL_ME} {_WHAT} (are you|you are|you're) ((familiar with|[well] versed in)"
        "|(capable of|good at) [answering|doing]|(knowledgeable|knowledgable) (in|about))",
        f"{TELL_ME} [what are|list] (your|the|my) [list of|available]"
        " (commands|skills|capabilities|features)",
        "what (skills|commands|features) (do you have|are there|are available)",
        "how (do|can) i use (you|this)|how does this work",
    )

    def __init__(self, skills: Callable[[], list[Skill]]) -> None:
        self._skills = skills

    async def handle(self, request: Request) -> Result:
        abilities = request.device.abilities
        phone = {
            Ability.CALL: "call, and a name or a number",
            Ability.SMS: "text, a name and your message",
        }
        ways = [f"Say {words}." for ability, words in phone.items() if ability in abilities]
        ways = ways or ["This device can't call or text."]
        examples = [each.example for each in self._skills() if _is_offered(each, request.device)]
        text = f"{' '.join(ways)} You can {'also ' * bool(abilities)}say: {'; '.join(examples)}."
        return Result.done(Reply(text, Kind.NARRATIVE))


def _is_offered(skill: Skill, device: Origin) -> bool:
    try:
        return bool(skill.example) and skill.works_on(device)
    except Exception:  # another package's fault must not take the help away
        return False
