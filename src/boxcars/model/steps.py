"""The steps that a pool goes through. Each class says all that there is to say of one step.

There are three families: a `Filter` drops dice, a `Change` alters what each die is worth, and `ThrowAgain`
throws more. The readings know the families, so a new step is a class here and a line in
`notation/dialects.py`. Mark it `@final`, and mypy names any method that it lacks.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Literal, TypeAlias, final

from boxcars.errors import NeverEnds
from boxcars.model.dice import Die, Marks, Shown
from boxcars.model.frozen import Frozen
from boxcars.model.numbers import ANY_NUMBER_OF, Value, estimate, hull
from boxcars.model.selectors import AnyOf, Condition, Matching, Ranked, Selector

Bounded: TypeAlias = Callable[[int], Value]
"""Gives bounds on one of a step's own numbers, which may be a rolled one."""


class _Step(Frozen):
    @abstractmethod
    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        """Return bounds on the pool's size and on each die's worth, given those before the step.

        `fresh` bounds the face of a die that is newly thrown.
        """

    @abstractmethod
    def spelling(self, die: Die | None) -> str:
        """Return the modifier in our notation. `die` is the pool's, if it is known."""

    @abstractmethod
    def phrase(self) -> str:
        """Return the step in plain words, for a reading."""


class Filter(_Step):
    """Drops some of the dice."""

    @abstractmethod
    def selection(self) -> tuple[Selector, bool]:
        """Return what picks the dice, and whether those are the ones to drop or the ones to keep."""

    def left_out(self, dice: Sequence[Shown]) -> Sequence[int]:
        """Return the places of the dice that go."""
        selector, drop = self.selection()
        picked = selector.picks(dice)
        return picked if drop else sorted(set(range(len(dice))).difference(picked))

    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        return hull([0, size]), worth


@final
class Keep(Filter):
    """Keeps, or drops, so many dice from one end."""

    number: int
    highest: bool
    drop: bool

    def selection(self) -> tuple[Selector, bool]:
        return Ranked(self.number, self.highest), self.drop

    def left_out(self, dice: Sequence[Shown]) -> Sequence[int]:
        """Of equal dice, the one thrown later ranks higher."""
        start, stop = window((self,), len(dice))
        rising = sorted(range(len(dice)), key=dice.__getitem__)
        return rising[:start] + rising[stop:]

    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        number = bounded(self.number)
        left = size + estimate("negative", [number]) if self.drop else estimate("min", [size, number])
        return estimate("max", [left, 0]), worth

    def spelling(self, die: Die | None) -> str:
        return f"{'d' if self.drop else 'k'}{'h' if self.highest else 'l'}{self.number}"

    def phrase(self) -> str:
        said = f"{'drop' if self.drop else 'keep'} the {'highest' if self.highest else 'lowest'}"
        return said if self.number == 1 else f"{said} {self.number}"


@final
class Only(Filter):
    """Keeps, or drops, the dice that meet a condition."""

    condition: Condition
    drop: bool

    def selection(self) -> tuple[Selector, bool]:
        return self.condition, self.drop

    def spelling(self, die: Die | None) -> str:
        return f" {'except' if self.drop else 'only'}{self.condition.spelling('=')}"

    def phrase(self) -> str:
        return f"{'drop' if self.drop else 'keep only'} those showing {self.condition.faces_in_words()}"


@final
class Pick(Filter):
    """Keeps, or drops, dice that are picked in several ways at once."""

    selector: AnyOf
    drop: bool

    def selection(self) -> tuple[Selector, bool]:
        return self.selector, self.drop

    def spelling(self, die: Die | None) -> str:
        return f" {'except' if self.drop else 'only'}{self.selector.spelling()}"

    def phrase(self) -> str:
        return f"{'drop' if self.drop else 'keep'} {self.selector.phrase()}"


class Change(_Step):
    """Gives each die a new worth, whatever the others show."""

    @abstractmethod
    def changed(self, worth: Value, marks: Marks) -> Value:
        """Return the die's new worth. Work it out with `estimate`, as the odds may pass only bounds on it."""


class Clamp(Change):
    """Holds each die to a limit, which never changes the order of the dice."""

    limit: int
    op: ClassVar[str]

    def changed(self, worth: Value, marks: Marks) -> Value:
        return estimate(self.op, [worth, self.limit])

    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        return size, estimate(self.op, [worth, bounded(self.limit)])


@final
class AtLeast(Clamp):
    op = "max"

    def spelling(self, die: Die | None) -> str:
        return f"min{self.limit}"

    def phrase(self) -> str:
        return f"any below {self.limit} counts as {self.limit}"


@final
class AtMost(Clamp):
    op = "min"

    def spelling(self, die: Die | None) -> str:
        return f"max{self.limit}"

    def phrase(self) -> str:
        return f"any above {self.limit} counts as {self.limit}"


@final
class Shift(Change):
    """Adds to each die. No text has this step: it carries what a half-thrown die is worth so far."""

    amount: int

    def changed(self, worth: Value, marks: Marks) -> Value:
        return worth + self.amount

    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        return size, worth + self.amount

    def spelling(self, die: Die | None) -> str:
        return f" each {self.amount:+}"

    def phrase(self) -> str:
        return f"{self.amount:+} to each"


@final
class ThrowAgain(_Step):
    """Throws the picked dice again, wave after wave, until none is picked."""

    selector: Selector
    effect: Literal["add", "replace", "compound"]
    once: bool = False
    penalty: int = 0
    limit: int | None = None
    """The most dice that the whole pool throws again."""
    in_order: bool = False
    """Whether the limit takes the first dice thrown, whatever they show. Only a pool's first step may."""
    renews: bool = False
    """Whether a die that replaces another counts as an added one."""

    @property
    def marks_added(self) -> bool:
        return self.effect == "add" or self.renews

    @property
    def ranks_among_all(self) -> bool:
        """Whether a new die goes again by its rank among all the dice so far."""
        return isinstance(self.selector, AnyOf) and self.effect == "add"

    @property
    def is_die_by_die(self) -> bool:
        """Whether what becomes of a die does not depend on the others."""
        return isinstance(self.selector, Condition) and self.limit is None

    @property
    def compares_held(self) -> bool:
        return isinstance(self.selector, Matching) and self.selector.held

    def picks(self, dice: Sequence[Shown], room: int | None, ranks: Sequence[Shown] = ()) -> list[int]:
        """Return the dice that go again.

        With too little room for all, the lowest are re-rolled and the highest explode.

        `ranks` are the dice as they now count, where compounding makes that differ from what they show.
        """
        places = self.selector.picks(dice)
        if room is None or len(places) <= room:
            return places
        if self.in_order:
            return places[:room]
        return sorted(
            sorted(places, key=(ranks or dice).__getitem__, reverse=self.effect != "replace")[:room]
        )

    def refuse_endless(self, die: Die, count: int) -> None:
        selector = self.selector
        if self.once or self.limit is not None or die.is_deck:
            return
        if isinstance(selector, AnyOf):
            if self.effect == "replace" and count and (selector.highest or selector.lowest):
                raise NeverEnds(
                    "This roll can never end: some die is always the highest or the lowest. "
                    "Throw again once only, with ro."
                )
            selector = selector.condition or selector
        if isinstance(selector, Condition) and not selector.symbols:
            never = [test for step in die.rerolls if not step.once for test in step.selector.tests]
            selector = Condition((*selector.for_die(die).tests, *never))
        if isinstance(selector, Condition) and all(selector.on_faces(die)):
            raise NeverEnds(
                f"This roll can never end: every face of a {die.name} is thrown again. "
                "Narrow the condition, or throw again once only, with !o or ro."
            )
        if isinstance(selector, Matching):
            kinds = len(die.faces) if isinstance(die.faces, range) else len({f.worth for f in die.faces})
            if count > kinds and (selector.held or kinds == 1):
                raise NeverEnds(
                    f"This roll can never end: {count} dice with {kinds} different faces always hold a "
                    f"match. Throw at most {kinds}, or compare only the dice just thrown."
                )

    def bounds(self, size: Value, worth: Value, fresh: Value, bounded: Bounded) -> tuple[Value, Value]:
        more = ANY_NUMBER_OF if self.limit is None else hull([0, bounded(self.limit)])
        fresh += -self.penalty
        if self.effect == "compound":
            return size, worth + estimate("*", [more, fresh])
        return size + more if self.effect == "add" and size != 0 else size, hull([worth, fresh])

    def spelling(self, die: Die | None) -> str:
        selector, limit = self.selector, "" if self.limit is None else f" limit={self.limit}"
        if self.in_order:
            limit += " in order"
        if self.effect == "replace":
            word = "ro" if self.once else "rr"
        else:
            word = "!!" if self.effect == "compound" else "!o" if self.once else "!"
        if self.penalty:
            word += "p"
        if not isinstance(selector, Condition) or selector.symbols:
            return f" {word}{selector.spelling()}{limit}"
        is_top_face = die and selector.tests in ((("=", die.highest),), ((">=", die.highest),))
        if is_top_face and self.effect != "replace":
            return word + limit
        if word == "rr" and len(selector.tests) < 4 and not limit:  # as in rr1rr2
            return "".join(word + Condition((test,)).spelling() for test in selector.tests)
        return word + selector.spelling() + limit

    def phrase(self) -> str:
        which = self.selector.phrase()
        if self.effect == "replace":
            said = f"re-roll {which} {'once' if self.once else 'until there is none'}"
        elif self.effect == "compound":
            said = f"{which} explodes into the same die{', less one' if self.penalty else ''}"
        else:
            said = f"{which} adds a die{' worth one less' if self.penalty else ''}"
            said += " (once only)" if self.once else ""
        if self.limit is not None:
            said += f", at most {self.limit} in all"
        return f"{said}, in the order thrown" if self.in_order else said


Step: TypeAlias = Filter | Change | ThrowAgain


def adds_dice(step: Step) -> bool:
    return isinstance(step, ThrowAgain) and step.effect == "add"


def window(keeps: Iterable[Keep], size: int) -> tuple[int, int]:
    """Return the slice of `size` dice, in rising order, that is left after the keeps and drops."""
    start, stop = 0, size
    for keep in keeps:
        number = min(keep.number, stop - start)
        gone = number if keep.drop else stop - start - number
        start, stop = (start, stop - gone) if keep.highest == keep.drop else (start + gone, stop)
    return start, stop
