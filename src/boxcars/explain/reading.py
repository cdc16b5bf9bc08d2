"""A roll in plain words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeGuard, assert_never

from boxcars.explain.values import ROUNDS, by_suit, counted, duration, outcome, shown, spaced
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import ROOT_PLACES
from boxcars.model.scores import TOTAL, Revalued, Score, Which
from boxcars.model.steps import Keep, adds_dice
from boxcars.model.tree import (
    Beats,
    Chosen,
    Constant,
    Deck,
    Dice,
    Draw,
    Field,
    GameRoll,
    Given,
    Group,
    If,
    KnownDice,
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
    Redrawn,
    Refusal,
    Scored,
    Stepped,
    Text,
    Until,
    Versus,
    Without,
)
from boxcars.notation.spelling import in_runs, spell_die

_LONGEST_UNWRITTEN = 160
COMPARED = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "equal to"}
_RELATIONS = COMPARED | {"same": "equal to"}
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
        case Constant(value=str()):
            return f'"{node.value}"'
        case Constant():
            return shown(outcome(node.value, kind_of(node)))
        case Scored():
            return _scored(node.pool, node.score)
        case Dice() | Deck() | Draw() | Group() | Mixed() | Without() | Stepped():
            return _scored(node, None)
        case Beats():
            return f"how many of {_part(node.pool)} beat {_part(node.other)}, highest against highest"
        case Operation():
            return _operation(node)
        case Text():
            return _text(node)
        case Name():
            return spaced(node.label) or "it"
        case Labelled():
            return f"{_part(node.roll)} [{node.label}]"
        case Member():
            return reading(node.roll)
        case If():
            return _branches(node)
        case Chosen():
            return f"the choice of {' or '.join(node.choice.labels)}"
        case Let():
            return _let(node)
        case Given():
            repeated = f"{reading(node.body)}, thrown again until {_statement(node.condition)}"
            return "; ".join([*_naming(node.naming), repeated, *_spent("throw", [node])])
        case Loop():
            return _loop(node)
        case Record():
            if _has_tallies(node) or len(node.values) == 1:
                return reading(node.values[0])
            return f"{listed(map(_part, node.values))} together"
        case Field():
            tally = kind_of(node.record).labels[node.place]
            return f"the {spaced(tally)} of {_part(node.record)}" if tally else reading(node.record)
        case GameRoll():
            return f"{node.wording.title}: {', '.join(_phrases(node))}"
        case Versus():
            return _versus(node)
        case Until():
            return _until(node)
        case Refusal():
            return "a refusal"
        case KnownDice() | Redrawn():
            raise TypeError("Only the odds and the simulation make this node, and they word none.")
        case _:
            assert_never(node)


def _text(node: Text) -> str:
    match node.values:
        case (Scored(pool, Which()),):
            return _scored(pool, None)
    blanks = (f"({reading(value)}){slot.after}" for value, slot in zip(node.values, node.slots, strict=True))
    return f'"{node.opening}{"".join(blanks)}"'


def _let(node: Let) -> str:
    match node:
        case Let(((Name(label=""), GameRoll() as game),), Record(labels)):
            return f"{reading(game)}; its {spaced(listed(labels))} together"
        case Let(body=If() as options) if chosen := facts.choice_of(node):
            aim = "best chance" if chosen.choice.is_of_chances else "highest mean"
            among = listed(_part(dict[Node, Node](node.naming).get(then, then)) for _, then in options.lines)
            return f"whichever has the {aim} of {among}"
        case Let(shuffles=True):
            return f"{reading(node.body)}, drawn anew"
    *naming, (name, value) = node.naming
    result = node.body.values[0] if _has_tallies(node.body) else node.body
    if result in (name, Scored(name, TOTAL)):  # the last name would only be said twice
        return "; ".join([*_naming(tuple(naming)), reading(value)])
    return "; ".join([*_naming(node.naming), reading(node.body)])


def _has_tallies(node: Node) -> TypeGuard[Record]:
    """Return whether the node is a game roll's value with its tallies."""
    return isinstance(node, Record) and not node.labels[0]


def _naming(naming: Naming, verb: str = "is") -> list[str]:
    return [
        f"{reading(name)} {verb} {reading(value)}" if name.label else reading(value) for name, value in naming
    ]


def _branches(node: If) -> str:
    said = [
        f"{_part(then)} if {_statement(when)}" for when, then in node.cases if not isinstance(then, Refusal)
    ]
    if not isinstance(node.otherwise, Refusal):
        said.append(f"otherwise {_part(node.otherwise)}" if said else _part(node.otherwise))
    return ", ".join(said)


def _loop(node: Loop) -> str:
    start = listed(f"{reading(name)} at {_part(value)}" for name, value in node.state)
    changes = _naming(node.turn.naming, "becomes") if isinstance(node.turn, Let) else []
    turn = f", in which {listed(changes)}" if changes else ""
    whole = f"turns that start with {start}{turn}, until {_statement(node.stop)}"
    return "; ".join([whole, *_spent("turn", [node.turn])])


def _statement(test: Node) -> str:
    """Return a test as the statement that holds when it is true: `1d6 is at least 4`."""
    if isinstance(test, Operation) and test.op in ("and", "or", "both", "either"):
        parts = [f"({_statement(each)})" if _is_logic(each) else _statement(each) for each in test.operands]
        return f" {'and' if test.op in ('and', 'both') else 'or'} ".join(parts)
    if isinstance(test, Operation) and test.op == "not":
        return f"not ({_statement(test.operands[0])})"
    if isinstance(test, Operation) and test.op in _RELATIONS:
        left, right = test.operands
        subject = reading(left) if _is_simple_sum(left) else _part(left)
        return f"{subject} is {_RELATIONS[test.op]} {_part(right)}"
    return _until(test, lead="") if isinstance(test, Until) else reading(test)


def _is_logic(node: Node) -> bool:
    return isinstance(node, Operation) and node.op in ("and", "or", "both", "either")


def _part(node: Node) -> str:
    """Return the reading, in brackets wherever it could run into the words around it."""
    if isinstance(node, Scored) and _is_simple_sum(node):
        return _source(node.pool)
    words = reading(node)
    is_whole = isinstance(node, Labelled | Constant | Text | Name | Deck)
    return words if " " not in words or is_whole else f"({words})"


def _phrases(game: GameRoll) -> Sequence[str]:
    """Return a game roll's reading, phrase by phrase. A file that gives none gets a short one made for it."""
    if game.wording.reading:
        return [phrase for line in game.wording.reading for phrase in line.split(", ")]
    if facts.effort(game) < _LONGEST_UNWRITTEN and len(whole := reading(game.body)) <= _LONGEST_UNWRITTEN:
        return [whole]
    dice = [node for node in facts.walk(game.body) if isinstance(node, Dice | Draw)]
    said = list(dict.fromkeys(map(_briefly, dice)))
    whole = f"a roll of {listed([*said[:4], 'others'] if len(said) > 4 else said or ['no dice'])}"
    if any(isinstance(node, Loop) for node in facts.walk(game.body, into_games=False)):
        whole += ", turn by turn"
    return [whole[:_LONGEST_UNWRITTEN]]


def _briefly(node: Dice | Draw) -> str:
    if isinstance(node, Draw):
        decks = [die.name for die in kind_of(node).dice if die.is_deck]
        return f"cards from {spaced(decks[0])}" if decks else "cards"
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
            return f"{listed(map(_part, node.pools))} as one pool"
        case Without():
            return f"{_part(node.pool)} less each die that one of {_part(node.other)} cancels"
    return _part(node)


def _scored(pool: Node, score: Score | None) -> str:
    source, steps = facts.steps_of(pool)
    said = [_source(source), *(step.phrase() for step in steps)]
    if isinstance(source, Dice | Draw):
        is_one = source.count == Constant(1) and not any(map(adds_dice, steps))
    elif isinstance(source, Group):
        is_one = len(source.members) == 1
    else:
        is_one = isinstance(source, Name) and not steps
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
    if _is_logic(node) or op in _RELATIONS:
        return f"whether {_statement(node)}"
    if op == "rem":
        return f"{_operation(node.but(op='%'))}, with the sign of the first"
    if op == "pow":
        return f"{_operation(node.but(op='^'))}, to {ROOT_PLACES} decimal places"
    if suited := by_suit(node):
        pool, score, suits = suited
        return f"{_scored(pool, score)}, within the best of {listed(suit.faces_in_words() for suit in suits)}"
    if op in ("min", "max"):
        return f"the {'lowest' if op == 'min' else 'highest'} of {listed(map(_part, operands))}"
    words = [_part(operands[0])]
    for operand in operands[1:]:
        if isinstance(operand, Operation) and (op, operand.op) in (("+", "negative"), ("*", "inverse")):
            inner = _part(operand.operands[0])
            words.append(f"minus {inner}" if op == "+" else f"divided exactly by {inner}")
        else:
            words.append(f"{_JOINERS[op]} {_part(operand)}")
    return " ".join(["what", *words] if op == "%" else words)


def _is_simple_sum(node: Node) -> bool:
    if isinstance(node, Scored):
        dice = node.pool
        is_plain = isinstance(dice, Dice) and isinstance(dice.die, Die) and isinstance(dice.count, Constant)
        return is_plain and node.score == TOTAL and not kind_of(dice).dice[0].rerolls
    return isinstance(node, Operation) and node.op in ("+", "*")


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _sides(*sides: Sequence[Node]) -> tuple[str, list[str], list[str]]:
    """Return the game's title, each side in words, and the phrases that all share, which are said once."""
    rolls = [member for side in sides for member in side]
    games = list(filter(None, map(facts.game_of, rolls)))
    title, shared = "", []
    if len(games) == len(rolls) and len({game.wording.title for game in games}) == 1:
        title, phrases = f"{games[0].wording.title}: ", [_phrases(game) for game in games]
        shared = [phrase for phrase in phrases[0][1:] if all(phrase in others for others in phrases)]
        own = [[phrase for phrase in said if phrase not in shared] for said in phrases]
        words = [f"{said[0]} ({', '.join(said[1:])})" if said[1:] else "".join(said) for said in own]
        names = map(facts.name_of, rolls)
        words = [f"{name}'s {said}" if name else said for name, said in zip(names, words, strict=True)]
    else:
        words = [_part(member.roll if isinstance(member, Member) else member) for member in rolls]
    members = iter(words)
    runs = [[(word, len(list(run))) for word, run in groupby(next(members) for _ in side)] for side in sides]
    return (
        title,
        [listed(word if n == 1 else f"{n} members with {word}" for word, n in run) for run in runs],
        shared,
    )


def _versus(contest: Versus) -> str:
    title, (team, opponent), shared = _sides(contest.team, [contest.opponent])
    first, *tiebreak = map(facts.style_of(contest).called, contest.compared or [""])
    ties = f"level results go to the higher {', then '.join(tiebreak)}" if tiebreak else "level results tie"
    if first:
        ties = f"whoever leads on {first} wins, and {ties}"
    if contest.best == "lowest":
        ties = f"fewer rounds win, and {ties}"
    head = (
        f"{team} against {opponent}"
        if contest.duel
        else f"how many in a team of {team} beat one roll of {opponent}"
    )
    return title + "; ".join(filter(None, [head, ", ".join(shared), ties]))


def _until(task: Until, lead: str = "whether ") -> str:
    title, (team,), shared = _sides(task.team)
    head = f"how many rounds of {team} it takes to reach {_part(task.goal)}"
    if task.within is not None:
        within = (
            counted(task.within.value, ROUNDS)
            if isinstance(task.within, Constant)
            else f"{_part(task.within)} rounds"
        )
        head = f"{lead}rounds of {team} reach {_part(task.goal)} within {within}"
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
