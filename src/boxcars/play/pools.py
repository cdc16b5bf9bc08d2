"""Each step and score is done here to the dice in a tray, which are marked with what became of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Literal, assert_never, cast

from boxcars.model.dice import Shown
from boxcars.model.numbers import Number
from boxcars.model.scores import Points, Revalued, Score, Total, Which
from boxcars.model.selectors import Matching
from boxcars.model.steps import Change, Filter, Step, ThrowAgain
from boxcars.play.trace import Thrown, Tray

Wave = Callable[[Tray, list[Thrown]], list[Thrown]]
"""Throws one new die for each die given."""

_WORTH: Callable[[Thrown], int] = attrgetter("worth")
_SHOWN: Callable[[Thrown], Shown] = attrgetter("worth", "marks")
_WAVES_BEFORE_DOUBT = 20


def apply_step(step: Step, tray: Tray, wave: Wave) -> None:
    tray.steps += (step,)
    if isinstance(step, Filter):
        drop(tray, step.left_out(list(map(_SHOWN, tray.kept))))
    elif isinstance(step, ThrowAgain):
        latest = throw_again(step, tray.kept, partial(wave, tray))
        tray.kept = [die for die in latest if die.fate == "kept"]
    elif isinstance(step, Change):
        for die in tray.kept:
            die.worth = cast(int, step.changed(die.worth, die.marks))
    else:
        assert_never(step)


def drop(tray: Tray, places: Iterable[int]) -> None:
    for place in places:
        tray.kept[place].fate = "dropped"
    tray.kept = [die for die in tray.kept if die.fate == "kept"]


def throw_again(
    step: ThrowAgain, dice: list[Thrown], wave: Callable[[list[Thrown]], list[Thrown]]
) -> list[Thrown]:
    """Throw wave after wave until the step picks no die. Return the dice, and after them each new one."""
    # Each die of the pool has a place, which the dice thrown for it take over in turn.
    dice, first, latest, showing = list(dice), dice, list(dice), list(map(_SHOWN, dice))
    reason = _reason_for(step)
    room, waves = step.limit, 0
    going = step.picks(showing, room)
    while going:
        causes = [latest[place] for place in going]
        if (waves := waves + 1) == _WAVES_BEFORE_DOUBT:  # a number that was rolled may have made it endless
            for cause in causes:
                step.refuse_endless(cause.marks.die, len(first))
        for cause in causes:
            cause.again = reason
        for place, cause, die in zip(going, causes, wave(causes), strict=True):
            if step.marks_added or cause.marks.added:
                die.marks = die.marks.as_added()
            latest[place], showing[place] = die, (die.worth, die.marks)
            die.worth -= step.penalty
            if step.effect == "compound":
                first[place].worth += die.worth
                die.fate = "merged"
            elif step.effect == "replace":
                cause.fate = "rerolled"
            dice.append(die)
        if room is not None:
            room -= len(going)
        if step.once:
            break
        if step.ranks_among_all:
            older = len(dice) - len(going)
            going = [going[n - older] for n in step.picks(list(map(_SHOWN, dice)), room) if n >= older]
            continue
        compared = range(len(showing)) if step.compares_held else going
        ranks = [_SHOWN(first[place]) for place in compared] if room and step.effect == "compound" else ()
        going = [compared[place] for place in step.picks([showing[place] for place in compared], room, ranks)]
    return dice


def _reason_for(step: ThrowAgain) -> Literal["matches", "rerolled", "explodes"]:
    if isinstance(step.selector, Matching):
        return "matches"
    return "rerolled" if step.effect == "replace" else "explodes"


def score(how: Score, tray: Tray) -> Number:
    """Return the score of a tray, and mark each die with the points that it earns."""
    dice, value = tray.kept, 0
    if type(how) is Total:
        value = sum(map(_WORTH, dice))
    elif isinstance(how, Which):  # the face speaks for itself, and its number means nothing to a player
        return how.place(dice[0].marks)
    elif isinstance(how, Revalued) and not how.is_count:
        for die in dice:
            die.worth = how.points(die.worth, die.marks)  # type: ignore[assignment]
        value = sum(map(_WORTH, dice))
    elif isinstance(how, Points):
        for die in dice:
            die.points = points = how.points(die.worth, die.marks)  # type: ignore[assignment]
            value += points  # type: ignore[assignment]
    else:
        value = how.of(tuple(map(_SHOWN, dice)))
        if how.counts_dice and (left := Counter(how.made_of(Counter(map(_WORTH, dice))))):
            for die in dice:
                die.points = int(left[die.worth] > 0)
                left[die.worth] -= 1
    if type(value) is not int and value.denominator == 1:
        value = value.numerator
    tray.score, tray.value = how, value
    return value


def cancel(tray: Tray, others: Sequence[Thrown]) -> None:
    """Drop a die for each of the others. Of those alike, the very card goes first, and then the lowest."""
    left, gone = Counter((die.worth, die.marks.symbols) for die in others), []
    cards = {die.face for die in others if die.marks.die.is_deck}
    for place, die in sorted(enumerate(tray.kept), key=lambda at: (at[1].face not in cards, _SHOWN(at[1]))):
        if left[die.worth, die.marks.symbols] > 0:
            left[die.worth, die.marks.symbols] -= 1
            gone.append(place)
    drop(tray, gone)


def pair_off(tray: Tray, others: Sequence[Thrown]) -> int:
    """Put the dice in falling order, mark each that beats its partner, and return how many do."""
    tray.dice = tray.kept = sorted(tray.kept, key=_SHOWN, reverse=True)
    partners = sorted(map(_WORTH, others), reverse=True)
    for place, die in enumerate(tray.kept):
        die.points = int(place < len(partners) and die.worth > partners[place])
    tray.value = wins = sum(die.points or 0 for die in tray.kept)
    return wins
