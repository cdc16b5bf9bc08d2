"""What can be told about a roll without throwing it."""

import math
from collections.abc import Iterator, Mapping

from boxcars import limits
from boxcars.model.dice import Die
from boxcars.model.frozen import remembered
from boxcars.model.kinds import bounds, highest, inner, kind_of, words_of
from boxcars.model.numbers import ends
from boxcars.model.steps import Step, ThrowAgain
from boxcars.model.style import NO_STYLE, Style
from boxcars.model.tree import (
    CONTEST,
    TRUTH,
    Chosen,
    Constant,
    Dice,
    Draw,
    Field,
    GameRoll,
    Given,
    Group,
    If,
    Labelled,
    Let,
    Loop,
    Member,
    Mixed,
    Name,
    Node,
    Operation,
    Record,
    Redrawn,
    Scored,
    Stepped,
    Until,
    Versus,
    children,
)

_NO_NAMES: Mapping[Name, int] = {}


def walk(node: Node, into_games: bool = True) -> Iterator[Node]:
    """Yield the node and all below it, in written order. A part that is shared comes once."""
    waiting, seen = [node], set[int]()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            yield node
            if into_games or not isinstance(node, GameRoll):
                waiting.extend(reversed(children(node)))


@remembered
def mentions(node: Node) -> Mapping[Name, int]:
    """Count how often it uses each name from outside. A use in a part that repeats counts as two."""
    if isinstance(node, Name):
        return {node: 1}
    parts = [found for child in children(node) if (found := mentions(child))]
    if not parts:
        return _NO_NAMES
    counts: dict[Name, int] = {}
    for part in parts:
        for name, count in part.items():
            counts[name] = counts.get(name, 0) + count
    for name, _ in (
        node.naming if isinstance(node, Let | Given) else node.state if isinstance(node, Loop) else ()
    ):
        counts.pop(name, 0)
    if isinstance(node, Loop):  # its starting values and its result are played once
        return counts | {
            name: 2 for name in counts if name in mentions(node.turn) or name in mentions(node.stop)
        }
    return dict.fromkeys(counts, 2) if isinstance(node, Until | Given) else counts


@remembered
def throws(node: Node) -> bool:
    """Say whether it may throw dice of its own, apart from those behind the names that it uses."""
    if isinstance(node, Dice | Draw | Redrawn) or (
        isinstance(node, Stepped) and isinstance(node.step, ThrowAgain)
    ):
        return True
    return any(map(throws, children(node)))


@remembered
def effort(node: Node) -> int:
    """Return the most nodes that playing it visits, if each of its loops and tasks has one turn."""
    if isinstance(node, If):
        return sum(effort(when) for when, _ in node.cases) + max(effort(then) for _, then in node.lines)
    return 1 + sum(map(effort, children(node)))


@remembered
def size(node: Node) -> int:
    """Return the number of its nodes, counting a shared part wherever it stands."""
    return 1 + sum(map(size, children(node)))


@remembered
def depth(node: Node) -> int:
    """Return the length of its longest chain of nodes, going on through names to what they stand for."""
    return 1 + max(map(depth, [node.like] if isinstance(node, Name) else children(node)), default=0)


def as_branches(logic: Operation) -> If:
    """Return an `and` or an `or` as the `if` that it is: a later side is played only if it is needed."""
    if logic.op == "or":
        return If(tuple((side, Constant(1)) for side in logic.operands), Constant(0))
    return If(tuple((Operation("not", (side,)), Constant(0)) for side in logic.operands), Constant(1))


def always_played(node: Node) -> tuple[Node, ...]:
    """Return the children that it is sure to play, apart from its names."""
    match node:
        case If():
            return (node.cases[0][0],)
        case Operation(op="and" | "or"):
            return node.operands[:1]
        case Let():
            return (node.body,)
        case Given():
            return (node.condition, node.body)
        case Loop():
            return (*[value for _, value in node.state], node.stop)
        case Until():
            return (node.goal,)
    return children(node)


def choice_of(node: Node) -> Chosen | None:
    """Return the choice, if this is a `best`: a name for the choice, around a branch for each option."""
    match node:
        case Let((*_, (_, Chosen() as chosen))):
            return chosen
    return None


@remembered
def needs(node: Node) -> frozenset[Name]:
    """Return the names that it is sure to use, with those behind them."""
    if isinstance(node, Name):
        return needs(node.like) | {node}
    if chosen := choice_of(node):  # dice that every option needs are still thrown after the choice
        return needs(chosen)
    found = frozenset[Name]().union(*map(needs, always_played(node)))
    if isinstance(node, If):
        later = If(node.cases[1:], node.otherwise) if 1 < len(node.cases) < 20 else None
        if later or len(node.cases) == 1:
            found |= needs(node.cases[0][1]) & needs(later or node.otherwise)
    return found


@remembered
def is_whole(node: Node) -> bool:
    """Say whether its value is sure to be a whole number."""
    match node:
        case Constant():
            return isinstance(node.value, int)
        case Operation(op="floor" | "ceil" | "round" | "trunc") | Dice():
            return True
        case Operation(op="inverse" | "pow"):
            return False
        case Operation("^", (_, exponent)) if ends(bounds(exponent))[0] < 0:
            return False
        case Name():
            return is_whole(node.like)
    return words_of(node) is not None or all(map(is_whole, children(node)))


@remembered
def first_dice(node: Node) -> int:
    """Return the most dice that a pool can start from, before any is dropped or added. A number has none."""
    if isinstance(node, Dice | Draw):
        most = highest(node.count)
        return 1 if most == math.inf else int(min(most, limits.DICE))
    if kind_of(node).form != "pool":
        return 0
    if isinstance(node, Mixed):
        return sum(map(first_dice, node.pools))
    if isinstance(node, Group):
        return len(node.members)
    return max(map(first_dice, [node.like] if isinstance(node, Name) else children(node)), default=0)


def fewest_dice(node: Node) -> int:
    """Count the dice that it is sure to throw."""
    if isinstance(node, Dice) and isinstance(node.count, Constant):
        return int(node.count.value)
    named = [value for name, value in node.naming if name in node.first] if isinstance(node, Let) else ()
    return sum(map(fewest_dice, (*named, *always_played(node))))


def fewest_rounds(node: Node) -> int:
    """Count the rounds of tasks that it is sure to play."""
    if not (isinstance(node, Until) and isinstance(node.goal, Constant)):
        return sum(map(fewest_rounds, always_played(node)))
    most = sum(map(highest, node.team))
    if node.within is None:
        limit = node.goal.value
    else:
        limit = node.within.value if isinstance(node.within, Constant) else 0
    return int(min(node.goal.value // most, limit) if most > 0 else limit) if node.goal.value else 0


def unlabelled(node: Node) -> Node:
    while isinstance(node, Labelled | Member):
        node = node.roll
    return node


@remembered
def game_of(node: Node) -> GameRoll | None:
    """Return the game roll that this is the value of."""
    node = unlabelled(node)
    node = unlabelled(node.record) if isinstance(node, Field) and node.place == 0 else node
    return node if isinstance(node, GameRoll) else None


@remembered
def style_of(node: Node) -> Style:
    """Return how the game that a roll plays shows its dice, or no style if it plays none, or several."""
    styles = [part.wording.style for part in walk(node, into_games=False) if isinstance(part, GameRoll)]
    return styles[0] if styles and all(each.labels == styles[0].labels for each in styles) else NO_STYLE


def name_of(member: Node) -> str | None:
    """Return the label that names a side of a contest, as in `(hc 2)[Scout]`."""
    roll = member.roll if isinstance(member, Member) else member
    return roll.label if isinstance(roll, Labelled) and roll.label else None


@remembered
def contest_of(node: Node) -> Versus | Until | None:
    """Return the contest that is the whole roll, so that each of its members has a hand in the trace."""
    node = unlabelled(node)
    is_task = isinstance(node, Until) and all(
        isinstance(part, Constant | None) for part in (node.goal, node.within)
    )
    return node if isinstance(node, Versus | Until) and (is_task or isinstance(node, Versus)) else None


@remembered
def only_pool(game: GameRoll) -> tuple[Name, ...]:
    """Return the name of the game roll's dice, if it has just one. A second throw of the roll has it too."""
    lets = (node for node in walk(game.body, into_games=False) if isinstance(node, Let))
    names = [name for let in lets for name, node in let.naming if throws(node)]
    is_one = len({name.label for name in names}) == 1 and kind_of(names[0]).form == "pool"
    return tuple(names) if is_one else ()


def is_rounds(node: Node) -> bool:
    """Say whether its value is the rounds that a task takes, of which fewer are better."""
    place = 0
    while not isinstance(node, Until):
        if isinstance(node, Field):
            place, node = node.place, node.record
        elif found := node.values[place] if isinstance(node, Record) else inner(node):
            node = found
        else:
            return False
    return node.within is None


@remembered
def pass_mark(node: Node) -> int | None:
    """Return the least value that counts as a success, if the roll has one."""
    if (game := game_of(node)) and game.pass_at is not None:
        return game.pass_at
    words = words_of(node)
    return len(words) - 1 if words in (TRUTH, CONTEST) else None


def steps_of(pool: Node) -> tuple[Node, list[Step]]:
    """Return where a pool's dice come from, and the steps that they go through."""
    steps = []
    while isinstance(pool, Stepped):
        steps.append(pool.step)
        pool = pool.pool
    return pool, steps[::-1]


def plain_dice(node: Node) -> Dice | None:
    """Return the dice behind a pool or its score, if all their numbers are known before the throw."""
    while isinstance(node, Scored | Stepped) and not node.numbers:
        node = node.pool
    if isinstance(node, Dice) and isinstance(node.die, Die) and isinstance(node.count, Constant):
        return node if type(node.count.value) is int and not node.count.words else None
    return None
