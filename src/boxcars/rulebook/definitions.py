"""The sections of a game file that define names: rules, bands, loops, tables, dice and decks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from boxcars import limits
from boxcars.model.dice import Die, Face, symbols_in
from boxcars.model.numbers import Bound
from boxcars.notation.dice import digit_by_digit, digit_results
from boxcars.notation.words import read_band
from boxcars.rulebook.game import Bands, Definition, Rule, Turns
from boxcars.rulebook.sections import NAME, Clause, Formula, Section

_DIGIT_DICE = {f"d{sides}": digit_by_digit(sides) for sides in ("66", "666")}
_SIGNED = re.compile(r"(?<!\S)[-+][0-9]{1,18}(?!\S)")
_AMOUNT = re.compile(
    r"(?P<before>[0-9]{1,18}) ?x? (?P<word>[A-Za-z]+)|(?P<first>[A-Za-z]+) x?(?P<after>[0-9]{1,18})"
)
_PERCENTILE = re.compile("1?d(100|%)")
_BAND_EXAMPLES = '"7 to 9", "10 or more" or "6 or less"'


def _rule(rules: Section, key: str) -> Rule:
    if not isinstance(rules.entries[key], list):
        return Rule((Clause(None, rules.formula(key)),))
    lines = tuple(section.line("then") for section in rules.sections(key))
    if any(each.when is None for each in lines[:-1]):
        raise rules.error(key, 'every line but the last needs a "when". The last is for all else.')
    if not lines or lines[-1].when is not None:
        raise rules.error(key, "no line says what happens otherwise. End with one such as { then = 0 }.")
    return Rule(lines)


def _band(section: Section, key: str, written: str) -> tuple[Bound, Bound]:
    if ends := read_band(written):
        return ends
    pair = re.fullmatch(r"([0-9]+) or ([0-9]+)", written)
    advice = f'Write "{pair[1]} to {pair[2]}".' if pair else f"Write one such as {_BAND_EXAMPLES}."
    raise section.error(key, f'"{written}" is not a band of numbers. {advice}')


def _bands(owner: Section, name: str) -> Bands:
    section, bands = owner.section(name), []
    section.need("of", '"2d6"', str, int)
    for word in section.entries:
        if word != "of":
            if not section.check(word, word, str)[:1].isalpha():
                raise section.error(word, 'a band starts with its word, as in partial = "7 to 9".')
            several = isinstance(section.entries[word], list)
            said = Formula(section.check(word, word, str), section.path + word)
            for each in section.list_of(word, str, int) if several else [section.need(word, "", str, int)]:
                bands.append((*_band(section, word, str(each)), said))
    if len(section.entries) < 3:
        raise owner.error(name, 'give two or more words, from worst to best, as in miss = "6 or less".')
    return Bands(section.formula("of"), tuple(bands), is_table=False)


def _table(owner: Section, name: str) -> Bands:
    section = owner.section(name)
    section.allow("roll rows label help takes")
    if not section.need("rows", '["rain", "sun"]', list, dict):
        raise section.error("rows", "the table is empty. Add its rows.")
    texts = section.list_of("rows", str, int) if isinstance(section.entries["rows"], list) else ()
    is_rolled = "roll" in section.entries or not texts
    roll = section.formula("roll") if is_rolled else Formula(f"1d{len(texts)}", section.path + "rows")
    dice = roll.text.lower().replace(" ", "")
    bands: list[tuple[Bound, Bound, Formula]]
    if texts:
        numbers = _row_numbers(dice if is_rolled else "")
        bands = [
            (number, number, Formula(str(text), f"{section.path}rows[{place}]"))
            for place, (text, number) in enumerate(zip(texts, numbers, strict=False), 1)
        ]
    else:
        rows, double_zero = section.section("rows"), "100" if _PERCENTILE.fullmatch(dice) else "00"
        bands = [
            (*_band(rows, key, re.sub(r"\b00$", double_zero, key)), rows.formula(key)) for key in rows.entries
        ]
    return Bands(roll._replace(text=_DIGIT_DICE.get(dice, roll.text)), tuple(bands), is_table=True)


def _row_numbers(dice: str) -> Iterator[int]:
    """Yield the numbers of a list's rows: the results of plain dice from the lowest up, or else 1, 2, 3."""
    if dice in _DIGIT_DICE:
        yield from digit_results(dice[1:])
        yield from count(10 ** (len(dice) - 1))
    plain = re.fullmatch(r"([0-9]{1,6})d[0-9]+", dice)
    yield from count(int(plain[1]) if plain else 1)


def _loop(owner: Section, name: str) -> Turns:
    section = owner.section(name)
    section.allow("start turn until")

    def steps(key: str, example: str) -> tuple[tuple[str, Rule | Bands], ...]:
        if not section.need(key, example, dict):
            raise section.error(key, f"this is empty. Write something like {key} = {example}.")
        part = section.section(key)
        return tuple(
            (part.name(each, each), (_bands if isinstance(value, dict) else _rule)(part, each))
            for each, value in part.entries.items()
        )

    start, turn = steps("start", "{ hp = 10 }"), steps("turn", '{ hp = "hp - 1d6" }')
    for key, written in section.entries["turn"].items():
        if isinstance(written, str) and (twice := re.match(rf"\s*{key}\s*=\s*({key}\s*[-+*/].*)", written)):
            raise section.error(f"turn.{key}", f'an = in the quotes only compares. Write "{twice[1]}".')
    section.need("until", '"hp <= 0"', str, bool)
    return Turns(start, turn, section.formula("until"))


def _face(section: Section, key: str, written: Any) -> tuple[Face, int]:
    """Read a face and its copies. It is a number, words that are each a symbol, or a table of keys."""
    if not isinstance(written, dict):
        written = {"shows": written}
    face = section.within(key, written)
    for name in written.keys() - {"value", "copies"} if "shows" not in written else ():
        if isinstance(written[name], str):
            raise face.error(name, f'for the words on a face, write shows = "{face.get(name, str)}".')
    worth = face.get("value", int)
    shows: Any = (
        worth if worth is not None and "shows" not in written else face.need("shows", '"hit"', str, int)
    )
    if isinstance(shows, str) and re.fullmatch(r"-?[0-9]{1,18}", shows):
        shows = int(shows)
    if "," in str(shows):
        raise section.error(
            key, "a face cannot hold a comma, as commas part the faces of real dice. Take it out."
        )
    own = {
        face.word(name, name, NAME): face.need(name, "1", int)
        for name in written
        if name not in ("shows", "value", "copies")
    }
    if (copies := face.get("copies", int)) is not None and copies < 0:
        raise face.error("copies", "this must be 0 or more.")
    if isinstance(shows, int):
        return Face(shows if worth is None else worth, _symbols(own), shows), 1 if copies is None else copies
    shows = shows or "blank"
    if worth is None and not own and (found := _AMOUNT.fullmatch(shows)):
        number, word = found["before"] or found["after"], (found["word"] or found["first"]).lower()
        choices = " or ".join(f'{{ shows = "{shows}", {each} = {number} }}' for each in (word, "value"))
        raise section.error(
            key, f"the {number} could count symbols, or be the face's worth. Write {choices}."
        )
    if worth is None:
        worth = sum(map(int, _SIGNED.findall(shows)))
    return Face(worth, _symbols(dict(symbols_in(shows)) | own), shows), 1 if copies is None else copies


def _symbols(amounts: dict[str, int]) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((name, amount) for name, amount in amounts.items() if amount))


def _listed_faces(section: Section, key: str) -> Iterator[tuple[Face, int]]:
    for number, written in enumerate(section.list_of(key, str, int, dict), 1):
        yield _face(section, f"{key}[{number}]", written)


def _suited(section: Section) -> Iterator[tuple[Face, int]]:
    """Yield a card for each rank in each suit."""
    if "ranks" in section.entries or "suits" in section.entries:
        section.need("ranks", '[2, 3, { shows = "king", value = 13 }]', list)
        section.need("suits", '["cups", "swords"]', list)
    ranks = list(_listed_faces(section, "ranks"))
    if any(isinstance(rank.shows, int) for rank, _ in ranks):
        for place, (written, (rank, _)) in enumerate(zip(section.entries["ranks"], ranks, strict=True), 1):
            if isinstance(written, str) and rank.symbols and not rank.worth:
                fix = f'{{ shows = "{rank.shows}", value = 11 }}'
                raise section.error(
                    f"ranks[{place}]", f"among numbered ranks, this needs a worth, as in {fix}."
                )
    suits = section.list_of("suits", str)
    if len(suits) * len(ranks) > limits.GAME_FACES:
        size = f"{len(suits):,} suits of {len(ranks):,} ranks"
        raise section.error(
            "suits", f"{size} are past the limit of {limits.GAME_FACES:,} cards. Take some out."
        )
    for number, suit in enumerate(suits, 1):
        section.word("suits", suit, NAME)
        for rank, copies in ranks:
            symbols = _symbols(dict(rank.symbols) | {"suit": number, suit: 1})
            yield Face(rank.worth, symbols, f"{rank.shows} of {suit}"), copies


def _die(owner: Section, name: str, is_deck: bool = False) -> Die:
    section, key, faces = owner.section(name), "cards" if is_deck else "faces", Counter[Face]()
    section.allow("cards ranks suits" if is_deck else "faces")
    for face, copies in (*_suited(section), *_listed_faces(section, key)):
        faces[face] += copies
    if not 0 < faces.total() <= limits.DICE:
        example = '["hit", "hit", "blank"]'
        raise section.error(key, f"list from 1 to {limits.DICE:,} {key}, as in {key} = {example}.")
    if twice := [shows for shows, n in Counter(str(face.shows).lower() for face in faces).items() if n > 1]:
        raise section.error(key, f'two different {key} show "{twice[0]}". Give each its own words.')
    return Die.of(name, +faces, is_deck)


READERS: dict[str, Callable[[Section, str], Definition]] = {
    "dice": _die,
    "decks": lambda owner, name: _die(owner, name, is_deck=True),
    "rules": _rule,
    "bands": _bands,
    "loops": _loop,
    "tables": _table,
}
