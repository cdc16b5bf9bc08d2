"""The `[sheet]` section of a game file to a `Layout`, with every key and formula checked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from boxcars import api
from boxcars.errors import BoxcarsError, Unplayable
from boxcars.rulebook.files import read_toml
from boxcars.rulebook.game import MAIN, Game
from boxcars.rulebook.sections import Section
from boxcars.sheets import fields
from boxcars.sheets.actions import read_action
from boxcars.sheets.character import Character
from boxcars.sheets.formula import Formula
from boxcars.sheets.layout import (
    LARGEST,
    MODIFIERS,
    MOST_ADDED,
    Condition,
    Effect,
    Field,
    Has,
    Layout,
    Option,
    Resource,
    SheetRoll,
    Value,
    formula_name,
)

_T = TypeVar("_T")
MOST_OF_A_KIND = 60
_LONGEST_FORMULA = 500
_FIELD_KEYS = {
    "number": "min max default track",
    "flag": "",
    "text": "",
    "ratings": "each names example min max default",
    "list": "each example amount min max default under on gives worth rolls",
}


def layout_or_warning(game: Game) -> tuple[Layout | None, str | None]:
    """Return a game's layout, or a warning if a house rule has outgrown the sheet that it inherits."""
    try:
        return read_layout(game), None
    except BoxcarsError as error:
        if "sheet" in read_toml(game.text, game.source).entries:
            raise
        return None, f"It has no sheet, as the one that it inherits does not fit its rules. {error.message}"


def read_layout(game: Game) -> Layout | None:
    section = game.file.section("sheet")
    if not section.entries:
        return None
    layout = _Reader(game, section).layout()
    for roll in layout.rolls.values():
        try:
            if roll.text:
                _try_roll(game, layout, roll)
        except BoxcarsError as error:
            raise section.error(f"rolls.{roll.name}.text", error.message, error) from None
    return layout


def _try_roll(game: Game, layout: Layout, roll: SheetRoll) -> None:
    """Read a roll's text for a sample character, so that a mistake shows now and not in play."""
    ratings = layout.fields[roll.for_each] if roll.for_each else None
    tapped = {ratings.each: next(iter(ratings.names), "Sample")} if ratings else {}
    written: fields.JsonObject = {ratings.name: {tapped[ratings.each]: ratings.default}} if ratings else {}
    with suppress(Unplayable):  # it may only suit other numbers
        action = read_action(Character(layout, written), {"roll": roll.name, **tapped})
        api.parse_for_table(action.text, game)


class _Reader:
    def __init__(self, game: Game, top: Section) -> None:
        top.allow("name help fields values conditions resources options rolls refuses")
        self.game, self.top = game, top
        self.parameters = game.parameters
        self.labels: dict[str, str] = {}
        self.fields: dict[str, Field] = {}

    def layout(self) -> Layout:
        top = self.top
        name = top.word("name", top.get("name", str) or self.game.name)
        if name in ("saved", "boxcars_sheet"):
            raise top.error("name", f'a sheet file uses "{name}" for something else. Give the sheet a name.')
        for key, table in self._named("fields"):
            self.fields[key] = self._field(key, table)
        values = tuple(self._value(key) for key in self._keys("values"))
        conditions = tuple(map(self._condition, _few(top, "conditions", list(top.sections("conditions")))))
        options = tuple(self._option(key, table) for key, table in self._named("options"))
        taken = ["roll", MODIFIERS, *(option.name for option in options)]
        taken += [field.each for field in self.fields.values() if field.picked or field.type == "ratings"]
        if twice := [word for word in taken if taken.count(word) > 1]:
            raise top.error(
                "options", f'"{twice[0]}" would mean two things in a roll. Rename an option or an "each".'
            )
        return Layout(
            name=name,
            game=self.game.name,
            title=self.game.title,
            help=top.get("help", str) or "",
            fields=self.fields,
            values=values,
            conditions=conditions,
            resources={key: self._resource(key, table) for key, table in self._named("resources")},
            options=options,
            rolls={key: self._roll(key, table, options) for key, table in self._named("rolls")},
            labels=self.labels,
            refuses=self._refusals(),
        )

    def _refusals(self) -> dict[str, str]:
        section = self.top.section("refuses")
        names = self.top.among("refuses", section.entries, self.parameters, "a parameter of this game")
        return {name: section.need(name, '"Ask the GM."', str) for name in names}

    def _keys(self, kind: str) -> list[str]:
        section = self.top.section(kind)
        return [section.word(key, key) for key in _few(self.top, kind, list(section.entries))]

    def _named(self, kind: str) -> Iterator[tuple[str, Section]]:
        return ((key, self.top.section(kind).section(key)) for key in self._keys(kind))

    def _field(self, name: str, table: Section) -> Field:
        [kind] = table.among("type", [table.get("type", str) or "number"], _FIELD_KEYS, "a type of field")
        table.allow(f"type label help {_FIELD_KEYS[kind]}")
        label = _label(table, name)
        low, high, default = _bounds(table, is_entry=kind == "list")
        listed = _few(table, "names", list(table.list_of("names", str)))
        names = table.among("names", (_shown(table, "names", each) for each in listed), listed, "a name")
        for shown in names:
            self._define(table, "names", formula_name(shown), shown)
        if kind in ("number", "flag"):
            self._define(table, "type", name, label)
        if "under" in table.entries and "on" in table.entries:
            raise table.error("on", 'an entry is "under" one rating, or "on" one or all. Take one out.')
        tie = "under" if "under" in table.entries else "on"
        amount, ratings = table.get("amount", str), self._ratings(table, tie)
        keys = ["name", *filter(None, [amount, ratings and self.fields[ratings].each])]
        if len(set(keys)) < len(keys):
            raise table.error(
                "amount" if amount else tie, f'an entry uses "{keys[-1]}" for something else. Rename it.'
            )
        return Field(
            name=name,
            type=kind,
            label=label,
            help=table.get("help", str) or "",
            min=low,
            max=high,
            default=default,
            track=bool(table.get("track", bool)),
            each=table.word("each", table.need("each", '"skill"', str))
            if kind in ("ratings", "list")
            else "",
            names=names,
            example=table.get("example", str) or "",
            amount=table.word("amount", amount) if amount else "",
            ratings=ratings or "",
            picked=tie == "under",
            effect=self._effect(table, has_number=bool(amount)) if "gives" in table.entries else None,
        )

    def _define(self, table: Section, key: str, name: str, label: str) -> None:
        if name in self.labels:
            raise table.error(key, f'the sheet has two things that formulas would call "{name}". Rename one.')
        self.labels[name] = label

    def _ratings(self, table: Section, key: str) -> str | None:
        known = [name for name, field in self.fields.items() if field.type == "ratings"]
        return _one_of(table, key, known, "a field of ratings above this")

    def _effect(self, table: Section, *, has_number: bool | None) -> Effect:
        """`has_number` is None where the player gives the value."""
        gives = (
            _one_of(table, "gives", [*self.parameters, MODIFIERS], "a parameter of this game") or MODIFIERS
        )
        kind = "number" if gives == MODIFIERS else self.parameters[gives].type
        if has_number is None and gives == MODIFIERS:
            raise table.error("gives", 'name a parameter, or say how much this "adds".')
        if has_number is not None and kind != ("number" if has_number else "flag"):
            wanted = "a number, to add to" if has_number else "a flag. To add to a number, give an amount"
            raise table.error("gives", f'"{gives}" is not {wanted}.')
        if kind == "roll":
            raise table.error(
                "gives", f'"{gives}" takes a roll, which a sheet cannot give. Use a roll with "text".'
            )
        rolls = table.among("rolls", table.list_of("rolls", str), self._keys("rolls"), "under [sheet.rolls]")
        return Effect(gives, table.get("worth", int), rolls)

    def _formula(self, table: Section, key: str, *others: str) -> Formula:
        text = str(table.need(key, '"1"', str, int))
        if len(text) > _LONGEST_FORMULA:
            raise table.error(key, f"this is past the limit of {_LONGEST_FORMULA} characters.")
        try:
            return Formula(text, [*self.labels, *others])
        except BoxcarsError as error:
            raise table.error(key, error.message, error) from None

    def _value(self, name: str) -> Value:
        section = self.top.section("values")
        source: Formula | Has
        if not isinstance(section.entries[name], dict):
            label, source = None, self._formula(section, name)
        elif "has" in (table := section.section(name)).entries:
            table.allow("has in")
            table.need("in", '"talents"', str)
            lists = [key for key, field in self.fields.items() if field.type == "list"]
            label, source = None, Has(table.need("has", "", str), str(_one_of(table, "in", lists, "a list")))
        else:
            table.allow("label is")
            label, source = _label(table, name), self._formula(table, "is")
        self._define(section, name, name, label or _titled(name))
        return Value(name, label, source)

    def _condition(self, table: Section) -> Condition:
        table.allow("name when adds gives rolls")
        adds = self._formula(table, "adds") if "adds" in table.entries else None
        effect = self._effect(table, has_number=bool(adds)) if adds or "gives" in table.entries else None
        name = _shown(table, "name", table.need("name", '"Tired"', str))
        return Condition(name, self._formula(table, "when"), adds, effect)

    def _resource(self, name: str, table: Section) -> Resource:
        table.allow("label full starts per_round refresh rerolls")
        full = self._formula(table, "full")
        if (per_round := table.get("per_round", int)) is not None and per_round < 1:
            raise table.error("per_round", "this must be 1 or more. Leave it out for no limit.")
        return Resource(
            name=name,
            label=_label(table, name),
            full=full,
            starts=self._formula(table, "starts") if "starts" in table.entries else full,
            per_round=per_round,
            refresh=_one_of(table, "refresh", ("evening", "round", "never"), "a time to refresh")
            or "evening",
            rerolls=bool(table.get("rerolls", bool)),
        )

    def _spends(self, table: Section) -> str | None:
        return _one_of(table, "spends", self._keys("resources"), "under [sheet.resources]")

    def _option(self, name: str, table: Section) -> Option:
        table.allow("label gives worth adds from spends free_if_typed rolls")
        adds, ratings = table.get("adds", int), self._ratings(table, "from")
        effect = self._effect(table, has_number=True if adds is not None or ratings else None)
        is_free = bool(table.get("free_if_typed", bool))
        return Option(name, _label(table, name), effect, adds, ratings, self._spends(table), is_free)

    def _roll(self, name: str, table: Section, options: Iterable[Option]) -> SheetRoll:
        for_each, label, spends = self._ratings(table, "for_each"), _label(table, name), self._spends(table)
        if text := table.get("text", str):
            table.allow("label for_each text spends")
            return SheetRoll(name, label, for_each, "", {}, False, {}, text, spends)
        table.allow("label for_each roll sets spends text")
        key = table.among("roll", [table.get("roll", str) or MAIN], self.game.mechanics, "under [rolls]")[0]
        signature = self.game.mechanics[key].signature
        parameters = {parameter.name: parameter for parameter in signature.parameters}
        section, tapped = table.section("sets"), [self.fields[for_each].each] if for_each else []
        settable = [each.name for each in parameters.values() if each.type in ("number", "flag")]
        if signature.takes_modifiers:
            settable.append(MODIFIERS)
        table.among("sets", section.entries, settable, "a number or a flag of this roll")
        sets = {key: self._formula(section, key, *tapped) for key in section.entries}
        roll = SheetRoll(
            name, label, for_each, signature.name, parameters, signature.takes_modifiers, sets, "", spends
        )
        given = [
            *sets,
            *(each.effect.gives for each in options if roll.takes(each.effect) and each.is_entered),
        ]
        if missing := [each.name for each in parameters.values() if each.required and each.name not in given]:
            raise table.error(
                "sets", f'nothing gives this roll its "{missing[0]}". Set it here, or add an option.'
            )
        return roll


def _few(table: Section, key: str, entries: list[_T]) -> list[_T]:
    if len(entries) > MOST_OF_A_KIND:
        raise table.error(key, f"this is past the limit of {MOST_OF_A_KIND} entries.")
    return entries


def _one_of(table: Section, key: str, known: Iterable[str], what: str) -> str | None:
    word = table.get(key, str)
    return None if word is None else table.among(key, [word], known, what)[0]


def _bounds(table: Section, *, is_entry: bool) -> tuple[int, int, int]:
    usual = (-MOST_ADDED, MOST_ADDED) if is_entry else (0, 999)
    low, high = (
        fallback if (given := table.get(key, int)) is None else given
        for key, fallback in zip(("min", "max"), usual, strict=True)
    )
    if (default := table.get("default", int)) is None:
        default = min(max(-1 if is_entry else 0, low), high)
    if not -LARGEST <= low <= default <= high <= LARGEST:
        raise table.error(
            "default", f"min, default and max must be in that order, and within {LARGEST:,} of 0."
        )
    return low, high, default


def _titled(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


def _label(table: Section, name: str) -> str:
    return _shown(table, "label", table.get("label", str) or _titled(name))


def _shown(table: Section, key: str, text: str) -> str:
    try:
        return fields.label(text, "this")
    except BoxcarsError as error:
        raise table.error(key, error.message, error) from None
