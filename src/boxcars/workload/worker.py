"""A worker process: it answers one question at a time, and cannot outlive its deadline or the server.

A message is a line with its length, and then a pickle: of a deadline and a function to call on the way in,
and of the result or the error on the way out. Only the process that started the worker can write to it.
"""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from boxcars.errors import BoxcarsError

MEMORY_BYTES = 2**30


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the host's own cap is lower, or macOS will not set one
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _set_alarm(seconds: int) -> None:
    """Have the kernel end this process in time, even inside one long multiplication."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def _take_stdin() -> BinaryIO:
    """Move the pipe of questions off standard input.

    On Windows, importing NumPy waits for as long as another thread reads it (NumPy issue 24290).
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _listen(pipe: BinaryIO, questions: SimpleQueue[bytes]) -> None:
    """Read questions on a thread, which sees the pipe close at once if the server dies in mid-answer."""
    try:
        while length := pipe.readline():
            questions.put(pipe.read(int(length)))
    finally:
        os._exit(0)


def main() -> None:
    _cap_memory()
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(_take_stdin(), questions), daemon=True).start()
    while True:
        deadline, errand = pickle.loads(questions.get())
        _set_alarm(deadline + 1)
        try:
            reply = pickle.dumps(errand())
        except BoxcarsError as error:
            reply = pickle.dumps(error)
        _set_alarm(0)
        try:
            sys.stdout.buffer.write(b"%d\n%b" % (len(reply), reply))
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    main()
