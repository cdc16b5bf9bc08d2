"""A sheet in words: what a player types in place of the page's taps and fields. Its rules are the table's."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from boxcars.errors import BoxcarsError, suggestion
from boxcars.sheets.character import Character, Entry
from boxcars.sheets.fields import JsonObject
from boxcars.sheets.layout import MODIFIERS, Field, Layout, Option, SheetRoll

_T = TypeVar("_T")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_YES = {"": True, "yes": True, "no": False}


class Tap(NamedTuple):
    """A button that the page would draw."""

    roll: SheetRoll
    names: dict[str, str]
    """The rating and any entry that it picks, each under its field's word for one."""


def taps(character: Character) -> dict[str, Tap]:
    layout, found = character.layout, {}
    for roll in layout.rolls.values():
        if not roll.for_each:
            found[roll.label] = Tap(roll, {})
            continue
        for rating in character.ratings[roll.for_each]:
            name = f"{roll.label}: {rating}" if rating in found else rating
            found[name] = tap = Tap(roll, {layout.fields[roll.for_each].each: rating})
            for field in layout.picks(roll):
                for entry in character.lists[field.name]:
                    if entry.rating == rating:
                        found[f"{name} ({entry.name})"] = Tap(roll, tap.names | {field.each: entry.name})
    return found


def action_for(character: Character, tapped: str, extras: str) -> JsonObject:
    """Return the action that the page would send. `extras` is such as "Fortune, -1 wet rock"."""
    roll, names = pick(taps(character), tapped, "Your sheet has no roll")
    options = {word: each for each in character.layout.options_of(roll) for word in (each.label, each.name)}
    action: JsonObject = {"roll": roll.name, **names}
    modifiers = []
    for piece in _pieces(extras):
        amount, _, reason = piece.partition(" ")
        if roll.takes_modifiers and amount[0] in "+-" and _NUMBER.fullmatch(amount):
            name = reason or ("Bonus" if int(amount) > 0 else "Penalty")
            modifiers.append({"name": name, "dice": int(amount)})
            continue
        option, rest = _lead(options, piece, "This roll has no option")
        if words := _words(roll, option, character):
            is_number = _NUMBER.fullmatch(rest) and not option.ratings
            known = {word: word for word in words}
            action[option.name] = int(rest) if is_number else pick(known, rest, f"{option.label} cannot be")
        else:
            action[option.name] = (_flag if roll.is_switch(option) else _number)(rest, option.label)
    return action | {MODIFIERS: modifiers} if modifiers else action


def extras_of(character: Character, tapped: str) -> Iterator[str]:
    roll, _ = pick(taps(character), tapped, "Your sheet has no roll")
    for option in character.layout.options_of(roll):
        yield from [f"{option.label}: {word}" for word in _words(roll, option, character)] or [option.label]
    if roll.takes_modifiers:
        yield from ("+1", "-1")


def _words(roll: SheetRoll, option: Option, character: Character) -> list[str]:
    return list(character.ratings[option.ratings]) if option.ratings else roll.words_for(option)


def places(character: Character) -> dict[str, tuple[Field, str | None]]:
    """Return the words that begin a change, each with its field and perhaps the rating that it names."""
    found: dict[str, tuple[Field, str | None]] = {}
    for field in character.layout.fields.values():
        found = {rating: (field, rating) for rating in character.ratings.get(field.name, ())} | found
        if not field.names:
            found[(field.each or field.label).capitalize()] = (field, None)
    return found


def changed(before: Character, changes: str) -> Character:
    """`changes` is such as "Aim 3, stress +1, specialty Climb on Athletics". The table checks the result."""
    after = before.copy()
    for piece in _pieces(changes):
        (field, rating), rest = _lead(places(after), piece, "This sheet has nothing called")
        if field.type == "ratings":
            if rating is None:
                rating, _, rest = rest.rpartition(" ")
                if not rating:
                    raise BoxcarsError(f'Give a name and a number, as in "{example(after.layout, field)}".')
                rating = _held(after, field.name, rating) or rating
            after.ratings[field.name][rating] = _number(rest, rating)
        elif field.type == "list":
            after.lists[field.name].append(_entry(after, field, rest))
        elif field.type == "number":
            is_a_step = field.track and rest.startswith(("+", "-"))
            start = int(after.singles[field.name]) if is_a_step else 0
            after.singles[field.name] = start + _number(rest, field.label)
        else:
            after.singles[field.name] = _flag(rest, field.label) if field.type == "flag" else rest
    return after


def example(layout: Layout, field: Field) -> str:
    """Show how to add a rating or an entry to a field."""
    words = [field.each, field.example or "Name"]
    if field.type == "ratings":
        words.append("3")
    elif field.amount:
        words.append(str(max(field.min, -1) or 1))
    if field.picked and (names := layout.fields[field.ratings].names):
        words.append(f"on {names[0]}")
    return " ".join(words)


def _held(character: Character, field: str, typed: str) -> str | None:
    """Return a rating's name as the sheet spells it, if the character has it."""
    return next((name for name in character.ratings[field] if name.casefold() == typed.casefold()), None)


def _entry(character: Character, field: Field, words: str) -> Entry:
    rating, like = None, example(character.layout, field)
    if field.ratings:
        before, _, after = words.rpartition(" on ")
        if before and (rating := _held(character, field.ratings, after)):
            words = before
        elif field.picked:
            each = character.layout.fields[field.ratings].each
            raise BoxcarsError(f'Say which {each} it is under, as in "{like}".')
    if not field.amount:
        return Entry(words, None, rating)
    name, _, amount = words.rpartition(" ")
    if not (name and _NUMBER.fullmatch(amount)):
        raise BoxcarsError(f'Give a name and its {field.amount}, as in "{like}".')
    return Entry(name, int(amount), rating)


def removals(character: Character) -> dict[str, Character]:
    """Return, for each thing that a player has added, the character without it."""
    found = {}
    for name, field in character.layout.fields.items():
        for entry in character.lists.get(name, ()):
            found[f"{field.each} {entry}"] = without = character.copy()
            without.lists[name].remove(entry)
        for rating in () if field.names else character.ratings.get(name, ()):
            found[f"{field.each} {rating}"] = without = character.copy()
            del without.ratings[name][rating]
    return found


def pick(known: Mapping[str, _T], typed: str, lacking: str) -> _T:
    for name, value in known.items():
        if name.casefold() == typed.strip().casefold():
            return value
    advice = suggestion(typed.capitalize(), known) if known else "Add one with /sheet set."
    raise BoxcarsError(f'{lacking} "{typed}". {advice}')


def _lead(known: Mapping[str, _T], piece: str, lacking: str) -> tuple[_T, str]:
    """Return what the longest known name at the start stands for, and the words after it."""
    for name in sorted(known, key=len, reverse=True):
        if found := re.fullmatch(rf"{re.escape(name)}(?:$|[ :=]+|(?=[-+]))(.*)", piece, re.IGNORECASE):
            return known[name], found[1]
    word = piece.split()[0]
    raise BoxcarsError(f'{lacking} "{word}". {suggestion(word.capitalize(), known)}')


def _pieces(text: str) -> list[str]:
    return [" ".join(piece.split()) for piece in text.replace("−", "-").split(",") if piece.strip()]


def _number(words: str, what: str) -> int:
    if not _NUMBER.fullmatch(words):
        raise BoxcarsError(
            f'{what} takes a whole number, as in "{what} 2". Put a comma before anything else.'
        )
    return int(words)


def _flag(words: str, what: str) -> bool:
    if words.casefold() not in _YES:
        raise BoxcarsError(f"{what} is yes or no. Put a comma before anything else.")
    return _YES[words.casefold()]
