"""One call of a game roll to its tree: the arguments are put in, and the rules get their names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from boxcars import limits
from boxcars.binding.binder import Binder
from boxcars.binding.context import VALUE, Names, single
from boxcars.errors import BoxcarsError, Unplayable, suggestion
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of
from boxcars.model.scores import TOTAL
from boxcars.model.tree import (
    TRUTH,
    Call,
    Constant,
    Dice,
    GameRoll,
    Given,
    Group,
    If,
    Labelled,
    Mixed,
    Name,
    Node,
    Record,
    Refusal,
    Scored,
    Wording,
)
from boxcars.notation.syntax import Parameter, Syntax, Where
from boxcars.rulebook import phrases
from boxcars.rulebook.game import MODIFIERS, Bands, Mechanic
from boxcars.rulebook.pieces import Pieces
from boxcars.rulebook.sections import Formula
from boxcars.rulebook.trail import Trail

if TYPE_CHECKING:
    from boxcars.rulebook.library import Library


def _as_pool(node: Node, name: str) -> Node:
    members = node.members if isinstance(node, Group) else (node,)
    pools = [each.pool if isinstance(each, Scored) and each.score == TOTAL else each for each in members]
    if any(kind_of(pool).form != "pool" for pool in pools):
        raise Unplayable(f"This needs dice, as in {name}={{d6, 2d8}}.")
    handfuls: list[Node] = []
    for pool, run in groupby(pools):
        if isinstance(pool, Dice) and isinstance(pool.count, Constant) and isinstance(pool.die, Die):
            handfuls.append(pool.but(count=Constant(pool.count.value * len(list(run)))))
        else:
            handfuls += run
    return Mixed(tuple(handfuls)) if handfuls[1:] else handfuls[0]


class RollScope:
    """The binder's scope for a game file's formulas, in one roll."""

    def __init__(
        self, pieces: Pieces, mechanic: Mechanic, games: Library, trail: Trail, checking: bool = False
    ) -> None:
        self.pieces, self.game, self.mechanic = pieces, pieces.game, mechanic
        self.games, self.trail = games, trail
        self.checking = checking
        self.key = mechanic.place
        self.defined = Names(list(self.game.definitions))
        self.known: dict[str, Node] = {}
        self.binder = Binder(self)
        self.binder.afresh = self._afresh

    def _afresh(self, syntax: Syntax) -> Node:
        """Bind a formula with new dice for every rule. A number that was rolled for a parameter stays."""
        second = RollScope(self.pieces, self.mechanic, self.games, self.trail, self.checking)
        second.binder.local, second.binder.text = self.binder.local, self.binder.text
        for name, node in self.known.items():
            parameter = self.game.parameters.get(name)
            if parameter and parameter.type == "roll" and isinstance(node, Name):
                node = second.defined.define(name, node.like)
            if name in self.mechanic.takes:
                second.known[name] = node
        return second._whole(second.binder.bind(syntax))

    def take(self, arguments: Mapping[str, Node], modifiers: Sequence[Node]) -> None:
        for parameter in self.mechanic.signature.parameters:
            node = arguments.get(parameter.name) or self._default(parameter)
            if parameter.name in self.game.pools:
                node = _as_pool(node, parameter.name)
            self.known[parameter.name] = self.defined.define(parameter.name, node)
        if self.mechanic.signature.takes_modifiers:
            total = self.binder.operate("+", [Constant(0), *modifiers], (0, 0))
            self.known[MODIFIERS] = self.defined.define(MODIFIERS, total)

    def _default(self, parameter: Parameter) -> Node:
        default = parameter.default
        if self.game.parameters[parameter.name].required:
            roll = self.mechanic.signature.name
            raise Unplayable(f"{roll} needs {parameter.name}=... too: {parameter.help}")
        if parameter.type == "roll":
            return self.binder.bind(
                self.pieces.formula(Formula(str(default), f"parameters.{parameter.name}.default"))
            )
        if isinstance(default, str):
            return Constant(parameter.choices.index(default), parameter.choices)
        return Constant(default or 0, TRUTH if parameter.type == "flag" else None)

    def roll(self, call: Call) -> GameRoll:
        mechanic, arguments = self.mechanic, dict(self.known)
        with self.trail.following(call.name, self.game.file, self.key):
            can_wait, body = self._can_wait(), self._record()
            said, notes, spends = phrases.worded(self.binder, self.pieces, mechanic, call, can_wait)
            if (again := mechanic.again) and (when := phrases.condition(self.binder, self.pieces, again)):
                second = RollScope(self.pieces, mechanic, self.games, self.trail)
                second.known = arguments
                body = If(((when, Labelled(second._whole(second._record()), "again")),), body)
                said = (*said, phrases.said(self.binder, self.pieces, again.then) or "")
            for line in mechanic.refuse:
                if when := phrases.condition(self.binder, self.pieces, line):
                    message = phrases.said(self.binder, self.pieces, line.then) or line.then.text
                    if isinstance(when, Constant):
                        raise Unplayable(message)
                    body = If(((when, Refusal(message)),), body)
        edited_in = self.game.source if self.game.is_edited else None
        wording = Wording(
            call, self.game.title, said, notes, mechanic.unit, spends, edited_in, mechanic.style
        )
        roll = GameRoll(self._whole(body), self._compared(), self._pass_at(body), wording)
        self._refuse_large(roll, self.key)
        return roll

    def _can_wait(self) -> bool:
        """Say whether the roll may be worded late. A mistake in a user's file must be found now."""
        is_shipped = self.game not in self.games.games
        return is_shipped and not self.checking and all(type(n) is Constant for n in self.known.values())

    def _compared(self) -> tuple[str, ...]:
        compare, tiebreak = self.mechanic.compare, self.mechanic.tiebreak
        return (compare or VALUE, *tiebreak) if compare or tiebreak else ()

    def _record(self) -> Node:
        mechanic = self.mechanic
        value = self.binder.bind(self.pieces.formula(mechanic.value))
        labels, tallies = (VALUE, *mechanic.tallies), [single(self._tally(name)) for name in mechanic.tallies]
        whole = value.body if isinstance(value, Given) else value
        extras = list(self._extras())
        record = Record(
            (*labels, *(label for label, _ in extras)),
            (single(whole), *tallies, *(node for _, node in extras)),
            len(extras),
        )
        if any(kind.form == "record" for kind in kind_of(record).fields):
            raise self.game.file.error(
                self.key, "a roll's value and tallies are single results, and not joint(...)."
            )
        return value.but(body=record) if isinstance(value, Given) else record

    def _extras(self) -> Iterator[tuple[str, Node]]:
        """Yield the fields that are no tallies: the rest of what `vs` compares, and the verdict's phrases."""
        for name in dict.fromkeys(self._compared()):
            if name == VALUE:
                continue
            if kind_of(node := single(self._tally(name))).form != "number":
                raise self.game.file.error(self.key, f"{name} has no order, so a contest cannot compare it.")
            if name not in self.mechanic.tallies:
                yield name, node
        if self.games.verdicts or self.game in self.games.games:
            yield from phrases.verdict(self.binder, self.pieces, self.mechanic)

    def _tally(self, name: str) -> Node:
        if isinstance(found := self.value(name), Die):
            raise self.game.file.error(
                f"{self.key}.tallies", f"{name} is not a result. Name a rule that throws it."
            )
        return found

    def _whole(self, body: Node) -> Node:
        """Return the body with its names. The dice in `throws` come first, each after those that it needs."""
        order: dict[Name, None] = {}
        if self.mechanic.throws:
            thrown = {name.label: name for name, node in self.defined.naming if facts.throws(node)}
            used = self.defined.used_by(body)
            for label in self.mechanic.throws:
                if (name := thrown.get(label)) in used:
                    behind = self.defined.used_by(name)
                    order |= dict.fromkeys(each for each in thrown.values() if each in behind)
        return self.defined.around(body, list(order))

    def _pass_at(self, body: Node) -> int | None:
        if (mark := self.mechanic.pass_at) is None:
            return None
        kind = kind_of(body).fields[0]
        if kind.is_number:
            if isinstance(mark, int):
                return mark
            if mark in self.mechanic.takes:  # a mark that is itself rolled gives no pass or fail
                given = self.known[mark]
                return given.value if isinstance(given, Constant) else None
        known = [word for word in kind.words or () if isinstance(word, str)]
        if mark in known:
            return known.index(str(mark))
        advice = (
            suggestion(str(mark), known)
            if known
            else "Use a whole number or a parameter, or list the words under [outcomes]."
        )
        raise self.game.file.error(f"{self.key}.pass_at", f'"{mark}" is not a value of this roll. {advice}')

    def value(self, name: str) -> Node | Die:
        if found := self.known.get(name):
            return found
        if (definition := self.game.definitions.get(name)) is None:
            if name in dict(self.game.mechanics[self.mechanic.key].without):
                raise self.game.file.error(
                    self.key, f'this uses "{name}", which is unknown here. Take it out.'
                )
            listed = ", ".join(f'"{each}"' for each in (*self.mechanic.takes, name))
            raise self.game.file.error(f"{self.key}.takes", f'this uses "{name}". Write takes = [{listed}].')
        if isinstance(definition, Die):
            return definition
        syntax, binder, outer = self.pieces.definition(name), self.binder, self.binder.local
        key = self.game.key_of(name)
        with self.trail.following(name, self.game.file, key, roll=self.mechanic.signature.name):
            binder.local = {}
            try:
                node = binder.bind(syntax)
            finally:
                binder.local = outer
        if type(node) is not Constant:
            self._refuse_large(node, key)
            if isinstance(definition, Bands) and definition.is_table:
                node = Labelled(node, name)  # not a name: a table is rolled afresh each time
            else:
                node = self.defined.define(name, node)
        self.known[name] = node
        return node

    def _refuse_large(self, node: Node, key: str) -> None:
        """Refuse a node that is too large, as it soon is where each roll uses the last one twice."""
        if facts.effort(node) > limits.GAME_ROLL_PARTS:
            message = (
                "written out in full, this is past the limit of "
                f"{limits.GAME_ROLL_PARTS:,} parts. Simplify it."
            )
            raise self.game.file.error(key, message)

    def names(self) -> Iterable[str]:
        return self.pieces.names()

    def in_sight(self, options: Sequence[Syntax]) -> Mapping[Name, bool]:
        """A rule is in sight if the roll uses it outside the options of `best`, or in those already taken."""
        for label in self.mechanic.throws:
            if not self.pieces.rests_on_a_choice(label):
                self.value(label)
        roots = [*self.pieces.deciding(self.mechanic, *self.mechanic.throws), *options]
        seen = self.pieces.reached_from(roots, into_options=False)
        return {name: name.label in seen for name, _ in self.defined.naming}

    def game_roll(self, call: Call, arguments: Mapping[str, Node], modifiers: Sequence[Node]) -> GameRoll:
        return self.games.game_roll(call, arguments, modifiers, self.trail)

    def located(self, error: BoxcarsError, where: Where) -> BoxcarsError:
        return self.pieces.located(error, where)
