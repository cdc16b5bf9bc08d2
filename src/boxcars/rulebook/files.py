"""A game file's bytes to its TOML tables."""

import math
import os
import re
from contextlib import suppress

import tomli

from boxcars import limits
from boxcars.errors import BoxcarsError, LimitError
from boxcars.rulebook.sections import Section

# An older encoding cannot be told from its neighbours in a few words, and a wrong guess would garble them.
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})[ \t]*\w*[ \t]*$", re.MULTILINE)
_TOP_KEY = re.compile(
    r"""(?:^|\r)\W{0,20}(?:format|name|extends)["']?\s{0,20}=""", re.MULTILINE | re.IGNORECASE
)
_ODD_SPACES = str.maketrans("\u00a0\u2007\u2009\u202f\u3000", "     ", "\u200b\ufeff")


def read_file(path: str | os.PathLike[str]) -> str:
    source = os.fspath(path)
    try:
        with open(path, "rb") as file:
            data = file.read(limits.GAME_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BoxcarsError(f"Cannot read the game file {source}: {cause}. Check the path.") from None
    _refuse_large(len(data), source)
    return text_in(data, source)


def text_in(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    text = str(from_bytes(data, cp_isolation=_UNICODE, threshold=math.inf).best() or "")
    # Nearly any bytes pass for UTF-16, but then no key and no line is left.
    if any(sign.encode() in data for sign in "=\n") and not any(sign in text for sign in "=\n"):
        raise BoxcarsError(
            f"{source} is not UTF-8 text. It may be in an older Windows encoding (ANSI), or be a word "
            "processor's document. Save the file as UTF-8."
        )
    return text


def as_game_file(text: str, source: str, is_file: bool) -> str:
    """Return the text as it is or, if it is a GM's random table, a game file that holds that table."""
    _refuse_large(len(text), source)
    if source.lower().endswith((".toml", ".json")) or _TOP_KEY.search(text):
        return text
    from boxcars.rulebook.gm_tables.writing import game_file_of

    return game_file_of(_plain_lines(text).translate(_ODD_SPACES), source, is_file) or text


def _plain_lines(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(text: str, source: str) -> Section:
    _refuse_large(len(text), source)
    text = _plain_lines(text)
    try:
        with suppress(ValueError):
            return Section(tomli.loads(text), source, text)
        # Take out what a copy from a chat or a web page brings along. Every line keeps its number.
        text = _FENCE.sub("", text).translate(_ODD_SPACES)
        return Section(tomli.loads(text), source, text)
    except RecursionError:
        raise LimitError(f"{source}: its brackets or keys are nested past the limit. Flatten them.") from None
    except ValueError:
        from boxcars.rulebook.toml_errors import explained

        raise explained(text, source) from None


def _refuse_large(size: int, source: str) -> None:
    if size > limits.GAME_FILE_BYTES:
        raise LimitError(f"{source} is past the limit of 1 MB for a game file. Shorten it.")
