"""The section of a game file that says what its rolls may be given."""

import re

from boxcars.notation.syntax import Parameter
from boxcars.rulebook.sections import Section

_DIE = re.compile("d([0-9]{1,9})")


def read_parameter(name: str, section: Section) -> Parameter:
    kind = section.get("type", str) or ("choice" if "choices" in section.entries else "number")
    section.among("type", [kind], ("number", "flag", "choice", "roll", "pool"), "a type")
    plain = Parameter(name, "number", section.get("help", str) or "", section.label(name))
    if kind == "flag":
        section.allow("type help label")
        return plain.but(type="flag")
    if kind in ("roll", "pool"):
        section.allow("type help label default")
        return plain.but(
            type="roll", default=section.formula("default").text if "default" in section.entries else None
        )
    if kind == "choice":
        section.allow("type help label choices labels default")
        section.need("choices", '["one", "other"]', list)
        choices = tuple(section.word("choices", choice) for choice in section.list_of("choices", str))
        if not section.among("choices", choices, choices, "a choice"):
            raise section.error("choices", "the list is empty. Add the words that a user may choose.")
        if (chosen := section.get("default", str)) is not None:
            section.among("default", [chosen], choices, "one of the choices")
        labels = {choice: section.section("labels").get(choice, str) or choice for choice in choices}
        return plain.but(type="choice", choices=choices, default=chosen, choice_labels=labels)
    return _number(plain, section)


def _number(plain: Parameter, section: Section) -> Parameter:
    section.allow("type help label min max values names default optional more_is_worse alone")
    low, high, default, alone = (section.get(key, int) for key in ("min", "max", "default", "alone"))

    def is_within(number: int) -> bool:
        return (low is None or low <= number) and (high is None or number <= high)

    values, names = _values(section)
    named = section.section("names")
    names |= {named.word(key, key): named.need(key, "1", int) for key in named.entries}
    if values:
        values = tuple(filter(is_within, values))
        if not values:
            raise section.error("values", "none of these is within min and max. Change one or the other.")
        low, high = values[0], values[-1]
        names = {word: number for word, number in names.items() if number in values or word in named.entries}
    given = {"max": high, "default": default, "alone": alone} | {f"names.{k}": n for k, n in names.items()}
    for key, number in given.items():
        if number is not None and not is_within(number):
            raise section.error(key, f"{number} is outside min and max. Change one or the other.")
        if number is not None and values and number not in values:
            raise section.error(key, f"{number} is not among the values. Change one or the other.")
    optional, worse = (bool(section.get(key, bool)) for key in ("optional", "more_is_worse"))
    return plain.but(
        min=low,
        max=high,
        names=names,
        default=default,
        optional=optional,
        more_is_worse=worse,
        alone=alone,
        values=values,
    )


def _values(section: Section) -> tuple[tuple[int, ...], dict[str, int]]:
    """Read the numbers that a parameter can be, and the names of those that are written as dice."""
    values, dice = set[int](), dict[str, int]()
    for written in section.list_of("values", int, str):
        if isinstance(written, int):
            values.add(written)
        elif die := _DIE.fullmatch(str(written)):
            dice[die[0]] = int(die[1])
        else:
            raise section.error("values", f'"{written}" is neither a whole number nor a die, such as "d8".')
    return tuple(sorted({*values, *dice.values()})), dice
