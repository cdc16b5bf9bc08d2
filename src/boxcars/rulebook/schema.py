"""A file's TOML tables to a `Game`, with every key checked."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import cast

from boxcars import limits
from boxcars.model.dice import Die
from boxcars.model.style import Style
from boxcars.notation.syntax import Parameter, Signature
from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.game import (
    CONTESTS,
    MAIN,
    MODIFIERS,
    Bands,
    Definition,
    Game,
    Mechanic,
    Rule,
    Speech,
    Turns,
)
from boxcars.rulebook.parameters import read_parameter
from boxcars.rulebook.sections import WORD, Clause, Formula, Section

_RESULT_KEYS = (
    "takes value tallies compare tiebreak working reading verdict steps marks spends unit pass_at again "
    "refuse throws"
)
_KEPT_WITHOUT_A_TARGET = ("compare", "steps", "marks")


def read_game(top: Section) -> Game:
    top.allow(
        "format name title aliases keywords about credit rulings extends parameters outcomes labels legend "
        f"signs rolls examples sheet {' '.join(READERS)}"
    )
    name = top.name("name", top.need("name", '"my-game"', str), WORD)
    section = top.section("parameters")
    parameters = {
        key: read_parameter(section.name(key, key), section.section(key)) for key in section.entries
    }
    definitions = _definitions(top, parameters)
    words = {word for each in parameters.values() for word in each.choices}
    for found in definitions.values():
        if isinstance(found, Rule):
            words.update(found.outcomes or ())
        elif isinstance(found, Bands):
            words.update(text.text for _, _, text in found.bands)
    plain = Signature(name, (), False, tuple(sorted(words)))
    style, section = _style(top, parameters, definitions), top.section("rolls")
    mechanics = {
        key: _mechanic(plain, section.word(key, key), section.section(key), parameters, definitions, style)
        for key in section.entries
    }
    for key in (section := top.section("tables")).entries:
        mechanics.setdefault(key, _table_roll(plain, key, section.section(key), parameters, style))
    if not mechanics:
        raise top.error("rolls", 'the game has no roll. Add [rolls.main], with a line such as value = "2d6".')
    return Game(
        name=name,
        title=top.get("title", str) or name,
        aliases=tuple(top.name("aliases", alias, WORD) for alias in top.list_of("aliases", str)),
        keywords=top.list_of("keywords", str),
        about=top.get("about", str) or "",
        credit=top.get("credit", str) or "",
        rulings=top.list_of("rulings", str),
        file=top,
        parameters=parameters,
        pools=frozenset(key for key in parameters if top.entries["parameters"][key].get("type") == "pool"),
        definitions=definitions,
        mechanics=mechanics,
        parsed={},
    )


def _definitions(top: Section, parameters: Collection[str]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    faces = 0
    for kind in filter(READERS.__contains__, top.entries):
        for key in (section := top.section(kind)).entries:
            if key in parameters or key in definitions:
                other = "a parameter" if key in parameters else "another part of the file"
                raise section.error(key, f"{other} has this name too. Rename one of them.")
            definitions[section.name(key, key)] = found = READERS[kind](section, key)
            faces += len(found.showing) if isinstance(found, Die) else 0
            if faces > limits.GAME_FACES:
                message = f"the file is past the limit of {limits.GAME_FACES:,} different faces and cards."
                raise section.error(key, f"{message} Take some out.")
    rules = {key: rule for key, rule in definitions.items() if isinstance(rule, Rule)}
    for key in (section := top.section("outcomes")).entries:
        section.among(key, [key], rules, "a rule")
        words = section.list_of(key, str)
        if len(words) < 2 or not all(word[:1].isalpha() for word in words):
            raise section.error(key, 'list two or more words, from worst to best, as in ["miss", "hit"].')
        definitions[key] = rules[key].but(outcomes=section.among(key, words, words, "an outcome"))
    return definitions


def _style(top: Section, parameters: Collection[str], definitions: Mapping[str, Definition]) -> Style:
    """Read what the players call things, which holds for all of the file's rolls."""
    labels, legend, signs = (top.section(key) for key in ("labels", "legend", "signs"))
    loops = [each for each in definitions.values() if isinstance(each, Turns)]
    names = [*definitions, *parameters, *(name for loop in loops for name, _ in (*loop.start, *loop.turn))]
    for name in labels.entries:
        labels.among(name, [name], names, "a name of this file")
    legend.allow("scores explodes dropped")
    return Style(_texts(labels), _texts(legend), _texts(signs))


def _texts(section: Section) -> dict[str, str]:
    return {key: section.check(key, text, str) for key, text in section.entries.items()}


def _signature(game: Signature, key: str, section: Section, parameters: Mapping[str, Parameter]) -> Signature:
    known = [*parameters, MODIFIERS]
    takes = section.among("takes", section.list_of("takes", str), known, "under [parameters]")
    return game.but(
        name=game.name if key == MAIN else f"{game.name}.{key}",
        parameters=tuple(parameters[name] for name in takes if name != MODIFIERS),
        takes_modifiers=MODIFIERS in takes,
    )


def _mechanic(
    game: Signature,
    key: str,
    section: Section,
    parameters: Mapping[str, Parameter],
    names: Collection[str],
    style: Style,
) -> Mechanic:
    section.allow(f"label help contests needs_one_of without {_RESULT_KEYS}")
    roll = _form(game, key, section, parameters, names, style)
    own = {parameter.name: parameter for parameter in roll.signature.parameters}
    without, forms = section.section("without"), list[tuple[str, Mechanic]]()
    for target in without.entries:
        without.among(target, [target], own, "a parameter that this roll takes")
        if own[target].default is None:
            rest = [name for name in roll.takes if name != target]
            part = without.section(target)
            part.allow(_RESULT_KEYS)
            part.among("takes", part.list_of("takes", str), rest, "one of the roll's other parameters")
            kept = {each: section.entries[each] for each in _KEPT_WITHOUT_A_TARGET if each in section.entries}
            part = without.within(target, {"takes": rest, **kept, **part.entries})
            forms.append((target, _form(game, key, part, parameters, names, style)))
    # The parser must let through whatever some form of the roll can do without.
    listed = tuple(
        each.but(optional=True)
        if each.required and any(name not in form.takes for _, form in forms)
        else each
        for name, each in own.items()
    )
    contests = section.among("contests", section.list_of("contests", str), CONTESTS, "a kind of contest")
    return roll.but(
        contests=contests if "contests" in section.entries else None,
        signature=roll.signature.but(parameters=listed),
        needs_one_of=section.among(
            "needs_one_of", section.list_of("needs_one_of", str), own, "a parameter that this roll takes"
        ),
        without=tuple(forms),
    )


def _form(
    game: Signature,
    key: str,
    section: Section,
    parameters: Mapping[str, Parameter],
    names: Collection[str],
    style: Style,
) -> Mechanic:
    """Read the keys that say how a roll is worked out and worded."""

    def rules(key: str, known: Collection[str] = names) -> tuple[str, ...]:
        return section.among(key, section.list_of(key, str), known, "under [rules]")

    unit = section.list_of("unit", str)
    if len(unit) not in (0, 2):
        raise section.error("unit", 'give the word for one and for many, as in ["hit", "hits"].')
    again = section.section("again").line("say") if "again" in section.entries else None
    if again and not again.when:
        raise section.error("again", 'each line here needs a "when".')
    refuse = tuple(each.line("say") for each in section.sections("refuse"))
    if not all(each.when for each in refuse):
        raise section.error("refuse", 'each line here needs a "when".')
    if (compare := section.get("compare", str)) is not None:
        section.among("compare", [compare], names, "under [rules]")
    return Mechanic(
        key=key,
        signature=_signature(game, key, section, parameters),
        label=section.label("roll" if key == MAIN else key),
        help=section.get("help", str) or "",
        value=section.formula("value"),
        tallies=rules("tallies"),
        compare=compare,
        tiebreak=rules("tiebreak", [*names, *parameters]),
        working=rules("working"),
        throws=rules("throws", [*names, *parameters]),
        read_speech=partial(_speech, section),
        style=style.but(**{each: rules(each) for each in ("steps", "marks") if each in section.entries}),
        unit=(unit[0], unit[1]) if unit else None,
        pass_at=cast(int | str | None, section.get("pass_at", int, str)),
        again=again,
        refuse=refuse,
        place=section.path.removesuffix("."),
    )


def _speech(section: Section) -> Speech:
    return Speech(_phrases(section, "reading"), *_verdict(section), _phrases(section, "spends"))


def _phrases(section: Section, key: str) -> tuple[Clause, ...]:
    """Read one text, or a list of lines that each say something."""
    if isinstance(section.entries.get(key), str):
        return (Clause(None, section.formula(key)),)
    return tuple(each.line("say") for each in section.sections(key))


def _verdict(section: Section) -> tuple[tuple[Clause, ...], tuple[Clause, ...]]:
    """Read the lines of a verdict that say something, and those that it lists after "with"."""
    if isinstance(section.entries.get("verdict"), str):
        return _phrases(section, "verdict"), ()
    lines = list(section.sections("verdict"))
    said = tuple(each.line("say") for each in lines if "with" not in each.entries)
    listed = tuple(each.line("with") for each in lines if "with" in each.entries)
    if listed and not said:
        raise section.error("verdict", 'add a line that the rest can follow, such as { say = "{result}" }.')
    return said, listed


def _table_roll(
    game: Signature, key: str, section: Section, parameters: Mapping[str, Parameter], style: Style
) -> Mechanic:
    """Return the roll of a random table."""
    label, place = section.label(key), section.path.removesuffix(".")
    table = "the table" if key == MAIN else f"the {key.replace('_', ' ')} table"
    reading = [Clause(None, Formula(f"a roll on {table}", place))]
    signature = _signature(game, key, section, parameters)
    if signature.takes_modifiers:
        reading.append(Clause(Formula(MODIFIERS, place), Formula("with a modifier of {modifiers}", place)))
    return Mechanic(
        key,
        signature,
        label,
        section.get("help", str) or "",
        Formula(key, place),
        read_speech=partial(Speech, tuple(reading)),
        style=style,
        place=place,
    )
