"""Shortcuts for a whole question about pools. `planner.py` has the order in which they are tried."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any, cast

from boxcars.exact.algebra import arithmetic
from boxcars.exact.algebra.weights import Found, Rows, Weights, as_rows, as_weights, crossed, mapped
from boxcars.exact.general.die_by_die import DieStep
from boxcars.exact.general.hands import Hand, after_step, every_hand
from boxcars.exact.general.names import Question
from boxcars.exact.general.pools import PointsAfterSteps, Pools, count_of, source_and_steps, steps_for
from boxcars.exact.general.simplify import replaced
from boxcars.exact.shortcuts import keeping, merging, visits
from boxcars.exact.shortcuts.series import SeriesDieByDie
from boxcars.exact.shortcuts.visits import Block
from boxcars.model import facts
from boxcars.model.dice import NO_DIE, Die, Marks, Shown
from boxcars.model.kinds import kind_of, pool_bounds
from boxcars.model.numbers import ANYTHING, Span, ends, estimate
from boxcars.model.scores import Points
from boxcars.model.steps import Clamp, Keep, Only, Step, ThrowAgain
from boxcars.model.tree import Dice, Draw, Group, KnownDice, Mixed, Name, Node, Scored, Stepped

_POOL = Name("", KnownDice(()))


def compared_looks(asked: Pools) -> Found | None:
    """Solve several patterns in one pool that are only compared, before listing its hands."""
    found = asked.views()
    if not found or len(found[1]) < 2 or not any(asked.tests) or all(view.is_additive for view in found[1]):
        return None
    return face_by_face(asked)


def group(asked: Pools) -> Found | None:
    """Solve one score of a group, by ranking the odds of its members."""
    match asked.views():
        case Group() as pool, [view] if view.score:
            return keeping.among_members(_kinds_in(pool, asked), view, asked.work)
    return None


def _kinds_in(pool: Group, asked: Pools) -> list[tuple[Weights, int]]:
    return [(asked.solver.weights(member), copies) for member, copies in Counter(pool.members).items()]


def pool_by_pool(asked: Pools) -> Found | None:
    """Solve points that add up over several pools, as in `pool(3d6, 2d8) count>=5`, a pool at a time."""
    shares = [found for look in asked.looks if (found := _shares(look))]
    if len(asked.pools) < 2 or len(shares) < len(asked.looks):
        return None
    rows: Rows = {(0,) * len(shares): 1}
    for name, pool in asked.pools.items():
        part = _points_of(pool, [[score for owner, score in each if owner is name] for each in shares], asked)
        for place, (each, tests) in enumerate(zip(shares, asked.tests, strict=False)):
            if tests and len(shares) > 1 and all(owner is name for owner, _ in each):
                part = _told_apart(part, place, tests)
        rows = crossed(rows, part, lambda a, b: tuple(map(add, a, b)), asked.work)
    if len(shares) > 1:
        return rows
    table = as_weights(rows)
    if table.unknown:
        means = [asked.solver.weights(Scored(asked.pools[owner], score)).mean() for owner, score in shares[0]]
        table.true_mean = None if None in means else sum(filter(None, means))
    return table


def _shares(look: Node) -> list[tuple[Node, Points]] | None:
    """Return each pool that gives a look points, with how it scores, if every die scores alone."""
    if not (isinstance(look, Scored) and isinstance(look.score, Points)):
        return None
    found: list[tuple[Node, Points]] = []
    waiting = [(look.pool, look.score)]
    while waiting:
        pool, score = waiting.pop()
        if isinstance(pool, Mixed):
            waiting += [(part, score) for part in reversed(pool.pools)]
        elif isinstance(pool, Stepped) and isinstance(pool.step, Only | Clamp):
            waiting.append((pool.pool, PointsAfterSteps((pool.step,), score)))
        elif isinstance(pool, Name):
            found.append((pool, score))
        else:
            return None
    return found


def _points_of(pool: Node, scores: Sequence[Sequence[Points]], asked: Pools) -> Rows:
    """Return the odds of the points that one pool gives to each look, whose scores of it are given."""
    places = {score: place for place, score in enumerate({score: None for each in scores for score in each})}
    looks = tuple(Scored(_POOL, score) for score in places)
    columns = [[places[score] for score in each] for each in scores]
    alone = as_rows(asked.solver.answer(Question(((_POOL, pool),), looks)))
    return mapped(alone, lambda row: tuple([sum([row[n] for n in column]) for column in columns]), asked.work)


def best_of_each(asked: Pools) -> Found | None:
    """Solve the highest die of a mixed pool as the highest of each part's highest. The lowest is alike."""
    if not (found := _kept_of_all(asked)) or found[1].number != 1 or asked.looks != [Scored(Stepped(*found))]:
        return None
    if any(ends(pool_bounds(pool)[0])[0] < 1 for pool in asked.pools.values()):
        return None
    tables = [asked.solver.weights(Scored(Stepped(pool, found[1]))) for pool in asked.pools.values()]
    return arithmetic.operate("max" if found[1].highest else "min", tables, asked.work)


def one_kind_at_a_time(asked: Pools) -> Found | None:
    """Solve the highest or the lowest few of many kinds of dice, remembering only as many as are kept."""
    if not (found := _kept_of_all(asked)):
        return None
    mixture, keep = found

    def kept(first: Hand, second: Hand) -> Hand:
        if isinstance(first, Span) or isinstance(second, Span):
            return ANYTHING
        return after_step(keep, tuple(sorted(first + second)))

    each = (asked.hands_of(Stepped(pool, keep)) for pool in asked.work.each(asked.pools.values()))
    hands = reduce(lambda a, b: crossed(a, b, kept, asked.work), each)
    return every_hand({_POOL: hands}, [replaced(look, {mixture: _POOL}) for look in asked.looks], asked.work)


def _one_mixture(asked: Pools) -> Node | None:
    """Return the mixture of all the pools, if it is all that is looked at."""
    source, *others = {source_and_steps(look)[0] for look in asked.looks}
    is_whole = isinstance(source, Mixed) and Counter(source.pools) == Counter(asked.pools.keys())
    return source if is_whole and not others else None


def _kept_of_all(asked: Pools) -> tuple[Node, Keep] | None:
    """Return that mixture and the keep, if every look starts by keeping the same few of its dice."""
    keep, *others = {next(iter(source_and_steps(look)[1]), None) for look in asked.looks}
    source = _one_mixture(asked)
    return (source, keep) if source and not others and isinstance(keep, Keep) and not keep.drop else None


def face_by_face(asked: Pools) -> Found | None:
    """Solve any look at a few kinds of independent dice or cards, by visiting each worth."""
    each = [_blocks(pool, asked) for pool in asked.pools.values()]
    blocks = [block for found in each for block in found or ()]
    if None in each or sum(len(block.faces) > 1 for block in blocks) > keeping.MOST_BLOCKS + 1:
        return None
    if (ordered := keeping.with_one_tail(without_idle_marks(blocks, asked.looks))) is None:
        return None
    rest = iter(ordered)
    pools = {name: [next(rest) for _ in found or ()] for name, found in zip(asked.pools, each, strict=True)}
    looks = asked.looks
    if whole := _one_mixture(asked):  # then it does not matter which part a die is from
        pools, looks = {_POOL: list(ordered)}, [replaced(look, {whole: _POOL}) for look in looks]
    return visits.face_by_face(pools, looks, asked.tests, asked.work)


def _blocks(pool: Node, asked: Pools) -> list[Block] | None:
    """Return a pool as blocks of dice alike, if its steps leave the dice independent and as many."""
    source, steps = facts.steps_of(pool)
    if not all(isinstance(step, Clamp) or _only_rerolls(step) for step in steps):
        return None
    if isinstance(source, Draw) and isinstance(source.deck, KnownDice):
        return None if steps else [Block(count_of(source), Counter(source.deck.shows), drawn=True)]
    if isinstance(source, Dice) and isinstance(source.die, Die):
        asked.work.hold(5 * len(source.die.faces))
        blocks = [Block(count_of(source), source.die.weights(source.die))]
    elif isinstance(source, KnownDice):
        blocks = [Block(n, {die: 1}) for die, n in Counter(source.shows).items()]
    elif isinstance(source, Group):
        blocks = [keeping.as_block(*kind) for kind in _kinds_in(source, asked)]
    else:
        return None

    def stepped(block: Block) -> Block:
        die = next(iter(block.faces))[1].die
        own = cast(list[DieStep], steps_for(die, block.dice, steps))
        return block._replace(faces=SeriesDieByDie(die, False, asked.work, True).changed(block.faces, own))

    return [stepped(block) if steps else block for block in blocks if block.dice]


def _only_rerolls(step: Step) -> bool:
    return isinstance(step, ThrowAgain) and step.is_die_by_die and not step.marks_added


def without_idle_marks(blocks: list[Block], looks: Sequence[Node]) -> list[Block]:
    """Make one of the faces that no look can tell apart."""
    if any(kind_of(look).form == "pool" for look in looks):
        return blocks
    keeps_symbols = any(map(merging.reads_symbols, looks))

    def plain(die: Shown) -> Shown:
        worth, marks = die
        return worth, Marks(marks.symbols if keeps_symbols else (), NO_DIE, marks.added)

    return [block._replace(faces=mapped(block.faces, plain)) for block in blocks]


def _told_apart(rows: Rows, place: int, tests: Sequence[tuple[str, Any]]) -> dict[tuple[Any, ...], int]:
    """Let one value stand for all that answer a look's comparisons alike."""
    first: dict[tuple[Any, ...], Any] = {}
    standing = {
        value: first.setdefault(tuple([estimate(sign, [value, number]) for sign, number in tests]), value)
        for value in {row[place] for row in rows}
    }
    return mapped(rows, lambda row: (*row[:place], standing[row[place]], *row[place + 1 :]))
