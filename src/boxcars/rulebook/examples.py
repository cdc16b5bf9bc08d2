"""A game file's worked examples, which `boxcars check` tries."""

import re
from collections.abc import Mapping
from typing import cast

from boxcars.model.frozen import Frozen
from boxcars.rulebook.sections import Section

_CHANCE = re.compile(r"-?[0-9]{1,999}(/0{0,9}[1-9][0-9]{0,999}|\.[0-9]{1,99})?%?")


class Example(Frozen):
    text: str
    about: str
    faces: tuple[int | str, ...] | None
    value: int | bool | str | None
    odds: Mapping[str, str]
    mean: str | None


def read_example(section: Section) -> Example:
    section.allow("text about faces value odds mean")
    value = cast(int | bool | str | None, section.get("value", int, bool, str))
    if "faces" in section.entries and value is None:
        raise section.error("value", "an example with faces needs the value that they score.")
    odds = section.section("odds")
    return Example(
        text=section.need("text", '"my-game 3"', str),
        about=section.get("about", str) or "",
        faces=None if value is None else cast(tuple[int | str, ...], section.list_of("faces", int, str)),
        value=value,
        odds={key: _chance(odds, key) for key in odds.entries},
        mean=_chance(section, "mean") if "mean" in section.entries else None,
    )


def _chance(section: Section, key: str) -> str:
    if not _CHANCE.fullmatch(text := section.formula(key).text):
        raise section.error(
            key, 'write a fraction, a decimal or a percentage in quotes: "1/6", "0.17" or "16.7%".'
        )
    return text
