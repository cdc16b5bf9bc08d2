"""Picks the method for what is asked of some pools.

`METHODS` is in order of cost, and the last always serves.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import add
from typing import Any, Protocol

from boxcars.exact import arithmetic, keeping, visits
from boxcars.exact.die_by_die import DieByDie
from boxcars.exact.hands import Through, every_hand, hands_of, kept_of_both
from boxcars.exact.names import Question
from boxcars.exact.same_dice import SameDice, can_follow
from boxcars.exact.simplify import replaced
from boxcars.exact.summaries import View
from boxcars.exact.visits import Block, source_and_steps
from boxcars.exact.weights import (
    Found,
    Rows,
    Weights,
    as_rows,
    as_weights,
    crossed,
    mapped,
)
from boxcars.exact.work import Work
from boxcars.model import facts
from boxcars.model.dice import NO_DIE, UNMARKED, Die, dice_count, refuse_short_deck
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import ends, estimate
from boxcars.model.scores import Count, NotAdded, Points, Revalued, Symbol, Which
from boxcars.model.selectors import Condition
from boxcars.model.steps import Clamp, Keep, Only, Step, ThrowAgain
from boxcars.model.tree import (
    Constant,
    Dice,
    Draw,
    Group,
    Laid,
    Mixed,
    Name,
    Node,
    Scored,
    Stepped,
    Without,
    rebuilt,
)


class Solver(Protocol):
    work: Work

    def weights(self, node: Node) -> Weights: ...

    def spread(self, node: Node) -> Mapping[Any, int]: ...

    def answer(self, question: Question) -> Found: ...


def treats_dice_alone(step: Step) -> bool:
    return isinstance(step, Clamp | Only) or (isinstance(step, ThrowAgain) and step.is_die_by_die)


class Plan:
    """The looks, over pools that are independent of each other and that no look changes."""

    def __init__(self, question: Question, solver: Solver) -> None:
        self.solver, self.work, self.tests = solver, solver.work, question.tests
        self.pools: dict[Node, Node] = {}
        self._named: dict[Node, Node] = {}
        for name, value in question.naming:
            self._named[name] = self._over_sources(value)
        self.looks = [self._over_sources(look) for look in question.looks]
        scores = [look.score for look in self.looks if isinstance(look, Scored)]
        self.marks_added = question.marks_added or any(_counts_added(score) for score in scores)

    def _over_sources(self, node: Node) -> Node:
        if isinstance(node, Name):
            return self._named[node]
        if not _is_source(node):
            return rebuilt(node, self._over_sources)
        self.pools[name := Name("", node)] = node
        return name

    def run(self) -> Found:
        for pool in self.pools.values():
            source = facts.steps_of(pool)[0]
            if isinstance(source, Dice | Draw):
                count = _count(source)
                if isinstance(source, Draw) and isinstance(source.deck, Laid):
                    refuse_short_deck(count, len(source.deck.shows))
        return next(found for method in METHODS if (found := method(self)) is not None)

    def views(self) -> tuple[Node, list[View]] | None:
        """The one pool, if each look only keeps some of its dice and scores them."""
        views = []
        for look in self.looks:
            score = look.score if isinstance(look, Scored) else None
            source, steps = source_and_steps(look)
            keeps = next(
                (place for place, step in enumerate(steps) if not isinstance(step, Keep)), len(steps)
            )
            if (
                steps[keeps:]
                and isinstance(score, Points)
                and all(isinstance(step, Only | Clamp) for step in steps[keeps:])
            ):
                score, steps = Through(tuple(steps[keeps:]), score), steps[:keeps]  # type: ignore[arg-type]
            if source not in self.pools or not all(isinstance(step, Keep) for step in steps):
                return None
            views.append(View(tuple(steps), score))  # type: ignore[arg-type]
        return (next(iter(self.pools.values())), views) if len(self.pools) == 1 else None

    def same_dice(self) -> Found | None:
        """Closed forms and series for dice that are all alike."""
        if not (found := self.views()):
            return None
        (dice, steps), views = facts.steps_of(found[0]), found[1]
        if not (isinstance(dice, Dice) and isinstance(die := dice.die, Die) and can_follow(steps)):
            return None
        count, steps = _count(dice), [_for_die(step, die) for step in steps]
        for step in steps:
            if isinstance(step, ThrowAgain) and count:
                step.refuse_endless(die, count)
        is_tested = len(views) > 1 and any(self.tests) and not all(view.is_additive for view in views)
        if is_tested and self.work.quick and (rows := self.face_by_face()):
            return rows
        return SameDice(die, steps, views, self.work, self.marks_added).of(count)

    def group(self) -> Found | None:
        """Ranking the values of independent rolls."""
        if (
            not (found := self.views())
            or not isinstance(group := found[0], Group)
            or len(found[1]) > 1
            or not found[1][0].score
        ):
            return None
        kinds = {member: self.solver.weights(member) for member in dict.fromkeys(group.members)}
        return keeping.among_members([kinds[member] for member in group.members], found[1][0], self.work)

    def pool_by_pool(self) -> Found | None:
        """Points that are added up over several pools."""
        shares = [
            list(_shares(look.pool, look.score))
            if isinstance(look, Scored) and isinstance(look.score, Points)
            else [None]
            for look in self.looks
        ]
        if not self.work.quick or len(self.pools) < 2 or any(None in each for each in shares):
            return None
        rows: Rows = {(0,) * len(shares): 1}
        for name, pool in self.pools.items():
            own = [
                (place, share[1])
                for place, each in enumerate(shares)
                for share in each
                if share and share[0] is name
            ]
            looks = tuple(dict.fromkeys(Scored(_POOL, score) for _, score in own))
            columns = [
                [looks.index(Scored(_POOL, score)) for at, score in own if at == place]
                for place in range(len(shares))
            ]
            alone = as_rows(self.solver.answer(Question(((_POOL, pool),), looks)))
            part = mapped(alone, lambda row: tuple([sum([row[n] for n in column]) for column in columns]))  # noqa: B023
            for place, (each, tests) in enumerate(zip(shares, self.tests, strict=False)):
                if tests and len(shares) > 1 and all(share and share[0] is name for share in each):
                    part = _told_apart(part, place, tests)
            rows = crossed(rows, part, lambda a, b: tuple(map(add, a, b)), self.work, 4 + len(shares))
        if len(shares) > 1:
            return rows
        found = as_weights(rows)
        means = [
            self.solver.weights(Scored(self.pools[share[0]], share[1])).mean()
            for share in shares[0]
            if share and found.unknown
        ]
        found.whole_mean = sum(filter(None, means)) if means and None not in means else None
        return found

    def face_by_face(self) -> Found | None:
        """Any look at independent dice and at cards."""
        if not self.work.quick:
            return None
        each = [self._blocks(pool) for pool in self.pools.values()]
        blocks = [block for found in each for block in found or ()]
        if None in each or sum(len(block.faces) > 1 for block in blocks) > keeping.MOST_BLOCKS + 1:
            return None
        if (ordered := keeping.with_one_tail([self._without_idle_marks(block) for block in blocks])) is None:
            return None
        rest = iter(ordered)
        pools = {
            name: [next(rest) for _ in found or ()] for name, found in zip(self.pools, each, strict=True)
        }
        looks = self.looks
        if whole := self._one_mixture():  # then it does not matter which part a die is from
            pools, looks = {_POOL: list(ordered)}, [replaced(look, {whole: _POOL}) for look in looks]
        return visits.face_by_face(pools, looks, self.tests, self.work)

    def _blocks(self, pool: Node) -> list[Block] | None:
        source, steps = facts.steps_of(pool)
        if any(_marks_added(step) or isinstance(step, Only) or not treats_dice_alone(step) for step in steps):
            return None
        if isinstance(source, Draw) and isinstance(source.deck, Laid):
            return None if steps else [Block(_count(source), Counter(source.deck.shows), drawn=True)]
        if isinstance(source, Dice) and isinstance(source.die, Die):
            self.work.hold(5 * len(source.die.faces))
            blocks = [Block(_count(source), source.die.weights(source.die))]
        elif isinstance(source, Laid):
            blocks = [Block(n, {die: 1}) for die, n in Counter(source.shows).items()]
        elif isinstance(source, Group):
            alike = Counter(source.members).items()
            blocks = [
                Block(n, mapped(self.solver.spread(one), lambda value: (value, UNMARKED))) for one, n in alike
            ]
        else:
            return None
        return [self._stepped(block, steps) if steps else block for block in blocks if block.dice]

    def _stepped(self, block: Block, written: Sequence[Any]) -> Block:
        die = next(iter(block.faces))[1].die
        steps: list[Any] = [_for_die(step, die) for step in written]
        for step in steps:
            if isinstance(step, ThrowAgain):
                step.refuse_endless(die, block.dice)
        return block._replace(
            faces=DieByDie(die, False, self.work, marks_die=True).changed(block.faces, steps)
        )

    def _without_idle_marks(self, block: Block) -> Block:
        """Faces that no look can tell apart are one."""
        parts = [part for look in self.looks for part in facts.walk(look)]
        if any(kind_of(look).form == "pool" for look in self.looks):
            return block
        wanted = {name for part in parts for name in _symbols_read(part)}
        keeps = any(isinstance(part, Stepped) and isinstance(part.step, Keep) for part in parts)
        is_whole = any(isinstance(part, Without) for part in parts) or (keeps and bool(wanted))

        def plain(die: Any) -> Any:
            symbols = (
                die[1].symbols if is_whole else tuple(each for each in die[1].symbols if each[0] in wanted)
            )
            return die[0], die[1]._replace(symbols=symbols, die=NO_DIE)

        return block._replace(faces=mapped(block.faces, plain))

    def wave_by_wave(self) -> Found | None:
        """Dice that are thrown again by a rule for the whole pool."""
        found = self.views()
        if found and isinstance(found[0], Stepped) and isinstance(found[0].step, ThrowAgain):
            return hands_of(found[0], found[1], self._dice_of, self.marks_added, self.work)
        return None

    def _one_mixture(self) -> Node | None:
        """The mixture of all the pools, if it is all that is looked at."""
        source, *others = {source_and_steps(look)[0] for look in self.looks}
        is_whole = isinstance(source, Mixed) and Counter(source.pools) == Counter(self.pools.keys())
        return source if is_whole and not others and self.work.quick else None

    def _kept_of_all(self) -> tuple[Node, Keep] | None:
        """That mixture, if every look starts by keeping the same few of its dice."""
        keep, *others = {next(iter(source_and_steps(look)[1]), None) for look in self.looks}
        source = self._one_mixture()
        return (source, keep) if source and not others and isinstance(keep, Keep) and not keep.drop else None

    def best_of_each(self) -> Found | None:
        """The highest die of a mixed pool is the highest of each part's highest."""
        if (
            not (found := self._kept_of_all())
            or found[1].number != 1
            or self.looks != [Scored(Stepped(*found))]
        ):
            return None
        if any(ends(pool_bounds(pool)[0])[0] < 1 for pool in self.pools.values()):
            return None
        tables = [self.solver.weights(Scored(Stepped(pool, found[1]))) for pool in self.pools.values()]
        return arithmetic.operate("max" if found[1].highest else "min", tables, self.work)

    def one_at_a_time(self) -> Found | None:
        """The highest or the lowest few of many kinds of dice. Only as many of each need be remembered."""
        if not (found := self._kept_of_all()):
            return None
        source, keep = found
        each = (self._hands(pool, View((keep,), None)) for pool in self.work.paced([*self.pools.values()]))
        hands = reduce(lambda a, b: crossed(a, b, partial(kept_of_both, keep), self.work, 15), each)
        return every_hand({_POOL: hands}, [replaced(look, {source: _POOL}) for look in self.looks], self.work)

    def hand_by_hand(self) -> Found:
        """The general method: every hand of every pool."""
        pools = {name: self._hands(pool, View((), None)) for name, pool in self.pools.items()}
        return every_hand(pools, self.looks, self.work)

    def _hands(self, pool: Node, view: View) -> Rows:
        return hands_of(pool, [view], self._dice_of, self.marks_added, self.work)

    def _dice_of(self, pool: Node, views: Sequence[View]) -> Rows | None:
        """What `hands_of` need not work out for itself."""
        source, steps = facts.steps_of(pool)
        if isinstance(pool, Group):
            return keeping.one_at_a_time(list(map(self.solver.weights, pool.members)), views, self.work)
        if isinstance(source, Dice) and isinstance(die := source.die, Die) and can_follow(steps):
            steps = [_for_die(step, die) for step in steps]
            for step in steps:
                if isinstance(step, ThrowAgain) and _count(source):
                    step.refuse_endless(die, _count(source))
            return as_rows(SameDice(die, steps, views, self.work, self.marks_added).of(_count(source)))
        if isinstance(pool, Mixed | Without):
            look: Node = pool
            for keep in views[0].keeps:
                look = Stepped(look, keep)
            return as_rows(self.solver.answer(Question((), (look,), (), self.marks_added)))
        return None


METHODS: Sequence[Callable[[Plan], Found | None]] = (
    Plan.same_dice,
    Plan.group,
    Plan.pool_by_pool,
    Plan.best_of_each,
    Plan.face_by_face,
    Plan.wave_by_wave,
    Plan.one_at_a_time,
    Plan.hand_by_hand,
)
_POOL = Name("", Laid(()))


def _is_source(node: Node) -> bool:
    if isinstance(node, Stepped):
        return isinstance(node.step, ThrowAgain) or (
            isinstance(node.step, Clamp) and _is_of_one_source(node.pool)
        )
    return isinstance(node, Dice | Draw | Group | Laid)


def _is_of_one_source(pool: Node) -> bool:
    return isinstance(facts.steps_of(pool)[0], Dice | Draw | Group | Laid)


def _count(source: Dice | Draw) -> int:
    assert isinstance(source.count, Constant)
    return dice_count(source.count.value)


def _for_die(step: Step, die: Die) -> Step:
    is_condition = isinstance(step, ThrowAgain) and isinstance(step.selector, Condition)
    return step.but(selector=step.selector.for_die(die)) if is_condition else step  # type: ignore[union-attr]


def _marks_added(step: Step) -> bool:
    return isinstance(step, ThrowAgain) and step.marks_added


def _counts_added(score: object) -> bool:
    if isinstance(score, Revalued):
        return any(NotAdded() in case.tests for case in score.cases)
    return (
        _counts_added(score.score)
        if isinstance(score, Through)
        else isinstance(score, Count) and bool(score.added)
    )


def _told_apart(rows: Rows, place: int, tests: Sequence[tuple[str, Any]]) -> dict[tuple[Any, ...], int]:
    """One value stands for all that answer a look's comparisons alike."""
    first: dict[tuple[Any, ...], Any] = {}
    standing = {
        value: first.setdefault(tuple([estimate(sign, [value, number]) for sign, number in tests]), value)
        for value in {row[place] for row in rows}
    }
    return mapped(rows, lambda row: (*row[:place], standing[row[place]], *row[place + 1 :]))


def _shares(pool: Node, score: Points) -> Iterator[tuple[Node, Points] | None]:
    """Each pool that gives points, and how it scores. `None` for a part whose dice do not score alone."""
    if isinstance(pool, Mixed):
        for part in pool.pools:
            yield from _shares(part, score)
    elif isinstance(pool, Stepped) and isinstance(pool.step, Only | Clamp):
        yield from _shares(pool.pool, Through((pool.step,), score))
    else:
        yield (pool, score) if isinstance(pool, Name) else None


def _symbols_read(part: Any) -> Iterator[str]:
    if isinstance(part, Which):
        yield from (name for face in part.faces for name, _ in face)
    if isinstance(part, Symbol):
        yield part.name
    elif isinstance(part, Condition):
        yield from part.symbols
    elif isinstance(part, Scored | Stepped):
        yield from _symbols_read(part.contents()[1])
    elif isinstance(part, tuple | Count | Only | Through):
        for each in part if isinstance(part, tuple) else part.contents():
            yield from _symbols_read(each)
