"""A character: what a player has written in a layout's fields, and what follows from it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from typing import NamedTuple

from boxcars import decoding
from boxcars.errors import BoxcarsError
from boxcars.sheets import fields
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.layout import Effect, Field, Has, Layout, formula_name

MOST_ENTRIES = 40
LONGEST_TEXT = 200


class Entry(NamedTuple):
    """One line of a list, such as a specialty or a lasting modifier."""

    name: str
    amount: int | None = None
    rating: str | None = None
    """The rating that it is tied to, or None if it is for all."""

    @property
    def title(self) -> str:
        return self.name if self.amount is None else f"{self.name} {self.amount:+}"

    def __str__(self) -> str:
        return f"{self.title} on {self.rating}" if self.rating else self.title


class ActiveCondition(NamedTuple):
    name: str
    adds: int | None
    effect: Effect | None


class Character:
    """Each of the layout's fields is in one of the three mappings, by its name."""

    def __init__(self, layout: Layout, stored: JsonObject) -> None:
        """Read what still fits of a character that may have been made under another file of the game."""
        self.layout = layout
        self.singles: dict[str, int | str] = {}
        """The numbers, flags and lines of text."""
        self.ratings: dict[str, dict[str, int]] = {}
        self.lists: dict[str, list[Entry]] = {}
        for name, field in layout.fields.items():
            try:
                self._read(field, stored.get(name), suppress(BoxcarsError))
            except BoxcarsError:
                self._read(field, None)

    def _read(self, field: Field, value: object, each: AbstractContextManager[None] | None = None) -> None:
        """Take one field from JSON, where None gives the default.

        Each rating or entry is read inside `each`, which may suppress its mistake and so leave it out.
        """
        if field.type == "ratings":
            self.ratings[field.name] = _read_ratings(field, value, each or nullcontext())
        elif field.type == "list":
            self.lists[field.name] = read_entries(self.layout, field, value, each)
        elif field.type == "number":
            self.singles[field.name] = _read_number(field, value, field.label)
        elif field.type == "flag":
            self.singles[field.name] = value is not None and fields.flag(value, field.label)
        else:
            is_blank = value in (None, "")
            self.singles[field.name] = "" if is_blank else fields.line(value, field.label, LONGEST_TEXT)

    def copy(self) -> "Character":
        return Character(self.layout, self.to_json())

    def to_json(self) -> JsonObject:
        written: JsonObject = {**self.singles, **self.ratings}
        for name, entries in self.lists.items():
            keys = self.layout.entry_keys(self.layout.fields[name])
            written[name] = [
                {key: value for key, value in zip(keys, entry, strict=True) if key} for entry in entries
            ]
        return {name: written[name] for name in self.layout.fields}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """What each name in a formula stands for."""
        numbers = {name: int(value) for name, value in self.singles.items() if not isinstance(value, str)}
        for name, field in self.layout.fields.items():
            numbers |= {formula_name(rating): self.ratings[name][rating] for rating in field.names}
        for name, _, source in self.layout.values:
            if isinstance(source, Has):
                held = [entry.name.casefold() for entry in self.lists[source.field]]
                numbers[name] = int(source.entry.casefold() in held)
            else:
                numbers[name] = source(numbers)
        return numbers

    @cached_property
    def conditions(self) -> list[ActiveCondition]:
        return [
            ActiveCondition(name, adds(self.numbers) if adds else None, effect)
            for name, when, adds, effect in self.layout.conditions
            if when(self.numbers)
        ]

    def refuse_stranded_entries(self, old: "Character", *, is_import: bool) -> None:
        """Refuse an edit that leaves an entry tied to a rating that is not there, as after a rename.

        An earlier release allowed that, so such an entry may stay, or come in with an imported file.
        """
        for name, entries in self.lists.items():
            field = self.layout.fields[name]
            for entry in entries:
                if entry.rating is None or entry.rating in self.ratings[field.ratings]:
                    continue
                if entry.rating in old.ratings[field.ratings] or not (is_import or entry in old.lists[name]):
                    each = self.layout.fields[field.ratings].each
                    raise BoxcarsError(
                        f"The {field.each} {entry.name} is on {entry.rating}, and the sheet would have no "
                        f"such {each}. Move the {field.each} to another {each}, or remove it."
                    )

    def changes_since(self, old: "Character") -> list[str]:
        """Put into words what an edit changed, so that the table sees it."""
        before, after = dict(old._figures()), dict(self._figures())
        changed = [
            f"{label} {before[field, label]} → {figure}"
            for (field, label), figure in after.items()
            if before.get((field, label), figure) != figure
        ]
        was, now = Counter(old._entries()), Counter(self._entries())
        was.update(f"{key[1]} {figure}" for key, figure in before.items() if key not in after)
        now.update(f"{key[1]} {figure}" for key, figure in after.items() if key not in before)
        added = [f"added {entry}" for entry in (now - was).elements()]
        return changed + added + [f"removed {entry}" for entry in (was - now).elements()]

    def _figures(self) -> Iterator[tuple[tuple[str, str], object]]:
        """Yield each figure under the name of its field and its own label."""
        for name, field in self.layout.fields.items():
            if field.type == "ratings":
                yield from (((name, rating), number) for rating, number in self.ratings[name].items())
            elif field.type == "flag":
                yield (name, field.label), "yes" if self.singles[name] else "no"
            elif field.type == "text":
                yield (name, field.label), f'"{self.singles[name]}"'
            elif field.type == "number":
                yield (name, field.label), self.singles[name]

    def _entries(self) -> Iterator[str]:
        for name, entries in self.lists.items():
            field = self.layout.fields[name]
            for entry in entries:
                yield f"{entry.rating} ({entry.title})" if field.picked else f"the {field.each} {entry}"


def checked(layout: Layout, given: object, stored: JsonObject, *, is_import: bool = False) -> JsonObject:
    """Return a character as it is to be stored.

    A field that is the same as in `stored` stays as it is, even if the layout has no room for it.
    """
    given = decoding.record(given, "The character", [*layout.fields, *(stored.keys() - layout.fields.keys())])
    unchanged = {name: value for name, value in given.items() if name in stored and stored[name] == value}
    character = Character(layout, unchanged)
    for name, field in layout.fields.items():
        if name not in unchanged:
            character._read(field, given.get(name))
    character.refuse_stranded_entries(Character(layout, stored), is_import=is_import)
    return character.to_json() | unchanged


def rating_name(field: Field, value: object) -> str:
    if not field.names:
        return fields.label(value, f"The name of a {field.each}")
    if not isinstance(value, str) or value not in field.names:
        raise BoxcarsError(f"A {field.each} must be one of: {', '.join(field.names)}.")
    return value


def read_entries(
    layout: Layout, field: Field, value: object, each: AbstractContextManager[None] | None = None
) -> list[Entry]:
    entries = []
    for given in fields.items([] if value is None else value, field.label, MOST_ENTRIES):
        with each or nullcontext():
            entries.append(_read_entry(layout, field, given))
    return list(dict.fromkeys(entries)) if field.picked else entries  # each gets a button of its own


def _read_entry(layout: Layout, field: Field, value: object) -> Entry:
    _, amount_key, rating_key = keys = layout.entry_keys(field)
    given = decoding.record(value, f"A {field.each}", [key for key in keys if key])
    name, amount, rating = fields.label(given.get("name"), f"A {field.each}'s name"), None, None
    if amount_key:
        amount = fields.number(given.get(amount_key), f"The {amount_key} of {name}", field.min, field.max)
    if field.picked or given.get(rating_key) is not None:
        rating = rating_name(layout.fields[field.ratings], given.get(rating_key))
    return Entry(name, amount, rating)


def _read_ratings(field: Field, value: object, each: AbstractContextManager[None]) -> dict[str, int]:
    given = {} if value is None else value
    if not isinstance(given, dict) or len(given) > max(MOST_ENTRIES, len(field.names)):
        raise BoxcarsError(
            f"{field.label} must be a JSON object of at most {MOST_ENTRIES} names and numbers."
        )
    ratings = dict.fromkeys(field.names, field.default)
    for key, number in given.items():
        with each:
            name = rating_name(field, key)
            ratings[name] = _read_number(field, number, name)
    return ratings


def _read_number(field: Field, value: object, what: str) -> int:
    return field.default if value is None else fields.number(value, what, field.min, field.max)
