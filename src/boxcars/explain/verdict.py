"""Why a roll came out as it did, in words."""

from collections.abc import Iterator

from boxcars.binding.context import VALUE
from boxcars.explain.reading import COMPARED, listed
from boxcars.explain.values import (
    ROUNDS,
    Outcome,
    capital,
    counted,
    duration,
    is_number,
    outcome,
    shown,
    spaced,
    unit_of,
)
from boxcars.explain.working import arithmetic, because, behind, record_of, settled, value_of, value_text
from boxcars.model import facts
from boxcars.model.frozen import Frozen, remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS, spell_number
from boxcars.model.scores import Count
from boxcars.model.tree import (
    CONTEST,
    TRUTH,
    GameRoll,
    Group,
    Labelled,
    Node,
    Operation,
    Scored,
    Until,
    Versus,
)
from boxcars.play.player import Player, standing
from boxcars.play.trace import Hand, Worked
from boxcars.rulebook.game import VERDICT, WITH

_MOST_NAMED = 6


class Scoring(Frozen):
    """What one hand came to."""

    value: Outcome
    tallies: dict[str, Outcome]
    phrases: list[str]
    """The value and then each other tally of a game roll, in words: `2 successes`, `total 15`."""


class Verdict(Frozen):
    sentence: str
    headline: str
    is_value: bool = False
    """Whether the headline says all that the value and the sentence do."""


def passed(roll: Node, worked: Worked) -> bool | None:
    mark = facts.pass_mark(roll)
    return None if mark is None else worked.value >= mark


@remembered
def _games_and_contests(roll: Node) -> list[Node]:
    nodes = facts.walk(roll, into_games=False)
    return [node for node in nodes if isinstance(node, GameRoll | Until | Versus)]


def games_in(worked: Worked) -> Iterator[Worked]:
    """Yield the game rolls that a value comes from."""
    waiting, seen = [worked], set[int]()
    while waiting:
        if isinstance((part := waiting.pop()).node, GameRoll):
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            waiting += reversed(part.parts)


def score_of(hand: Hand) -> Scoring:
    value, inner = value_of(hand.worked), _games_and_contests(hand.roll)
    phrases = [_with_unit(value, hand.roll)]
    # Arithmetic on one game roll keeps its tallies.
    game = next(games_in(hand.worked), None) if len(inner) == 1 else None
    if not (game and isinstance(inner[0], GameRoll)):
        return Scoring(value, _plain_tallies(hand.worked, value), phrases)
    kind, fields = kind_of(game.node), record_of(game).parts
    tallies, style, is_whole = {}, inner[0].wording.style, facts.game_of(hand.roll)
    for place, name in enumerate(kind.reported[1:], 1):
        tallies[name] = tally = outcome(game.value[place], kind.fields[place])
        is_shown = style.steps is None or name in style.steps or name in kind.compared
        if is_whole and is_shown and tally is not False and fields[place].node != fields[0].node:
            phrases.append(_tally_phrase(style.called(name), tally))
    own = _own_verdict(game) if is_whole else ""
    return Scoring(value, tallies, [own] if own else phrases)


def _tally_phrase(name: str, tally: Outcome) -> str:
    if tally is True:
        return name
    return tally if isinstance(tally, str) else f"{name} {shown(tally)}"


def _plain_tallies(worked: Worked, value: Outcome) -> dict[str, Outcome]:
    """Return the tallies of a roll that is no game's."""
    worked = behind(worked, Labelled)
    if isinstance(worked.node, Scored) and not isinstance(facts.steps_of(worked.node.pool)[0], Group):
        total = sum([die.worth for die in worked.parts[0].value.kept])
        if isinstance(worked.node.score, Count):
            return {"successes": worked.value, "total": total}
        return {"total": total}
    if isinstance(value, tuple):
        return dict(zip(kind_of(worked.node).labels, value, strict=True))
    return {} if isinstance(value, (bool, str)) else {"total": value}


def _with_unit(value: Outcome, roll: Node) -> str:
    return counted(value, unit_of(roll)) if is_number(value) else shown(value)


def notes(hand: Hand) -> list[str]:
    """Return how each game roll's pool was made up."""
    if not _games_and_contests(hand.roll):
        return []
    games = (game.node for game in games_in(hand.worked))
    return [note for game in games if isinstance(game, GameRoll) for note in game.wording.notes]


def why(hand: Hand, other: Hand, contest: Versus) -> str:
    """Say what decided between two sides, as the first one would tell it."""
    unit, ours, theirs = unit_of(hand.roll), standing(contest, hand.worked), standing(contest, other.worked)
    said, other_said = (_with_unit(value_of(side.worked), side.roll) for side in (hand, other))
    level, style = [], facts.style_of(hand.roll)
    for label, own, their in zip(contest.compared or [VALUE], ours, theirs, strict=True):
        if own == their:
            counts = style.called(label) or (unit and unit[1])
            level.append(f"on {counts}" if counts else f"at {said}")
            continue
        verb = "beats" if ours > theirs else "loses to"
        if label == VALUE:
            decided = f"{said} {'against' if unit else verb} {other_said}"
        else:
            decided = f"{_tally(hand.worked, label)} {verb} {_tally(other.worked, label)}"
            if not level or contest.compared[2:] or label not in kind_of(hand.worked.node).reported:
                decided = f"{style.called(label)} {decided}"
        if level:
            return f"level {level[0]}, and {decided}"
        return f"{decided}, and fewer win" if contest.best == "lowest" else decided
    return f"level {level[0]} and on every tie-break" if level[2:] else f"level {' and '.join(level)}"


def _tally(record: Worked, name: str) -> str:
    kind = kind_of(record.node)
    return shown(outcome(record.value[place := kind.labels.index(name)], kind.fields[place]))


def verdict(roll: Node, played: Player) -> Verdict:
    """Return the roll's last sentence."""
    if contest := facts.contest_of(roll):
        said, more = _of_task(contest, played) if isinstance(contest, Until) else _of_contest(contest, played)
        return Verdict(f"{said}: {more}." if more else f"{said}.", said)
    if facts.game_of(roll):
        return _of_game(roll, played)
    value = value_text(played.worked)
    return Verdict(_of_dice(played.worked, value), value)


def _of_contest(contest: Versus, played: Player) -> tuple[str, str]:
    """Return who won, and then why or who did not."""
    *team, opponent = hands = played.hands
    if contest.duel:
        ahead, behind = hands if played.worked.value else hands[::-1]
        said = "A tie" if CONTEST[played.worked.value] == "tie" else f"{capital(ahead.name)} wins"
        return said, why(ahead, behind, contest)
    other = opponent.name if facts.name_of(contest.opponent) else "the opponent"
    said = f"{played.worked.value} of {len(team)} beat {other}"
    lost = [hand.name for hand in team if hand.outcome == CONTEST.index("lose")]
    tied = [hand.name for hand in team if hand.outcome == CONTEST.index("tie")]
    others = [
        f"{listed(names) if len(names) <= _MOST_NAMED else len(names)} {verb}"
        for names, verb in ((lost, "lost"), (tied, "tied"))
        if 0 < len(names) < len(team) or (names and verb == "tied")
    ]
    return said, ", and ".join(others)


def _of_task(task: Until, played: Player) -> tuple[str, str]:
    goal, *progress = (part.value for part in played.worked.parts)
    rounds, total = len(progress), progress[-1] if progress else 0
    time = f" ({duration(rounds, task.every)})" if task.every else ""
    state = "Done" if total >= goal else "Not done"
    return f"{state} after {counted(rounds, ROUNDS)}{time}", f"{spell_number(total)} of {goal}"


def _of_game(roll: Node, played: Player) -> Verdict:
    value, has_passed = value_of(played.worked), passed(roll, played.worked)
    if own := capital(_own_verdict(next(games_in(played.worked)))):
        is_a_count = isinstance(value, int) and not isinstance(value, bool) and value > 0
        return Verdict(_sentence(own), own, is_value=not is_a_count)
    amount, unit = _with_unit(value, roll), unit_of(roll)
    if has_passed is None or isinstance(value, str):
        return Verdict(_sentence(f"Result: {amount}"), amount, is_value=isinstance(value, str))
    state = "Passes" if has_passed else "Fails"
    if not played.dice:
        state += " automatically"
    if isinstance(value, bool):
        return Verdict(f"{state}.", state, is_value=True)
    if unit and value == 0:
        amount = f"no {unit[1]}"
    return Verdict(f"{state}, with {amount}.", amount)


def _of_dice(worked: Worked, said: str) -> str:
    if type(worked.node) is Scored:  # the pool's own line has all the working
        return f"Result: {said}"
    kind = kind_of(worked.node)
    if compared := comparison(worked):
        assert isinstance(compared.node, Operation)
        left, right = map(_equation, compared.parts)
        truth, verb = ("True", "is") if worked.value else ("False", "is not")
        return f"{truth}: {left} {verb} {COMPARED[compared.node.op]} {right}."
    if kind.labels and isinstance(value := value_of(worked), tuple):
        return "Result: " + ", ".join(map(_joint_phrase, kind.labels, value))
    is_logic = kind.words == TRUTH and isinstance(settled(worked).node, Operation)
    result, reason = said if is_logic else _equation(worked), because(worked)
    return f"Result: {result}, as {reason}" if reason else f"Result: {result}"


def _joint_phrase(label: str, value: Outcome) -> str:
    if label == "result":
        return shown(value)
    return f"{spaced(label)} {shown(value)}" if label.isidentifier() else f"{label} is {shown(value)}"


def _own_verdict(game: Worked) -> str:
    """Return what the game's file says of this roll, if it says anything."""
    fields = [pair for pair in zip(kind_of(game.node).labels, game.value, strict=True) if pair[1]]
    said = ", ".join(phrase for label, phrase in fields if label == VERDICT)
    things = [phrase for label, phrase in fields if label == WITH]
    return f"{said}, with {listed(things)}" if said and things else said


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def comparison(worked: Worked) -> Worked | None:
    """Return the comparison that is the whole roll, if it is one."""
    worked = behind(worked, Labelled)
    return worked if isinstance(worked.node, Operation) and worked.node.op in COMPARISONS else None


def _equation(worked: Worked) -> str:
    sums, value = arithmetic(worked), value_text(worked)
    if isinstance(settled(worked).node, (Versus, Until)):
        return f"{value} ({sums})"
    return value if sums == value else f"{sums} = {value}"
