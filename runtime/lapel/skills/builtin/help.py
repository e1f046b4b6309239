"""What can be said to this device."""

from collections.abc import Callable

from lapel.core.turn import Kind, Reply
from lapel.locales import help
from lapel.skills.origin import Origin
from lapel.skills.skill import Request, Result, Skill


class Help(Skill):
    name, phrasings = "help", help.PHRASINGS

    def __init__(self, skills: Callable[[], list[Skill]]) -> None:
        self._skills = skills

    async def handle(self, request: Request) -> Result:
        examples = [each.example for each in self._skills() if _is_offered(each, request.device)]
        return Result.done(Reply(help.reply(request.device.abilities, examples), Kind.NARRATIVE))


def _is_offered(skill: Skill, device: Origin) -> bool:
    try:
        return bool(skill.example) and skill.works_on(device)
    except Exception:  # a faulty third-party skill must not break help
        return False
