"""The questions that the server, the bot and the page put to the engine.

A job is a typed request that can run itself. Nothing here knows of HTTP or of processes, so `answer` serves a
worker process and a browser alike.
"""

import json
import traceback
from enum import IntEnum
from typing import NamedTuple

from boxcars.decoding import decoded, fields_in
from boxcars.errors import FAULT, BoxcarsError, LimitError
from boxcars.jobs import chat, page, questions
from boxcars.jobs.questions import Job

JOBS: dict[str, type[Job[object]]] = {job.name: job for job in (*questions.JOBS, *page.JOBS, *chat.JOBS)}


class Ending(IntEnum):
    ANSWERED = 0
    REFUSED = 1
    FAULT = 2


class Reply(NamedTuple):
    ending: Ending
    body: bytes
    """The job's own JSON or CSV, or else {"error": ...}."""


def answer(name: str, request: bytes) -> Reply:
    """Run a job on a JSON request. JSON is read and written here, where its size holds nobody else up."""
    kind = JOBS[name]
    try:
        body = _encoded(decoded(fields_in(request), kind, "The request").run())
        if len(body) > kind.most_bytes:
            raise LimitError(
                f"The answer is over the limit of {kind.most_bytes:,} bytes. Ask for less at once."
            )
        return Reply(Ending.ANSWERED, body)
    except BoxcarsError as error:
        failure = error
    except MemoryError:
        failure = LimitError("This question is over the limit on memory. Try a smaller roll.")
    except Exception:
        traceback.print_exc()
        return Reply(Ending.FAULT, _encoded({"error": BoxcarsError(FAULT).to_json()}))
    if failure.advice:  # that is for someone at a terminal
        failure.message = f"{failure.message} {kind.advice}"
    return Reply(Ending.REFUSED, _encoded({"error": failure.to_json()}))


def _encoded(reply: object) -> bytes:
    return (reply if isinstance(reply, str) else json.dumps(reply, separators=(",", ":"))).encode()
