"""A roll in plain words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeGuard

from boxcars.explain.values import ROUNDS, by_suit, counted, duration, outcome, shown
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS, ROOT_PLACES
from boxcars.model.scores import TOTAL, Revalued, Score, Which
from boxcars.model.steps import Keep, adds_dice
from boxcars.model.tree import (
    Beats,
    Constant,
    Deck,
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
    Naming,
    Node,
    Operation,
    Record,
    Refusal,
    Scored,
    Text,
    Until,
    Versus,
    Without,
)
from boxcars.notation.spelling import in_runs, spell_die

_LONGEST_UNWRITTEN = 160
COMPARED = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "equal to"}
_JOINERS = {"+": "plus", "*": "times", "%": "leaves over when divided by", "^": "to the power of"}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "trunc": "{}, rounded toward zero",
    "round": "{}, rounded to the nearest, halves up",
    "abs": "{}, without its sign",
    "negative": "minus {}",
    "inverse": "1 divided by {}",
    "not": "not {}",
}


@remembered
def reading(node: Node) -> str:
    match node:
        case Constant():
            return (
                f'"{node.value}"'
                if isinstance(node.value, str)
                else shown(outcome(node.value, kind_of(node)))
            )
        case Scored():
            return _scored(node.pool, node.score)
        case Operation():
            return _operation(node)
        case Name():
            return node.label.replace("_", " ") or "it"
        case Labelled():
            return f"{_part(node.roll)} [{node.label}]"
        case Member():
            return reading(node.roll)
        case Field():
            tally = kind_of(node.record).labels[node.place].replace("_", " ")
            return f"the {tally} of {_part(node.record)}" if tally else reading(node.record)
        case GameRoll():
            return f"{node.wording.title}: {', '.join(_phrases(node))}"
        case Versus():
            return _versus(node)
        case Until():
            return _until(node)
    return _form(node) or _scored(node, None)


def _form(node: Node) -> str | None:
    match node:
        case If():
            return _branches(node)
        case Let(((Name(label=""), GameRoll() as game),), Record(labels)):
            return f"{reading(game)}; its {_listed(labels).replace('_', ' ')} together"
        case Let(shuffles=True):
            return f"{reading(node.body)}, drawn anew"
        case Let():
            *naming, (name, value) = node.naming
            if (node.body.values[0] if _has_tallies(node.body) else node.body) is name:
                return "; ".join([*_naming(tuple(naming)), reading(value)])
            return "; ".join([*_naming(node.naming), reading(node.body)])
        case Given():
            condition = f"thrown again until {_statement(node.condition)}"
            return "; ".join(
                [*_naming(node.naming), f"{reading(node.body)}, {condition}", *_spent("throw", [node])]
            )
        case Record():
            values = node.values[:1] if _has_tallies(node) else node.values
            return f"{_listed(map(_part, values))} together" if values[1:] else reading(values[0])
        case Loop():
            return _loop(node)
        case Text(values=(Scored(pool, Which()),)):
            return _scored(pool, None)
        case Text():
            blanks = (
                f"({reading(value)}){slot.after}" for value, slot in zip(node.values, node.slots, strict=True)
            )
            return f'"{node.opening}{"".join(blanks)}"'
        case Beats():
            return f"how many of {_part(node.pool)} beat {_part(node.other)}, highest against highest"
        case Refusal():
            return "a refusal"
    return None


def _has_tallies(node: Node) -> TypeGuard[Record]:
    """Whether it is a game roll's value with its tallies."""
    return isinstance(node, Record) and not node.labels[0]


def _naming(naming: Naming, verb: str = "is") -> list[str]:
    return [f"{reading(name)} {verb} " * bool(name.label) + reading(value) for name, value in naming]


def _branches(node: If) -> str:
    said = [
        f"{_part(then)} if {_statement(when)}" for when, then in node.cases if not isinstance(then, Refusal)
    ]
    if not isinstance(node.otherwise, Refusal):
        said.append(f"otherwise {_part(node.otherwise)}" if said else _part(node.otherwise))
    return ", ".join(said)


def _loop(node: Loop) -> str:
    start = _listed(f"{reading(name)} at {_part(value)}" for name, value in node.state)
    changes = _naming(node.turn.naming, "becomes") if isinstance(node.turn, Let) else []
    turn = f", in which {_listed(changes)}" if changes else ""
    whole = f"turns that start with {start}{turn}, until {_statement(node.stop)}"
    return "; ".join([whole, *_spent("turn", [node.turn])])


def _statement(test: Node) -> str:
    """A test as what holds when it is true."""
    if isinstance(test, Operation) and test.op in ("and", "or", "both", "either"):
        parts = [f"({_statement(each)})" if _is_logic(each) else _statement(each) for each in test.operands]
        return f" {'and' if test.op in ('and', 'both') else 'or'} ".join(parts)
    if isinstance(test, Operation) and test.op == "not":
        return f"not ({_statement(test.operands[0])})"
    return reading(test).removeprefix("whether ")


def _is_logic(node: Node) -> bool:
    return isinstance(node, Operation) and node.op in ("and", "or", "both", "either")


def _part(node: Node) -> str:
    """The reading, in brackets wherever it could run into the words around it."""
    words = reading(node)
    if isinstance(node, Scored) and _is_simple_sum(node):
        return words.removeprefix("the total of ")
    is_whole = isinstance(node, Labelled | Constant | Text | Name | Deck)
    return words if " " not in words or is_whole else f"({words})"


def _phrases(game: GameRoll) -> Sequence[str]:
    if game.wording.reading:
        return [phrase for line in game.wording.reading for phrase in line.split(", ")]
    if facts.effort(game) < _LONGEST_UNWRITTEN and len(whole := reading(game.body)) <= _LONGEST_UNWRITTEN:
        return [whole]
    dice = [node for node in facts.walk(game.body) if isinstance(node, Dice | Draw)]
    said = list(dict.fromkeys(map(_briefly, dice)))
    listed = _listed([*said[:4], *["others"] * (len(said) > 4)] or ["no dice"])
    has_turns = any(isinstance(node, Loop) for node in facts.walk(game.body, into_games=False))
    return [f"a roll of {listed}{', turn by turn' * has_turns}"[:_LONGEST_UNWRITTEN]]


def _briefly(node: Dice | Draw) -> str:
    if isinstance(node, Draw):
        decks = [die.name for die in kind_of(node).dice if die.is_deck]
        return f"cards from {decks[0].replace('_', ' ')}" if decks else "cards"
    is_plain = isinstance(node.count, Constant) and isinstance(node.die, Die)
    return _source(node) if is_plain else "more dice"


def _source(node: Node) -> str:
    match node:
        case Dice(count, Die() as die):
            name = spell_die(die.but(rerolls=()))
            dice = (
                f"{_part(count)}{name}"
                if isinstance(count, Constant)
                else f"as many {name} as {_part(count)}"
            )
            return ", ".join([dice, *(f"{step.phrase()} (added dice too)" for step in die.rerolls)])
        case Dice(count, sides) if not isinstance(sides, Die):
            return (
                f"{_part(count)} {'die' if count == Constant(1) else 'dice'} "
                f"with as many sides as {_part(sides)}"
            )
        case Deck():
            return node.cards.name
        case Draw():
            return f"{_part(node.count)} drawn from {_part(node.deck)}"
        case Group():
            return "{" + ", ".join(in_runs(map(_part, node.members))) + "}"
        case Mixed():
            return f"{_listed(map(_part, node.pools))} as one pool"
        case Without():
            return f"{_part(node.pool)} less each die that one of {_part(node.other)} cancels"
    return _part(node)


def _scored(pool: Node, score: Score | None) -> str:
    source, steps = facts.steps_of(pool)
    said = [_source(source), *(step.phrase() for step in steps)]
    is_one = (
        isinstance(source, Dice | Draw) and source.count == Constant(1) and not any(map(adds_dice, steps))
    )
    is_one |= isinstance(source, Group) and len(source.members) == 1
    is_one |= not steps and isinstance(source, Name)
    keeps_one = bool(steps) and isinstance(last := steps[-1], Keep) and last.number == 1 and not last.drop
    if score == TOTAL and not (steps or is_one):
        return f"the total of {said[0]}"
    if score and not (score == TOTAL and (is_one or keeps_one)):
        said.append(score.phrase())
    if isinstance(score, Revalued) and not is_one:
        said.append(TOTAL.phrase())
    return ", ".join(said)


def _operation(node: Operation) -> str:
    op, operands = node.op, node.operands
    if op in _FUNCTIONS:
        return _FUNCTIONS[op].format(_part(operands[0]))
    if _is_logic(node):
        return f"whether {_statement(node)}"
    if op in (*COMPARISONS, "same"):
        left = reading(operands[0]) if _is_simple_sum(operands[0]) else _part(operands[0])
        return f"whether {left} is {COMPARED.get(op, 'equal to')} {_part(operands[1])}"
    if op == "rem":
        return f"{_operation(node.but(op='%'))}, with the sign of the first"
    if op == "pow":
        return f"{_operation(node.but(op='^'))}, to {ROOT_PLACES} decimal places"
    if suited := by_suit(node):
        pool, score, suits = suited
        return (
            f"{_scored(pool, score)}, within the best of {_listed(suit.faces_in_words() for suit in suits)}"
        )
    if op in ("min", "max"):
        return f"the {'lowest' if op == 'min' else 'highest'} of {_listed(map(_part, operands))}"
    words = [_part(operands[0])]
    for operand in operands[1:]:
        if isinstance(operand, Operation) and (op, operand.op) in (("+", "negative"), ("*", "inverse")):
            inner = _part(operand.operands[0])
            words.append(f"minus {inner}" if op == "+" else f"divided exactly by {inner}")
        else:
            words.append(f"{_JOINERS[op]} {_part(operand)}")
    return "what " * (op == "%") + " ".join(words)


def _is_simple_sum(node: Node) -> bool:
    if isinstance(node, Scored):
        dice = node.pool
        is_plain = isinstance(dice, Dice) and isinstance(dice.die, Die) and isinstance(dice.count, Constant)
        return is_plain and node.score == TOTAL and not kind_of(dice).dice[0].rerolls
    return isinstance(node, Operation) and node.op in "+*"


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _sides(*sides: Sequence[Node]) -> tuple[str, list[str], list[str]]:
    """The game's title, each side in words, and the rules that all members share, which are said once."""
    rolls = [member for side in sides for member in side]
    games = list(filter(None, map(facts.game_of, rolls)))
    title, shared = "", []
    if len(games) == len(rolls) and len({game.wording.title for game in games}) == 1:
        title, phrases = f"{games[0].wording.title}: ", [_phrases(game) for game in games]
        shared = [phrase for phrase in phrases[0][1:] if all(phrase in others for others in phrases)]
        own = [[phrase for phrase in said if phrase not in shared] for said in phrases]
        words = [f"{said[0]} ({', '.join(said[1:])})" if said[1:] else "".join(said) for said in own]
    else:
        words = [_part(member.roll if isinstance(member, Member) else member) for member in rolls]
    members = iter(words)
    runs = [[(word, len(list(run))) for word, run in groupby(next(members) for _ in side)] for side in sides]
    return (
        title,
        [_listed(word if n == 1 else f"{n} members with {word}" for word, n in run) for run in runs],
        shared,
    )


def _versus(contest: Versus) -> str:
    title, (team, opponent), shared = _sides(contest.team, [contest.opponent])
    first, *tiebreak = (label.replace("_", " ") for label in contest.compared or [""])
    ties = f"level results go to the higher {', then '.join(tiebreak)}" if tiebreak else "level results tie"
    if first:
        ties = f"the higher {first} wins, and {ties}"
    if contest.best == "lowest":
        ties = f"fewer rounds win, and {ties}"
    head = (
        f"{team} against {opponent}"
        if contest.duel
        else f"how many in a team of {team} beat one roll of {opponent}"
    )
    return title + "; ".join(filter(None, [head, ", ".join(shared), ties]))


def _until(task: Until) -> str:
    title, (team,), shared = _sides(task.team)
    head = f"how many rounds of {team} it takes to reach {_part(task.goal)}"
    if task.within is not None:
        within = (
            counted(task.within.value, ROUNDS)
            if isinstance(task.within, Constant)
            else f"{_part(task.within)} rounds"
        )
        head = f"whether rounds of {team} reach {_part(task.goal)} within {within}"
    if task.every:
        head += f", at {duration(1, task.every)} a round"
    return title + "; ".join(filter(None, [head, ", ".join(shared), *_spent("round", task.team)]))


def _spent(repeat: str, rolls: Sequence[Node]) -> list[str]:
    """Say what the game rolls among these cost each time that they are repeated."""
    games = (node for roll in rolls for node in facts.walk(roll, into_games=False))
    costs = Counter(cost for game in games if isinstance(game, GameRoll) for cost in game.wording.spends)
    if len(rolls) == 1:
        return [f"every {repeat} spends {cost}" for cost in costs]
    return [
        f"every {repeat}, {counted(members, ('member spends', 'members each spend'))} {cost}"
        for cost, members in costs.items()
    ]
