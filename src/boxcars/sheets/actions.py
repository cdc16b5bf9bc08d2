"""A tap on a sheet, with what the player adds for that roll alone, to the roll and its cost."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from boxcars import decoding
from boxcars.errors import BoxcarsError
from boxcars.model.tree import Call
from boxcars.sheets import fields
from boxcars.sheets.character import Character, Entry, rating_name, read_entries
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.layout import LARGEST, MODIFIERS, MOST_ADDED, Effect, Field, Layout, Option, SheetRoll


class Part(NamedTuple):
    """One thing that goes into a roll."""

    gives: str
    """The parameter that it sets or adds to, or else "modifiers"."""
    value: int | bool | str
    label: str | None
    """What the roll's trace calls it."""
    name: str
    """What the list of the roll's parts calls it."""
    shown: int | None
    """The number beside it in that list."""


class Action(NamedTuple):
    name: str
    call: Call | None
    """The game roll to make. It is None where the sheet gives a roll as `text`."""
    text: str
    parts: list[Part]
    costs: list[str]


def read_action(character: Character, request: JsonObject) -> Action:
    """Work out the roll that a request such as {"quality": "Aim", "fortune": true} stands for."""
    layout = character.layout
    roll = _roll_meant(layout, request)
    tap = _Tap(character, roll, request)
    chosen = [(option, part) for option in layout.options_of(roll) if (part := tap.option(option))]
    picked = list(tap.picked_entries())
    parts = _without_repeated_flags(
        [
            *tap.settings(),
            *picked,
            *tap.conditions(),
            *tap.lasting_entries(with_amounts=True),
            *tap.added_modifiers(),
            *(part for _, part in chosen),
            *tap.lasting_entries(with_amounts=False),
        ]
    )
    name = tap.rating or roll.label
    if tap.rating and sum(other.for_each == roll.for_each for other in layout.rolls.values()) > 1:
        name = f"{roll.label}: {name}"
    name += "".join(f" ({part.label})" for part in picked)
    costs = [cost for cost in (roll.spends, *(option.spends for option, _ in chosen)) if cost]
    if not roll.call:
        return Action(name, None, tap.filled_in(), parts, costs)
    call = _call(roll, parts)
    return Action(name, call, _spelt(roll, call, parts), parts, costs)


def _roll_meant(layout: Layout, request: JsonObject) -> SheetRoll:
    """Return the roll that the request names, or else the first whose rating it gives."""
    if not layout.rolls:
        raise BoxcarsError(f"The sheet of {layout.title} makes no rolls. Type the roll instead.")
    if (name := request.get("roll")) is not None:
        if not isinstance(name, str) or name not in layout.rolls:
            raise BoxcarsError(f'"roll" must be one of: {", ".join(layout.rolls)}.')
        return layout.rolls[name]
    rolls = list(layout.rolls.values())
    return next(
        (each for each in rolls if each.for_each and layout.fields[each.for_each].each in request), rolls[0]
    )


class _Tap:
    """Finds the parts of one roll, each kind of part with a method of its own."""

    def __init__(self, character: Character, roll: SheetRoll, request: JsonObject) -> None:
        self.character, self.layout, self.roll = character, character.layout, roll
        ratings = self.layout.fields[roll.for_each] if roll.for_each else None
        known = ["roll", *(field.each for field in (ratings, *self.layout.picks(roll)) if field)]
        if roll.takes_modifiers:
            known.append(MODIFIERS)
        known += [option.name for option in self.layout.options_of(roll)]
        self.given = decoding.record(request, "The action", known)
        self.numbers, self.labels = dict(character.numbers), dict(self.layout.labels)
        self.rating: str | None = None
        if ratings:
            self.rating, self.numbers[ratings.each] = self._rated(ratings, self.given.get(ratings.each))
            self.labels[ratings.each] = self.rating

    def filled_in(self) -> str:
        text = self.roll.text
        for name, number in self.numbers.items():
            text = text.replace(f"{{{name}}}", f"({number})" if number < 0 else str(number))
        return text

    def settings(self) -> Iterator[Part]:
        for name, formula in self.roll.sets.items():
            number, label = formula(self.numbers), self.labels.get(formula.text)
            if self.roll.is_flag(Effect(name)):
                if number:
                    yield self._part(Effect(name), None, None)
            elif name in (MODIFIERS, next(iter(self.roll.sets))):
                yield Part(name, number, label, label or name.capitalize(), number)
            else:  # another parameter, which must not read as one more thing added to the first
                yield Part(name, number, None, f"{label or name.capitalize()}: {number}", None)

    def picked_entries(self) -> Iterator[Part]:
        for field in self.layout.picks(self.roll):
            if self.given.get(field.each) is None:
                continue
            name = fields.label(self.given[field.each], f"The {field.each}")
            entries = self._that_apply(field, self.character.lists[field.name])
            entry = next((each for each in entries if each.name == name), None)
            if entry is None or field.effect is None:
                raise BoxcarsError(
                    f"Your sheet has no {self.rating} ({name}). Add it there, or roll {self.rating}."
                )
            yield self._part(field.effect, name, entry.amount)._replace(name=name)

    def conditions(self) -> Iterator[Part]:
        for name, adds, effect in self.character.conditions:
            if effect and adds != 0 and self.roll.takes(effect):
                yield self._part(effect, name, adds)

    def lasting_entries(self, *, with_amounts: bool) -> Iterator[Part]:
        for name, entries in self.character.lists.items():
            field = self.layout.fields[name]
            if not field.picked and self.roll.takes(field.effect) and with_amounts == bool(field.amount):
                yield from self._parts(field, entries)

    def added_modifiers(self) -> Iterator[Part]:
        """Read the bonuses and penalties for this roll alone, which come in the form of a sheet's list."""
        field = Field(
            name=MODIFIERS,
            type="list",
            label=MODIFIERS,
            each="modifier",
            amount="dice",
            min=-MOST_ADDED,
            max=MOST_ADDED,
            ratings=self.roll.for_each or "",
            effect=Effect(MODIFIERS),
        )
        return self._parts(field, read_entries(self.layout, field, self.given.get(MODIFIERS)))

    def option(self, option: Option) -> Part | None:
        value, effect = self.given.get(option.name), option.effect
        if value is None:
            return None
        if option.ratings:
            return self._part(effect, *self._rated(self.layout.fields[option.ratings], value))
        if self.roll.is_switch(option):
            label = None if option.adds is None else option.label
            return self._part(effect, label, option.adds) if fields.flag(value, option.name) else None
        if not (isinstance(value, str) and value in self.roll.words_for(option)):
            if choices := self.roll.parameters[effect.gives].choices:
                raise BoxcarsError(f"{option.label} must be one of: {', '.join(choices)}.")
            value = fields.number(value, option.label, -LARGEST, LARGEST)
        return Part(effect.gives, value, None, f"{option.label}: {value}", None)

    def _rated(self, field: Field, value: object) -> tuple[str, int]:
        name, held = rating_name(field, value), self.character.ratings[field.name]
        if name not in held:
            raise BoxcarsError(f"Your sheet has no {field.each} {name}. Add it there first.")
        return name, held[name]

    def _that_apply(self, field: Field, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.rating is None or (field.ratings, entry.rating) == (self.roll.for_each, self.rating):
                yield entry

    def _parts(self, field: Field, entries: Iterable[Entry]) -> Iterator[Part]:
        for entry in self._that_apply(field, entries):
            if field.effect and entry.amount != 0:
                yield self._part(field.effect, entry.name, entry.amount)

    def _part(self, effect: Effect, label: str | None, number: int | None) -> Part:
        """Make a part that adds a number or, with none, sets a flag."""
        if number is None:
            flag = effect.gives.capitalize()
            return Part(effect.gives, True, label, f"{flag}: {label}" if label else flag, effect.worth)
        parameter = self.roll.parameters.get(effect.gives)
        is_worse = parameter is not None and parameter.more_is_worse
        return Part(effect.gives, number, label, label or "", -number if is_worse else number)


def _without_repeated_flags(parts: list[Part]) -> list[Part]:
    """Keep only the first part that sets each flag, since a flag does not stack."""
    given = [part.gives for part in parts]
    return [
        part for place, part in enumerate(parts) if part.value is not True or part.gives not in given[:place]
    ]


def _call(roll: SheetRoll, parts: list[Part]) -> Call:
    """Parts that give the same parameter are added up, and share one label."""
    arguments: dict[str, int | bool | str] = {}
    labels = {}
    for name, parameter in roll.parameters.items():
        alike = [part for part in parts if part.gives == name]
        if len(alike) > 1:
            values = [part.value for part in alike]
            arguments[name] = sum(parameter.names[each] if isinstance(each, str) else each for each in values)
            labels[name] = ", ".join(part.label or part.name for part in alike)
        elif alike:
            arguments[name] = alike[0].value
            if alike[0].label:
                labels[name] = alike[0].label
        elif parameter.required:
            raise BoxcarsError(f"This roll needs its {parameter.label.lower()}. {parameter.help}")
    modifiers = tuple((int(part.value), part.label) for part in parts if part.gives == MODIFIERS)
    return Call(roll.call, tuple(arguments.items()), modifiers, tuple(labels.items()))


def _spelt(roll: SheetRoll, call: Call, parts: list[Part]) -> str:
    """Write the call as a player would type it, in the order of its parts, for the log to show."""
    unwritten, labels = dict(call.arguments), dict(call.labels)
    first = next(iter(roll.parameters.values()), None)
    words: list[str] = []
    for part in parts:
        if part.gives == MODIFIERS:
            words.append(_labelled(f"{part.value:+}", part.label))
        elif (value := unwritten.pop(part.gives, None)) is not None:
            label, is_negative = labels.get(part.gives), isinstance(value, int) and value < 0
            if value is True:
                words.append(_labelled(part.gives, label))
            elif first and part.gives == first.name and (first.required or not is_negative):
                words.insert(0, _labelled(str(value), label))
            else:
                words.append(_labelled(f"{part.gives}={value}", label))
    return " ".join([call.name, *words])


def _labelled(word: str, label: str | None) -> str:
    return f"{word}[{label}]" if label else word
