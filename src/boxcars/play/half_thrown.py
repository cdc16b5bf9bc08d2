"""What is left of the pool in which the given faces ran out."""

from collections import Counter
from collections.abc import Iterable

from boxcars.model import facts
from boxcars.model.dice import Die, Face, Marks
from boxcars.model.kinds import kind_of
from boxcars.model.selectors import Condition
from boxcars.model.steps import Shift, ThrowAgain
from boxcars.model.tree import Constant, Dice, Draw, KnownDice, Mixed, Node, Stepped, Without
from boxcars.play.pausing import CannotResume, Paused, PausingPlayer, Waves
from boxcars.play.trace import Thrown


def rest_of_pool(node: Node, waves: Waves | None, player: PausingPlayer, paused: Paused) -> Node:
    """Return the dice that have fallen, together with those that are still to come."""
    missing = Constant(paused.ask.dice - len(paused.faces))
    if waves:
        thrown = [die.face for die in player.dice[waves.start :] if die.fate == "kept"]
        return _thrown_again(waves, [*thrown, *paused.faces])
    if isinstance(node, Draw):
        hand = as_known(paused.faces, next(iter(kind_of(node).dice), paused.ask.die))
        return _together(hand, Draw(missing, Without(node.deck, hand)))
    return _together(as_known(paused.faces, paused.ask.die), Dice(missing, paused.ask.die))


def _thrown_again(waves: Waves, thrown: list[Face]) -> Node:
    """Return the pool as the dice that are settled, and the present wave with all that it may lead to."""
    step, kept = waves.tray.steps[-1], [die for die in waves.tray.dice if die.fate == "kept"]
    assert isinstance(step, ThrowAgain)
    if step.ranks_among_all or (step.effect == "compound" and (step.limit is not None or waves.tray.shoe)):
        raise CannotResume("the middle of these explosions")
    onward = step.but(penalty=0, limit=step.limit and step.limit - len(waves.earlier) - len(waves.causes))
    if step.effect == "compound":
        return _compounded(waves, kept, thrown, step)
    if step.effect == "replace":
        kept = [die for die in kept if die not in waves.causes]
    wave = _wave(waves, thrown, step)
    if step.once:
        return _together(_known(kept), _shifted(wave, -step.penalty))
    if waves.tray.shoe and (thrown or step.compares_held):
        raise CannotResume("half a hand of cards that may be drawn again")
    if step.compares_held:
        held = [die for die in kept if die not in (*waves.earlier, *waves.causes)]
        kept, wave = [die for die in kept if die not in held], _together(_known(held), wave)
    return _together(_known(kept), _shifted(Stepped(wave, onward), -step.penalty))


def _wave(waves: Waves, thrown: list[Face], step: ThrowAgain) -> Node:
    """Return the present wave: the faces that are known, and new dice for the other causes."""
    given = _known(
        Thrown(face, Marks(face.symbols, cause.marks.die, step.marks_added or cause.marks.added), 0)
        for face, cause in zip(thrown, waves.causes, strict=False)
    )
    waiting = waves.causes[len(thrown) :]
    if isinstance(draw := waves.tray.source, Draw):
        if facts.throws(draw.deck):
            raise CannotResume("a draw from dice that were thrown")
        drawn = as_known([*(card.face for card in waves.tray.dice), *thrown], waiting[0].marks.die)
        return _together(given, Draw(Constant(len(waiting)), Without(draw.deck, drawn)))
    if not step.marks_added and not any(die.marks.added for die in waiting):
        counts = Counter(die.marks.die for die in waiting)
        return _together(given, *(Dice(Constant(n), die) for die, n in counts.items()))
    # Only a step can mark a die as added, so each cause is re-rolled, whatever it shows.
    every = Condition(((">=", min(die.worth for die in waiting)),))
    anew = ThrowAgain(every, "replace", once=True, renews=step.marks_added)
    return _together(given, Stepped(_known(waiting), anew))


def _compounded(waves: Waves, kept: list[Thrown], thrown: list[Face], step: ThrowAgain) -> Node:
    """Return each die that is still growing as a new one, moved up by what it is worth so far."""
    firsts, growing = [waves.first_of.get(cause, cause) for cause in waves.causes], []
    for place, first in enumerate(firsts):
        die = first.marks.die
        new = as_known([thrown[place]], die) if place < len(thrown) else Dice(Constant(1), die)
        growing.append(_shifted(Stepped(new, step), first.worth - step.penalty))
    return _together(_known(die for die in kept if die not in firsts), *growing)


def _known(dice: Iterable[Thrown]) -> KnownDice:
    return KnownDice(tuple(sorted((die.worth, die.marks) for die in dice)))


def as_known(faces: Iterable[Face], die: Die) -> KnownDice:
    return KnownDice(tuple(sorted((face.worth, Marks(face.symbols, die)) for face in faces)))


def _together(*pools: Node) -> Node:
    some = tuple(pool for pool in pools if pool != KnownDice(()))
    return some[0] if len(some) == 1 else Mixed(some)


def _shifted(pool: Node, amount: int) -> Node:
    return Stepped(pool, Shift(amount)) if amount else pool
