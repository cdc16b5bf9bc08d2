"""All that odds, simulations and sweeps need to know of the parsed text. No other of their files reads it."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from boxcars.binding.rows import Part as Part
from boxcars.binding.rows import Row as Row
from boxcars.binding.rows import stands_for_several as stands_for_several
from boxcars.explain import values
from boxcars.explain.reading import reading
from boxcars.model import facts
from boxcars.model.kinds import NUMBER, Kind, kind_of
from boxcars.model.numbers import Number
from boxcars.model.tree import Constant, GameRoll, Labelled, Node, Operation, Until, Versus
from boxcars.render.report import Axis, Hint, Report, Section

_T = TypeVar("_T")


class Subject(NamedTuple):
    """The roll that some odds are the odds of."""

    text: str
    reading: str
    unit: str | None = None
    every: tuple[float, str] | None = None
    pass_mark: Number | None = None
    is_duel: bool = False
    comment: str | None = None
    edited: tuple[str, ...] = ()
    """Each of its games that goes by a shipped game's name, with the file that it really comes from."""


def subject_of(row: Row | Subject) -> Subject:
    """Return the subject of a row. An AnyDice output has no tree, and is given as its subject."""
    if isinstance(row, Subject):
        return row
    roll = facts.unlabelled(row.roll)
    unit, every = values.unit_of(roll), roll.every if isinstance(roll, Until) else None
    return Subject(
        row.text,
        reading(row.roll),
        unit and unit[1],
        every and (float(every[0]), every[1]),
        facts.pass_mark(roll),
        isinstance(roll, Versus) and roll.duel,
        row.comment,
        edited_games(row.roll),
    )


def edited_games(roll: Node) -> tuple[str, ...]:
    games = (node.wording for node in facts.walk(roll, into_games=False) if isinstance(node, GameRoll))
    return tuple(
        dict.fromkeys(f"an edited {game.title} ({game.edited_in})" for game in games if game.edited_in)
    )


def kind_in(row: Row | Subject) -> Kind:
    return NUMBER if isinstance(row, Subject) else kind_of(row.roll)


def compared(row: Row, sign: str, number: Number) -> Node:
    """Return the roll that asks whether this one is at least, at most or exactly a number."""
    return Operation(sign, (row.to_come, Constant(number)))


def report_of(parts: Sequence[Part], answers: Sequence[_T], hints: Sequence[Hint]) -> Report[_T]:
    rest, sections = iter(answers), []
    for part in parts:
        roll = part.rows[0].roll
        sections.append(
            Section(
                part.text,
                list(islice(rest, len(part.rows))),
                [row.at for row in part.rows],
                [Axis(found.name, found.values, found.sense < 0) for found in part.ranges],
                roll.label if isinstance(roll, Labelled) else None,
                None if part.wanted is None else float(part.wanted),
            )
        )
    return Report(sections, parts[0].rows[0].comment, hints)
