"""A game file is named pieces of the one grammar. This parses each, once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias, cast

from boxcars.errors import BoxcarsError, UnknownName, suggestion
from boxcars.model.dice import Die
from boxcars.model.tree import Constant
from boxcars.notation.lines import parse_formula, parse_template
from boxcars.notation.syntax import (
    AsWords,
    Band,
    BandsText,
    BestText,
    Branch,
    IfText,
    LoopText,
    Named,
    Piece,
    Quoted,
    Ready,
    Signature,
    Syntax,
    Vocabulary,
    Where,
    Written,
)
from boxcars.rulebook.game import MODIFIERS, Bands, Game, Mechanic, Rule, Turns
from boxcars.rulebook.sections import Formula

_NOWHERE = (0, 0)
_BRACED_COUNT = re.compile(r"""[^'"]*?(\{\s*(\w+)\s*\}\s*(d[0-9]+))""")
_WHOLE_NUMBER = re.compile("-?[0-9]+")
Parse: TypeAlias = Callable[[str, Vocabulary, Where, Sequence[str]], Piece]


class Pieces:
    """The parser's vocabulary for one game's formulas. `games` are the rolls that they may call."""

    def __init__(self, game: Game, games: Vocabulary) -> None:
        self.game, self.games = game, games

    def signature(self, name: str) -> Signature | None:
        return self.games.signature(name)

    def defines(self, name: str) -> bool:
        return name in self.game.definitions or name in self.game.parameters or name == MODIFIERS

    def names(self) -> Iterable[str]:
        return (*self.game.parameters, MODIFIERS, *self.game.definitions, *self.games.names())

    @cached_property
    def words(self) -> Iterable[str]:
        return next(iter(self.game.mechanics.values())).signature.words

    @cached_property
    def symbols(self) -> Iterable[str]:
        return {name for die in self.game.dice.values() for name in die.symbols}

    def located(self, error: BoxcarsError, where: Where) -> BoxcarsError:
        if error.line:
            return error
        word = error.text[error.start : error.end].lower() if error.text else ""
        if isinstance(error, UnknownName) and (advice := self._meant_by(word, error, where)):
            error = BoxcarsError(f'There is no name "{word}". {advice}', error.text, error.start, error.end)
        return self.game.file.error(where.key, error.message, error)

    def _meant_by(self, word: str, error: BoxcarsError, where: Where) -> str | None:
        """Return advice on a name that the file lacks, where it is not just another name misspelt."""
        for name, loop in self.game.definitions.items():
            if isinstance(loop, Turns) and word in dict(loop.start) and f"loops.{name}." not in where.key:
                return f"Outside its loop, write {name}.{word}."
        if error.fixes or not (error.text or "").replace(" ", "").isalpha():
            return None
        if where.key.startswith("rules.") and where.key.endswith(".then"):
            return "If it is a result in words, list this rule's words under [outcomes], from worst to best."
        return f"Define it under [rules] or, if it is a text, put it in single quotes: \"'{error.text}'\"."

    def formula(self, formula: Formula, local: Sequence[str] = ()) -> Piece:
        return self._once(parse_formula, formula, local)

    def template(self, text: Formula) -> Piece:
        return self._once(parse_template, text, ())

    def _once(self, read: Parse, formula: Formula, local: Sequence[str]) -> Piece:
        if (found := self.game.parsed.get((read, formula))) is None:
            where = Where(self.game.source, formula.key)
            try:
                found = self.game.parsed[read, formula] = self.parse(read, formula.text, where, local)
            except BoxcarsError as error:
                raise self.located(error, where) from None
        return found

    def parse(self, read: Parse, text: str, where: Where, local: Sequence[str]) -> Piece:
        # Braces fill in a reading, but in a formula `{skill}d6` is a group that drops its only member.
        if read is parse_formula and "{" in text and (braced := _BRACED_COUNT.match(text)):
            message = f"For so many dice, use round brackets: ({braced[2]}){braced[3]}."
            raise BoxcarsError(message, text, *braced.span(1))
        return read(text, self, where, local)

    def parse_all(self) -> list[Syntax]:
        """Parse each of the file's definitions, and return them with all that its rolls are made of."""
        names = self.game.definitions.keys() - self.game.dice.keys()
        return [
            *(self.definition(name) for name in self.game.definitions if name in names),
            *(part for form in self.game.forms for part in self.of_roll(form)),
        ]

    def of_roll(self, form: Mechanic) -> Iterator[Syntax]:
        """Yield all that one form of a roll is made of."""
        yield from self.deciding(form, *form.working)
        yield from (self.formula(when) for when, _ in form.clauses if when)
        yield from (self.template(text) for _, text in form.clauses if "{" in text.text)

    def definition(self, name: str) -> Piece:
        if (found := self.game.parsed.get(name)) is None:
            definition = self.game.definitions[name]
            assert not isinstance(definition, Die)
            found = self.game.parsed[name] = self._definition(definition, ())
        return found

    def _definition(self, definition: Rule | Bands | Turns, local: Sequence[str]) -> Piece:
        match definition:
            case Rule():
                return self._rule(definition, local)
            case Bands():
                return self._piece(self._bands(definition, local), definition.roll.key.rpartition(".")[0])
            case Turns():
                return self._piece(self._loop(definition), definition.until.key.rpartition(".")[0])

    def _piece(self, syntax: Syntax, key: str) -> Piece:
        """Return syntax that has no text of its own, so that a mistake in it names this key."""
        return Piece(_NOWHERE, syntax, "", Where(self.game.source, key))

    def _rule(self, rule: Rule, local: Sequence[str]) -> Piece:
        last = rule.lines[-1].then
        otherwise = self._result(last, rule.outcomes, local)
        cases = tuple(
            (self.formula(when, local), self._result(then, rule.outcomes, local))
            for when, then in rule.lines
            if when
        )
        if not cases:
            return otherwise
        return self._piece(IfText(_NOWHERE, cases, otherwise), last.key.partition("[")[0])

    def _bands(self, bands: Bands, local: Sequence[str]) -> BandsText:
        texts = [result.text for _, _, result in bands.bands]
        are_numbers = all(map(_WHOLE_NUMBER.fullmatch, texts))

        def read(result: Formula) -> Syntax:
            if are_numbers:
                return self.formula(result)
            return self.template(result) if bands.is_table else Quoted(_NOWHERE, result.text)

        rows = tuple(Band(low, high, read(result)) for low, high, result in bands.bands)
        words = None if bands.is_table else tuple(dict.fromkeys(texts))
        return BandsText(_NOWHERE, self.formula(bands.roll, local), rows, words)

    def _result(self, then: Formula, outcomes: tuple[str, ...] | None, local: Sequence[str]) -> Piece:
        if outcomes is None:
            return self.formula(then, local)
        if then.text in outcomes:
            word = Ready(_NOWHERE, Constant(outcomes.index(then.text), outcomes))
            return self._piece(word, then.key)
        if "'" not in then.text and '"' not in then.text and not self.defines(then.text):
            place = then.key.partition("[")[0].replace("rules.", "outcomes.")
            raise self.game.file.error(
                then.key, f'"{then.text}" is not in {place}. {suggestion(then.text, outcomes)}'
            )
        piece = self.formula(then, local)
        return piece.but(syntax=AsWords(piece.at, piece.syntax, outcomes))

    def _loop(self, loop: Turns) -> LoopText:
        local: list[str] = []
        steps = []
        for name, step in (*loop.start, *loop.turn):
            steps.append((name, self._definition(step, local)))
            local.append(name)
        state = local[: len(loop.start)]
        used = {part.name for _, step in steps for part in parts_of(step) if isinstance(part, Named)}
        for name, _ in loop.turn:
            if name not in state and name not in used:  # a misspelt state would never change, in silence
                key = f"{loop.until.key.removesuffix('until')}turn.{name}"
                message = f'"{name}" is not in start, and no later line uses it. {suggestion(name, state)}'
                raise self.game.file.error(key, message)
        stop = self.formula(loop.until, state)
        return LoopText(_NOWHERE, tuple(steps[: len(loop.start)]), tuple(steps[len(loop.start) :]), stop)

    def deciding(self, roll: Mechanic, *more: str | int | None) -> list[Syntax]:
        """Return the formulas and the names that a roll's result comes from, with any names among `more`."""
        conditions = [line.when for line in (*roll.refuse, roll.again) if line and line.when]
        names = [
            name for name in (*roll.tallies, *roll.tiebreak, roll.compare, *more) if isinstance(name, str)
        ]
        return [*map(self.formula, (roll.value, *conditions)), *(Named(_NOWHERE, name) for name in names)]

    def rests_on_a_choice(self, name: str) -> bool:
        names = self.reached_from([Named(_NOWHERE, name)])
        rules = [each for each in names if not isinstance(self.game.definitions.get(each), Die | None)]
        return any(isinstance(part, BestText) for rule in rules for part in parts_of(self.definition(rule)))

    def reached_from(self, roots: Iterable[Syntax], into_options: bool = True) -> set[str]:
        """Return every name of the file that these use, through any number of definitions."""
        reached, waiting = set[str](), list(roots)
        while waiting:
            parts = parts_of(waiting.pop(), into_options)
            for name in {part.name for part in parts if isinstance(part, Named)} - reached:
                reached.add(name)
                if not isinstance(self.game.definitions.get(name), Die | None):
                    waiting.append(self.definition(name))
        return reached


def parts_of(syntax: Syntax, into_options: bool = True) -> Iterator[Syntax]:
    """Yield the syntax and all within it, in written order."""
    waiting: list[Any] = [syntax]
    while waiting:
        if isinstance(part := waiting.pop(), Written):
            yield cast(Syntax, part)
        if isinstance(part, Branch) and (into_options or not isinstance(part, BestText)):
            waiting += reversed(part.contents())
        elif isinstance(part, tuple):
            waiting += reversed(part)
