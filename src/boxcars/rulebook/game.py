"""A game, as its file describes it."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TypeAlias

from boxcars.errors import BoxcarsError
from boxcars.model.dice import Die
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import Bound
from boxcars.model.style import NO_STYLE, Style
from boxcars.notation.syntax import Parameter, Piece, Signature
from boxcars.rulebook.examples import Example, read_example
from boxcars.rulebook.sections import Clause, Formula, Section
from boxcars.rulebook.view import GameView, parameter_view

FORMAT = 3
"""The newest format of a game file."""
MAIN = "main"
"""The key of the roll that goes by the game's own name."""
MODIFIERS = "modifiers"
VERDICT = "(verdict)"
"""The label of each field of a game roll's record that holds one phrase of its verdict."""
WITH = "(with)"
"""The same for one of the things that the verdict lists after "with"."""
CONTESTS = ("opposed", "team", "task")


class Rule(Frozen):
    lines: tuple[Clause, ...]
    outcomes: tuple[str, ...] | None = None


class Bands(Frozen):
    """Words for a number, from worst to best. A random table is the same, with texts in any order."""

    roll: Formula
    bands: tuple[tuple[Bound, Bound, Formula], ...]
    is_table: bool


class Turns(Frozen):
    start: tuple[tuple[str, "Rule | Bands"], ...]
    turn: tuple[tuple[str, "Rule | Bands"], ...]
    until: Formula


Definition: TypeAlias = Rule | Bands | Turns | Die


class Speech(Frozen):
    """What a roll says to its players."""

    reading: tuple[Clause, ...] = ()
    verdict: tuple[Clause, ...] = ()
    verdict_with: tuple[Clause, ...] = ()
    spends: tuple[Clause, ...] = ()


class Mechanic(Frozen):
    """One kind of roll in a game."""

    key: str
    signature: Signature
    label: str
    help: str
    value: Formula
    read_speech: Callable[[], Speech]
    """Odds have no use for most of it, so it is read when it is first needed."""
    tallies: tuple[str, ...] = ()
    tiebreak: tuple[str, ...] = ()
    working: tuple[str, ...] = ()
    unit: tuple[str, str] | None = None
    pass_at: int | str | None = None
    again: Clause | None = None
    refuse: tuple[Clause, ...] = ()
    compare: str | None = None
    style: Style = NO_STYLE
    contests: tuple[str, ...] | None = None
    """Those that the game has. If its file does not say, loading finds those that its value allows."""
    throws: tuple[str, ...] = ()
    needs_one_of: tuple[str, ...] = ()
    without: tuple[tuple[str, "Mechanic"], ...] = ()
    """Each target that may be unknown, with the roll that is made when it is left out."""
    place: str = ""
    """The section of the file that defines it."""

    @cached_property
    def speech(self) -> Speech:
        return self.read_speech()

    @property
    def takes(self) -> list[str]:
        names = [parameter.name for parameter in self.signature.parameters]
        return [*names, MODIFIERS] if self.signature.takes_modifiers else names

    @property
    def clauses(self) -> list[Clause]:
        """Every line of the roll that says something."""
        speech = self.speech
        lines = [*speech.reading, *speech.verdict, *speech.verdict_with, *speech.spends, *self.refuse]
        return [*lines, self.again] if self.again else lines

    @property
    def forms(self) -> list["Mechanic"]:
        """The roll itself, and what it becomes without each of its targets."""
        return [self, *(form for _, form in self.without)]

    def form_for(self, given: Collection[str]) -> "Mechanic":
        """Return the form of the roll that suits the parameters given."""
        name = self.signature.name
        if self.needs_one_of and not any(each in given for each in self.needs_one_of):
            first, listed = self.needs_one_of[0], ", ".join(self.needs_one_of)
            raise BoxcarsError(f"{name} needs at least one of: {listed}. Add one, as in {first}=2.")
        return next((form for target, form in self.without if target not in given), self)


class Game(Frozen):
    """A loaded game file. Pass it on as `games=[...]`."""

    name: str
    title: str
    aliases: tuple[str, ...]
    keywords: tuple[str, ...]
    about: str
    credit: str
    rulings: tuple[str, ...]
    file: Section
    parameters: Mapping[str, Parameter]
    pools: frozenset[str]
    """The parameters whose dice stay apart, so that `{2d6, d8}` is three dice and not two totals."""
    definitions: Mapping[str, Definition]
    mechanics: Mapping[str, Mechanic]
    parsed: dict[object, Piece]
    """Each definition and formula is parsed once, when it is first needed."""
    warnings: tuple[str, ...] = ()
    is_edited: bool = False
    """Whether it goes by the name or the title of a shipped game, and differs from it."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return tuple(map(read_example, self.file.sections("examples")))

    @property
    def source(self) -> str:
        return self.file.source

    @property
    def text(self) -> str:
        return self.file.text

    @property
    def forms(self) -> list[Mechanic]:
        """Every form of each of its rolls."""
        return [form for mechanic in self.mechanics.values() for form in mechanic.forms]

    @cached_property
    def dice(self) -> dict[str, Die]:
        """Its own dice, and its decks."""
        return {name: die for name, die in self.definitions.items() if isinstance(die, Die)}

    @cached_property
    def decks(self) -> dict[str, Die]:
        return {name: die for name, die in self.dice.items() if die.is_deck}

    @property
    def tables(self) -> list[str]:
        """The text that rolls each random table."""
        names = (
            name for name, found in self.definitions.items() if isinstance(found, Bands) and found.is_table
        )
        return [self.mechanics[name].signature.name for name in names]

    def key_of(self, name: str) -> str:
        """Return the key of the file that defines a name."""
        kinds = ("rules", "bands", "loops", "tables", "dice", "decks")
        return next((f"{kind}.{name}" for kind in kinds if name in self.file.entries.get(kind, ())), name)

    def __repr__(self) -> str:
        return f"Game(name={self.name!r}, title={self.title!r})"

    def to_json(self) -> GameView:
        return {
            "name": self.name,
            "title": self.title,
            "aliases": list(self.aliases),
            "keywords": list(self.keywords),
            "about": self.about,
            "credit": self.credit,
            "rulings": list(self.rulings),
            "warnings": list(self.warnings),
            "examples": [{"text": example.text, "about": example.about} for example in self.examples],
            "rolls": [
                {
                    "name": mechanic.signature.name,
                    "label": mechanic.label,
                    "help": mechanic.help,
                    "modifiers": mechanic.signature.takes_modifiers,
                    "parameters": list(map(parameter_view, mechanic.signature.parameters)),
                    "needs_one_of": list(mechanic.needs_one_of),
                    "contests": list(mechanic.contests or ()),
                }
                for mechanic in self.mechanics.values()
            ],
        }
