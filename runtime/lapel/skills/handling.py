"""Runs one skill's handler, and checks its result against its commands' outcomes."""

import asyncio
import logging
from dataclasses import replace

from lapel.core.replies import Attachment, Force, Kind, Reply
from lapel.core.response import Status
from lapel.locales.en import wording
from lapel.skills.catalogue import LoadedSkill
from lapel.skills.skill import Request, Result
from lapel.skills.threads import Crashed, Job
from lapel_bridge.outcome import Verdict

MOST_STUCK = 3
"""A skill with this many handlers that never returned gets no more threads."""
MAX_CHARACTERS = 20_000
CRASHED = Result.failed(wording.SKILL_CRASHED)
TIMED_OUT = Result.failed(wording.SKILL_TIMED_OUT)
_FINAL_STATUSES = (Status.DONE, Status.FAILED, Status.UNCERTAIN, Status.UNSUPPORTED)

log = logging.getLogger(__name__)


async def handle(loaded: LoadedSkill, request: Request, time_limit: asyncio.Timeout) -> Result:
    result = await _attempt(loaded, request, time_limit)
    outcomes = request.device.outcomes
    unsure = [each for each in outcomes if each.verdict is Verdict.UNCERTAIN]
    if unsure and result in (CRASHED, TIMED_OUT):
        return Result.of(unsure[0], "")
    if result.status is Status.DONE and outcomes and not any(each.ok for each in outcomes):
        return Result.of((unsure or outcomes)[-1], "")
    return result


async def _attempt(loaded: LoadedSkill, request: Request, time_limit: asyncio.Timeout) -> Result:
    loaded.jobs[:] = [job for job in loaded.jobs if job.running]
    if sum(job.stuck for job in loaded.jobs) >= MOST_STUCK:
        log.warning("The skill '%s' is stuck; mend it, and restart the loop.", loaded.name)
        return CRASHED

    async def checked() -> Result:
        return _checked(await loaded.skill.handle(request))

    loaded.jobs.append(job := Job(checked))
    try:
        result = await job.result(time_limit)
    except TimeoutError:
        log.warning("The skill '%s' gave no result in %g s.", loaded.name, loaded.timeout)
        return TIMED_OUT
    except Crashed as crashed:
        # Its message may quote the user, so it is logged only when debugging.
        log.warning("The skill '%s' raised %s; --verbose shows where.", loaded.name, crashed)
        log.debug("The fault:", exc_info=crashed.__cause__)
        return CRASHED
    assert isinstance(result, Result)
    return result


def _checked(result: object) -> Result:
    """Validate a handler's result, since a wrong type would fail the whole turn."""
    if not isinstance(result, Result) or result.status not in _FINAL_STATUSES:
        raise TypeError("a handler returns a Result that is done, failed, uncertain or unsupported")
    if (reply := result.reply) is None:
        return Result(Status(result.status), None)
    files, lines = tuple(reply.attachments), tuple(reply.screen)
    if not (isinstance(reply, Reply) and all(map(_is_attachment, files))):
        raise TypeError("a reply is a Reply, and its attachments hold bytes")
    if len("".join((reply.text, *lines))) > MAX_CHARACTERS:
        raise ValueError(f"a reply has at most {MAX_CHARACTERS:,} characters")
    kind, force = Kind(reply.kind), Force(reply.force) if reply.force else None
    # Only `Request.ask` gets an answer, so a result cannot be a question.
    reply = replace(reply, kind=kind, force=force, attachments=files, screen=lines, question=False)
    return Result(Status(result.status), reply)


def _is_attachment(file: object) -> bool:
    return isinstance(file, Attachment) and (
        (type(file.name), type(file.content), type(file.media_type)) == (str, bytes, str)
    )
