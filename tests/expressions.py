"""Rolls made from the grammar, small enough to play exhaustively. The same seed gives the same rolls."""

import os
from contextlib import suppress
from functools import cache
from random import Random

from boxcars import api
from boxcars.errors import BoxcarsError

LONGER = int(os.environ.get("MORE_ROLLS", "1"))
"""How many times more rolls to make than in a quick run."""


class Grammar:
    def __init__(self, seed):
        self.random, self.numbers, self.pools, self.named = Random(seed), [], [], 0

    def any(self, *options):
        option = self.random.choice(options)
        return option() if callable(option) else option

    def small(self):
        return self.any("1", "2", "3")

    def amount(self):
        return self.any(*[self.small] * 6, "(1d2)", lambda: f"(min(abs(floor({self.name()})), 2))")

    def name(self):
        return self.any(*self.numbers, *self.pools) if self.numbers or self.pools else self.small()

    def condition(self):
        return self.any(*[lambda: self.any("=", "=", ">=", "<=", ">", "<") + self.amount()] * 6, "{1, 3}")

    def keep(self):
        return self.any("kh", "kl", "dh", "dl") + self.any("1", "1", "2", "0", self.amount)

    def reading_step(self):
        return self.any(
            self.keep,
            self.keep,
            lambda: self.any("only", "except") + self.condition(),
            lambda: self.any("min", "max") + self.amount(),
        )

    def throwing_step(self):
        limit = self.any("", "", "", " limit=1", " limit=2")
        return self.any(
            lambda: self.any("!", "!!", "!o", "!p", "!!p") + limit,
            lambda: self.any("!", "!!", "!o", "!p", "ro", "ro", "rr") + self.condition() + limit,
            lambda: self.any("ro ", "!o ") + self.any("lowest", "highest 2", "unmatched", "matching"),
        )

    def steps(self, *kinds):
        return "".join(f" {self.any(*kinds)}" for _ in range(self.any(0, 1, 1, 1, 2)))

    def any_steps(self):
        return self.steps(self.reading_step, self.reading_step, self.throwing_step)

    def score(self):
        def count():
            return " count" + self.condition()

        return self.any(
            "", "", count, count, " matches", " height", " sets", " sets 3", " run", " distinct",
            " size", " nth 2", " min0 highs 2",
            lambda: f"{count()} fail{self.condition()}", lambda: f"{count()} added{self.condition()}",
            lambda: count() + count(),
        )  # fmt: skip

    def dice(self):
        count = self.any("1", "2", "2", "3", "3", "0", self.amount)
        die = self.any("d3", "d3", "d4", "d4", "dF", "d{1,1,3}", "d{-2, 1 to 2, 3:2}", "d(1d2 + 1)")
        first = self.any(
            *[""] * 16,
            " !matching",
            " rr matching",
            " !matching held",
            " rr matching held",
            " ro1 throughout",
        )
        return count + die + first + self.steps(self.reading_step, self.throwing_step)

    def cards(self):
        deck = self.any("{1 to 5}", "{1:2, 2:3, 3}", "({1, 2, 3, 3, 4} without 1d3)")
        steps = self.any_steps()
        return f"draw {self.any('1', '2', '3', self.amount)} from {deck}{steps}"

    def pool(self, depth=2):
        def inner():
            return self.pool(depth - 1)

        options = [self.dice] * 5 + [self.cards]
        options += [lambda: self.any(*self.pools) + self.any_steps()] * 9 * bool(self.pools)
        if depth:
            options += [
                lambda: f"pool({inner()}, {inner()}){self.any_steps()}",
                lambda: f"(({inner()}) without ({inner()})){self.steps(self.reading_step)}",
                lambda: (
                    f"{{{self.any('', '2x ')}{self.number(depth - 1)}, {self.number(0)}}}"
                    + self.steps(self.reading_step)
                ),
                lambda: f"(if {self.test(0)} then {inner()} else {inner()})",
            ]
        return self.any(*options)

    def game_roll(self):
        return self.any(
            lambda: (
                f"(hc {self.any('0', '1', '2', '(1d2)')}"
                + self.any(")", " blessed)", " cursed)", " -2 floor=fail)", " reroll)")
            ),
            lambda: (
                f"(sensation {self.small()}{self.any('', ' rerolls=replace', ' match=pool', ' target=5')})"
            ),
        )

    def test(self, depth):
        def compared():
            return f"({self.number(depth)}) {self.any('>=', '<', '=')} {self.any(self.small, self.name)}"

        return self.any(
            compared, compared, lambda: f"{compared()} {self.any('and', 'or', 'and not')} {compared()}"
        )

    def number(self, depth=2):
        def inner():
            return f"({self.number(depth - 1)})"

        def scored():
            return self.pool(min(depth, 1)) + self.score()

        options = [scored] * 4 + [self.name] * (1 + 3 * bool(self.numbers))
        if depth:
            options += [
                lambda: inner() + self.any("+", "-", "*") + inner(),
                lambda: f"{self.any('floor', 'ceil', 'round', 'abs', '')}({inner()} / {self.any('2', '-3')})",
                lambda: f"{self.any('min', 'max')}({inner()}, {inner()})",
                lambda: self.any(f"{inner()} % 3", f"min(abs({inner()}), 3) ^ 2"),
                lambda: f"({self.pool(0)}) beats ({self.pool(0)})",
                lambda: f"if {self.test(depth - 1)} then {inner()} else {inner()}",
                lambda: f"({self.test(depth - 1)})",
                lambda: self.game_roll() + self.any("", ".successes"),
                lambda: self.let(lambda: f"{inner()} + {self.number(depth)}"),
                self.loop,
            ]
        return self.any(*options)

    def let(self, body):
        numbers, pools, naming = list(self.numbers), list(self.pools), []
        for _ in range(self.any(1, 1, 2)):
            self.named += 1
            is_pool = self.any(True, True, False)
            naming.append(f"n_{self.named} = {self.pool(1) if is_pool else f'({self.number(1)}) + 0'}")
            (self.pools if is_pool else self.numbers).append(f"n_{self.named}")
        text = f"let {', '.join(naming)} in {body()}"
        self.numbers, self.pools = numbers, pools
        return text

    def loop(self):
        gain = self.any("1d2", "1d{0, 1:3}", "1d3!o - 1", "2d2kh1")
        stop = self.any("left <= 0", "left <= 0 or turns >= 2", "left <= 0 or 1d2 = 1")
        turn = f"hit = {gain}, left = left - hit, turns = turns + {self.any('1', 'hit')}"
        return (
            f"(from left = {self.amount()}, turns = 0 repeat {turn} until {stop}).{self.any('left', 'turns')}"
        )

    def roll(self):
        def member():
            return self.any(lambda: self.dice() + self.score(), self.game_roll)

        def looks():
            return f"({self.number(1)}) {self.any('+', '* 4 +', '-')} ({self.number(1)})"

        return self.any(
            lambda: self.dice() + self.score(),
            lambda: self.pool() + self.score(),
            lambda: self.pool() + self.score(),
            self.number,
            self.number,
            lambda: self.let(looks),
            lambda: self.let(looks),
            lambda: self.let(lambda: f"{self.number(1)} given {self.test(0)}"),
            lambda: self.let(lambda: f"joint({self.number(0)}, {self.number(0)})"),
            lambda: self.let(
                lambda: self.any(
                    f'if {self.test(0)} then "hit" else "{{{self.name()}}} missed"',
                    f"({self.number(1)}) + 0 as {{1 or less: low, 2+: high}}",
                )
            ),
            lambda: f"{self.any('', '2x ', '1d3, ')}{member()} vs {member()}",
            lambda: f"{self.any('', '2x ')}{member()} until {self.amount()}{self.any('', ' within 2')}",
        )


class Avrae(Grammar):
    def selector(self):
        return self.any("", "", "<", ">", "h", "l") + self.any("0", "1", "1", "2", "2", "3")

    def operations(self, *operators):
        def selection():
            operator = self.any(*operators)
            if operator in ("mi", "ma"):
                return operator + self.small()
            return "".join(operator + self.selector() for _ in range(self.any(1, 1, 2)))

        return "".join(selection() for _ in range(self.any(0, 1, 1, 1, 2, 2, 3)))

    def dice(self):
        dice = self.any("d4", "1d3", "2d3", "2d4", "3d3", "3d4", "4d2", "0d4", "1d%")
        return dice + self.operations("k", "k", "p", "p", "rr", "ro", "ro", "e", "ra", "mi", "ma")

    def number(self, depth=1):
        def inner():
            return self.number(depth - 1)

        options = [self.dice, self.dice, self.dice, self.small]
        if depth:
            options += [
                lambda: f"{inner()}{self.any('', '[a]')} {self.any('+', '-', '*')} {inner()}",
                # Halves and quarters, as the library divides in floating point.
                lambda: (
                    self.any("", "-")
                    + f"({inner()} - 5) "
                    + self.any("/ 2", "/ -4", "// 2", "// -4", "% 2", "% -4", "* .5")
                ),
                lambda: f"{inner()}{self.any('<', ' > ', '>=', '<=', '==', '!=')}{self.any(inner, '2 < 1')}",
                lambda: (
                    f"({inner()}"
                    + self.any(")", ",)", f", {inner()})", f", 2, {inner()})")
                    + self.operations("k", "p")
                ),
            ]
        return self.any(*options)

    def roll(self):
        return self.any(self.dice, self.number, lambda: self.number(2))


class Foundry(Grammar):
    def condition(self):
        return self.any("", "=", ">=", "<=", ">", "<") + self.small()

    def modifier(self):
        return self.any(
            lambda: self.any("k", "kh", "kl", "dl", "dh") + self.any("0", "1", "2"),
            lambda: self.any("r", "rr", "x", "xo") + self.any("", self.condition, self.condition),
            lambda: self.any("r", "rr", "x", "xo") + self.any("1", "2") + self.any("=1", "<3", ">=2"),
            lambda: self.any("min", "max") + self.small(),
            lambda: self.any("cs", "cs", "cf", "ms") + self.condition(),
            lambda: self.any("df", "sf") + self.any("", self.condition),
            lambda: self.any("even", "odd"),
        )

    def dice(self):
        modifiers = [self.modifier() for _ in range(self.any(1, 2, 2, 3, 3, 4))]
        return self.any("1d4", "2d3", "2d4", "3d3", "3d4") + "".join(modifiers).replace("xodd", "x3odd")

    def roll(self):
        return self.any(
            *[self.dice] * 5,
            lambda: f"({self.dice()} - 4) {self.any('%', '/')} {self.any('3', '-2')}",
            lambda: f"{{{self.dice()}, 1d3 + 1, 2}}{self.any('kh', 'dl', 'cs>2', 'cf<3kl2')}",
            lambda: f"2d3{self.any('kh', 'min', 'cs>', 'cs>2df', 'sf<', 'ms<', 'r1<')}(1d2 + 1)",
            lambda: f"3dF{self.any('r', 'rr<1', 'kh2')}",
        )


class Roll20(Grammar):
    def dice(self):
        dice = self.any("2d3", "3d3", "3d4", "(1d3 / 2)d3", "2d(1d3 * 1.5)")
        steps = self.any("", "", "!", "!!", "r", "ro<2", "r1!", "k2", "k2!", "d1", "m", "sd")
        return dice + steps + self.any("", "", ">2", ">5", ">3f1", "mt", "mt3", "mt>2", "mt2<2")

    def roll(self):
        return self.any(
            self.dice,
            self.dice,
            lambda: f"({self.dice()} - 5) % {self.any('3', '-2')}",
            lambda: (
                self.any("floor(", "(")
                + self.any("2d3", "1d4k1")
                + self.any("**2)", "**0.5)", "**(1d2/2))", "**-1)")
            ),
            lambda: f"{{2d3{self.any('', '!')} + 1d4}}{self.any('k2', 'd1', '>3', 'mt')}",
        )


@cache
def rolls(count, seed=0, dialect=None):
    """Without those that the notation rightly refuses, such as a condition that no face meets."""
    grammar = {None: Grammar, "avrae": Avrae, "foundry": Foundry, "roll20": Roll20}[dialect](seed)
    found = {}
    for _ in range(20 * count * LONGER):  # a small grammar may have no more
        with suppress(BoxcarsError):
            api.parse(text := grammar.roll(), dialect=dialect)
            found[text] = None
        if len(found) == count * LONGER:
            break
    assert len(found) >= count
    return list(found)
