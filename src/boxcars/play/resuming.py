"""What is left of a roll once some of its dice are on the table.

The roll is played with the faces that are given until they run out. Then each node that was being played is
rebuilt, from the innermost outward, with its finished parts as known values (partial evaluation). For
`4d6kh3` with the faces 6 and 6, that leaves `pool({6, 6}, 2d6)kh3`. The result is an ordinary tree, for any
reading.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from boxcars.model import decks, facts
from boxcars.model.choices import Chooser
from boxcars.model.dice import NO_DIE, Die
from boxcars.model.kinds import kind_of
from boxcars.model.steps import ThrowAgain
from boxcars.model.substitution import dealt_out, standing_for, substituted, with_names
from boxcars.model.tree import (
    Constant,
    Deck,
    Dice,
    Draw,
    Field,
    Given,
    If,
    Let,
    Loop,
    Member,
    Name,
    Node,
    Operation,
    Scored,
    Stepped,
    Until,
    rebuilt,
)
from boxcars.play.half_thrown import as_known, rest_of_pool
from boxcars.play.pausing import CannotResume, Frame, Paused, PausingPlayer
from boxcars.play.sources import RealDice
from boxcars.play.trace import plain_value

_MOST_PLAYS = 500
_MOST_FACES_AHEAD = 30


def rest_of(roll: Node, real: RealDice, chooser: Chooser) -> Node:
    """Return a roll that has the odds of this one, given that its first faces are those of the real dice."""
    plays, longest = 0, len(real.faces) + _MOST_FACES_AHEAD

    def after(faces: list[int | str]) -> Node:
        nonlocal plays
        plays += 1
        player = PausingPlayer(roll, RealDice(faces), chooser)
        if (paused := player.paused) is None:
            return standing_for(plain_value(player.worked.value), kind_of(roll))
        try:
            return _Rebuilder(player, paused).whole()
        except CannotResume:  # no tree says this, so go on by one face, in each way that it can fall
            if plays + len(paused.ask.die.faces) > _MOST_PLAYS or len(faces) > longest:
                raise
        return _one_of([(copies, after([*faces, face.shows])) for face, copies in paused.next_faces()])

    return after(real.faces)


def _one_of(rolls: Sequence[tuple[int, Node]]) -> Node:
    """Return a roll that is one of these, each as likely as its weight."""
    ends = list(accumulate(weight for weight, _ in rolls))
    pick = Name("", Scored(Dice(Constant(1), Die.with_sides(ends[-1]))))
    cases = [
        (Operation("<=", (pick, Constant(end))), roll) for end, (_, roll) in zip(ends, rolls, strict=True)
    ]
    return Let(((pick, pick.like),), If(tuple(cases[:-1]), rolls[-1][1])) if rolls[1:] else rolls[0][1]


class _Rebuilder:
    """Unwinds a paused player's stack. Each method is given a frame, and what is left of the part in play."""

    def __init__(self, player: PausingPlayer, paused: Paused) -> None:
        self.player, self.paused = player, paused
        self.half_thrown: dict[Name, Node] = {}
        """What is left of each name that was being thrown."""

    def whole(self) -> Node:
        *outer, innermost = self.player.stack[1:]
        plain = self.paused.ask.die
        shown = as_known(self.paused.faces, plain).shows
        goes_again = (step.selector.met_by(*die) for step in plain.rerolls for die in shown)
        if self.player.is_rerolling or any(goes_again):
            raise CannotResume("a die that is still to be re-rolled throughout")
        steps = (frame.node.step for frame in self.player.stack if isinstance(frame.node, Stepped))
        if any(isinstance(step, ThrowAgain) and step.in_order for step in steps):
            raise CannotResume("half a throw of dice whose order counts")
        pool = _with_parts_done(innermost.node, innermost.done, None, innermost.node)
        part, rest = innermost.node, rest_of_pool(pool, innermost.waves, self.player, self.paused)
        for frame in reversed(outer):
            part, rest = frame.node, self._rest(frame, part, rest)
        gone = [self._gone(deck) for deck in self.player.out if isinstance(deck, Deck)]
        return Let(tuple((name, name.like) for name in gone), rest, tuple(gone))

    def _gone(self, deck: decks.NamedDeck) -> Name:
        """Return a name that takes the cards which are out from a deck."""
        cards = next(iter(kind_of(deck).dice), NO_DIE)
        return dealt_out(deck, as_known(self.player.out[deck].elements(), cards))

    def _rest(self, frame: Frame, part: Node, rest: Node) -> Node:
        node = frame.node
        if isinstance(node, Name):
            self.half_thrown[node] = rest
            return node
        if not facts.throws(node):
            return node
        match node:
            case If():
                return _rest_of_if(node, [value for _, value in frame.done], rest)
            case Let():
                return self._let(node, node.body if isinstance(part, Name) else rest)
            case Given():
                return self._conditioned(node, frame, part, rest)
            case Loop() if len(frame.done) >= len(node.state) and not isinstance(part, Name):
                return self._loop(node, part, rest)
            case Until() if not isinstance(part, Name) and part is not node.goal and part is not node.within:
                return _rest_of_task(node, frame, rest)
            case Stepped(step=ThrowAgain()) if _is_drawn(node) and not _is_drawn(
                rest if part is node.pool else part
            ):
                raise CannotResume("half a hand of cards that may be drawn again")
        return _with_parts_done(node, frame.done, part, rest)

    def _let(self, node: Let, body: Node) -> Node:
        if node.shuffles and decks.has_cards(self.player.stack[0].node):
            raise CannotResume("inside anew, in a roll that draws cards")
        naming, gone = list[tuple[Name, Node]](), list[Name]()
        for name, definition in node.naming:
            if name in self.player.known and facts.throws(definition):
                definition = _value_of(definition, plain_value(self.player.known[name].value))
            naming.append((name, self.half_thrown.pop(name, definition)))
            if name in self.player.out:
                gone.append(self._gone(name))
                naming.append((gone[-1], gone[-1].like))
        return with_names(node.but(body=body, first=(*gone, *node.first)), tuple(naming), {})

    def _conditioned(self, node: Given, frame: Frame, part: Node, rest: Node) -> Node:
        """Go on with the present throw. If it does not meet the condition, the roll starts afresh."""
        if frame.done and frame.done[-1][1]:
            return self._let(Let(node.naming, rest, node.first), rest)
        if decks.has_cards(node) and _draws_in(node) != _draws_in(self.player.stack[0].node):
            raise CannotResume("a draw that given may still turn down")
        # It is a name, so that the present throw's values are not put into it.
        again = Name("", Let((), node, shuffles=True))
        test = If(((rest if part is node.condition else node.condition, node.body),), again)
        return Let(((again, again.like),), self._let(Let(node.naming, test, node.first), test))

    def _loop(self, loop: Loop, part: Node, rest: Node) -> Node:
        """Finish the present turn, and start the loop again from the state that it gives."""
        if any(decks.origin_of(name).decks for name, _ in loop.state):
            raise CannotResume("a loop that keeps a named deck as its state")
        known = self.player.known
        now = {
            name: Name(name.label, _value_of(name, plain_value(known[name].value))) for name, _ in loop.state
        }
        turn = Name("", substituted(rest if part is loop.turn else loop.turn, now))
        starts = tuple((name, Field(turn, place)) for place, (name, _) in enumerate(loop.state))
        left: Node = Let(((turn, turn.like),), loop.but(state=starts))
        if part is loop.stop:
            left = If(((substituted(rest, now), substituted(loop.result, now)),), left)
        return Let(tuple((name, name.like) for name in now.values()), left)


def _draws_in(node: Node) -> int:
    return sum(isinstance(part, Draw) for part in facts.walk(node))


def _is_drawn(pool: Node) -> bool:
    return isinstance(facts.steps_of(pool)[0], Draw)


def _value_of(node: Node, value: Any) -> Node:
    if facts.throws(node) and decks.origin_of(node).decks:
        raise CannotResume("a part of a deck that dice have picked")
    return standing_for(value, kind_of(node))


def _with_parts_done(node: Node, done: list[tuple[Node, Any]], part: Node | None, rest: Node) -> Node:
    """Return the node with the value of each part that has thrown its dice, and the rest of the one in play.

    One part may stand in several places, as the members of `3x 1d6` do. Those are played in order.
    """
    waiting = [(each, _value_of(each, value)) for each, value in done if facts.throws(each)]
    waiting += [(part, rest)] if part else []

    def changed(child: Node) -> Node:
        if isinstance(child, Member):
            return child.but(roll=changed(child.roll))
        place = next((place for place, (each, _) in enumerate(waiting) if each is child), None)
        return child if place is None else waiting.pop(place)[1]

    return rebuilt(node, changed)


def _rest_of_if(node: If, tried: list[Any], rest: Node) -> Node:
    if len(tried) == len(node.cases) or (tried and tried[-1]):
        return rest
    return If(((rest, node.cases[len(tried)][1]), *node.cases[len(tried) + 1 :]), node.otherwise)


def _rest_of_task(task: Until, frame: Frame, rest: Node) -> Node:
    """Finish the present round, and go on with a task for what is then still to do."""
    values = iter([value for _, value in frame.done])

    def settled(number: Node) -> Any:
        return number.value if isinstance(number, Constant) else next(values)

    goal, within = settled(task.goal), settled(task.within) if task.within else None
    gains = list(values)
    rounds, place = divmod(len(gains), len(task.team))
    gained = Operation("+", (Constant(sum(gains) - goal), rest, *task.team[place + 1 :]))
    left = task.but(goal=Operation("max", (Operation("negative", (gained,)), Constant(0))))
    if within is None:
        return Operation("+", (left, Constant(rounds + 1)))
    return left.but(within=Constant(within - rounds - 1))
