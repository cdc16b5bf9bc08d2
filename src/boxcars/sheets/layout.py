"""What a game file says its sheet holds. docs/sheets.md describes each key."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import NamedTuple

from boxcars.notation.syntax import Parameter
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.formula import Formula

MODIFIERS = "modifiers"
MOST_ADDED = 20
LARGEST = 999_999


def formula_name(rating: str) -> str:
    """Return what a formula calls a rating: `animal_ken` for Animal Ken."""
    return "_".join("".join(c if c.isalnum() else " " for c in rating.lower()).split())


@dataclass(frozen=True, slots=True)
class Effect:
    """What something on a sheet does to the rolls that take `gives`: a parameter, or signed modifiers."""

    gives: str
    worth: int | None = None
    """For a flag, what it is worth in the list of a roll's parts."""
    rolls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    name: str
    type: str
    label: str
    help: str = ""
    min: int = 0
    max: int = 0
    default: int = 0
    track: bool = False
    each: str = ""
    """What one rating or entry is called."""
    names: tuple[str, ...] = ()
    example: str = ""
    amount: str = ""
    """What the number of an entry is called, if it has one."""
    ratings: str = ""
    """The field that an entry names one rating of."""
    picked: bool = False
    """Whether an entry counts only when it is tapped, and not on every roll of its rating."""
    effect: Effect | None = None


class Has(NamedTuple):
    entry: str
    field: str


class Value(NamedTuple):
    name: str
    label: str | None
    """Only a value with a label is shown."""
    source: Formula | Has


class Condition(NamedTuple):
    name: str
    when: Formula
    adds: Formula | None
    effect: Effect | None


class Resource(NamedTuple):
    name: str
    label: str
    full: Formula
    starts: Formula
    per_round: int | None
    refresh: str
    rerolls: bool


class Option(NamedTuple):
    """Something that a player chooses for one roll."""

    name: str
    label: str
    effect: Effect
    adds: int | None
    ratings: str | None
    spends: str | None
    free_if_typed: bool

    @property
    def is_entered(self) -> bool:
        """Whether the player gives its parameter's value, and does not just add to it."""
        return self.adds is None and self.ratings is None


class SheetRoll(NamedTuple):
    name: str
    label: str
    for_each: str | None
    call: str
    """The game roll that it makes, or "" for one that is `text`."""
    parameters: Mapping[str, Parameter]
    takes_modifiers: bool
    sets: Mapping[str, Formula]
    text: str
    spends: str | None

    def takes(self, effect: Effect | None) -> bool:
        if effect is None or (effect.rolls and self.name not in effect.rolls):
            return False
        return self.takes_modifiers if effect.gives == MODIFIERS else effect.gives in self.parameters

    def is_flag(self, effect: Effect) -> bool:
        return effect.gives != MODIFIERS and self.parameters[effect.gives].type == "flag"

    def is_switch(self, option: Option) -> bool:
        """Say whether an option is only on or off."""
        return not option.ratings and (option.adds is not None or self.is_flag(option.effect))

    def words_for(self, option: Option) -> list[str]:
        """Return the words that a player may enter for an option."""
        parameter = self.parameters.get(option.effect.gives)
        return [*parameter.choices, *parameter.names] if parameter and option.is_entered else []


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    """What a sheet file keeps the character under. A house rule shares it with its game."""
    game: str
    title: str
    help: str
    fields: Mapping[str, Field]
    values: tuple[Value, ...]
    conditions: tuple[Condition, ...]
    resources: Mapping[str, Resource]
    options: tuple[Option, ...]
    rolls: Mapping[str, SheetRoll]
    labels: Mapping[str, str]
    """What people call each name that a formula may use."""
    refuses: Mapping[str, str]
    """The parameters that a player may not type, each with what to do instead."""

    @property
    def reroll_price(self) -> Resource | None:
        """The resource of which a point buys a re-roll, if the game has one."""
        return next((each for each in self.resources.values() if each.rerolls), None)

    def is_own(self, call: str | None) -> bool:
        return call is not None and call.partition(".")[0] in (self.game, self.name)

    def to_json(self) -> JsonObject:
        """Return what a page needs to draw the sheet. The server works out every formula."""
        return {
            "name": self.name,
            "help": self.help,
            "fields": [asdict(field) for field in self.fields.values()],
            "resources": [
                {key: getattr(resource, key) for key in ("name", "label", "refresh", "rerolls")}
                for resource in self.resources.values()
            ],
            "rolls": [self._roll_json(roll) for roll in self.rolls.values()],
        }

    def options_of(self, roll: SheetRoll) -> list[Option]:
        return [option for option in self.options if roll.takes(option.effect)]

    def entry_keys(self, field: Field) -> tuple[str, str, str]:
        """Return the JSON keys of an entry's name, amount and rating. One that the list lacks is empty."""
        return "name", field.amount, self.fields[field.ratings].each if field.ratings else ""

    def picks(self, roll: SheetRoll) -> list[Field]:
        """Return the lists whose entries each get a button for this roll, as specialties do."""
        return [
            field
            for field in self.fields.values()
            if field.picked and field.ratings == roll.for_each and roll.takes(field.effect)
        ]

    def _roll_json(self, roll: SheetRoll) -> JsonObject:
        return {
            **{key: getattr(roll, key) for key in ("name", "label", "for_each", "spends")},
            "modifiers": roll.takes_modifiers,
            "picks": [field.name for field in self.picks(roll)],
            "options": [_option_json(roll, option) for option in self.options_of(roll)],
        }


def _option_json(roll: SheetRoll, option: Option) -> JsonObject:
    shown: JsonObject = {"name": option.name, "label": option.label, "spends": option.spends}
    if option.ratings:
        return shown | {"type": "rating", "ratings": option.ratings}
    if roll.is_switch(option):
        return shown | {"type": "flag"}
    parameter, words = roll.parameters[option.effect.gives], roll.words_for(option)
    return shown | {
        "type": "choice" if words else "number",
        "choices": words,
        **{key: getattr(parameter, key) for key in ("min", "max", "default", "required", "help")},
    }
