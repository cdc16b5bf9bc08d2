"""Why a roll came out as it did, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from boxcars.binding.context import VALUE
from boxcars.explain.reading import COMPARED
from boxcars.explain.values import ROUNDS, Outcome, counted, duration, outcome, shown, spaced, unit_of
from boxcars.explain.working import because, record_of, settled, value_text, working
from boxcars.model import facts
from boxcars.model.frozen import remembered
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
from boxcars.rulebook.game import VERDICT


class Scoring(NamedTuple):
    """What one hand came to."""

    value: Outcome
    tallies: dict[str, Outcome]
    phrases: list[str]
    """The value and then each other tally of a game roll, in words: `2 successes`, `total 15`."""


def value_of(worked: Worked) -> Outcome:
    """Return a node's value. A side of a contest may be a game roll's whole record, which starts with it."""
    kind = kind_of(worked.node)
    if kind.form == "record" and kind.labels[0] == VALUE:
        return outcome(worked.value[0], kind.fields[0])
    return outcome(worked.value, kind)


def passed(roll: Node, worked: Worked) -> bool | None:
    mark = facts.pass_mark(roll)
    return None if mark is None else worked.value >= mark


@remembered
def _games_and_contests(roll: Node) -> list[Node]:
    nodes = facts.walk(roll, into_games=False)
    return [node for node in nodes if isinstance(node, GameRoll | Until | Versus)]


def _games(worked: Worked) -> Iterator[Worked]:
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
    if not (len(inner) == 1 and isinstance(inner[0], GameRoll) and (game := next(_games(hand.worked), None))):
        return Scoring(value, _plain_tallies(hand.worked, value), phrases)
    kind, fields = kind_of(game.node), record_of(game).parts
    tallies = {}
    for place, name in enumerate(kind.reported[1:], 1):
        tallies[name] = tally = outcome(game.value[place], kind.fields[place])
        if tally is not False and fields[place].node != fields[0].node and facts.game_of(hand.roll):
            phrases.append(_tally_phrase(name, tally))
    return Scoring(value, tallies, phrases)


def _tally_phrase(name: str, tally: Outcome) -> str:
    if tally is True:
        return spaced(name)
    return tally if isinstance(tally, str) else f"{spaced(name)} {shown(tally)}"


def _plain_tallies(worked: Worked, value: Outcome) -> dict[str, Outcome]:
    """Return the tallies of a roll that is no game's."""
    worked = _unlabelled(worked)
    if isinstance(worked.node, Scored) and not isinstance(facts.steps_of(worked.node.pool)[0], Group):
        total = sum([die.worth for die in worked.parts[0].value.kept])
        if isinstance(worked.node.score, Count):
            return {"successes": worked.value, "total": total}
        return {"total": total}
    if isinstance(value, tuple):
        return dict(zip(kind_of(worked.node).labels, value, strict=True))
    return {} if isinstance(value, (bool, str)) else {"total": value}


def _with_unit(value: Outcome, roll: Node) -> str:
    return shown(value) if isinstance(value, (bool, str, tuple)) else counted(value, unit_of(roll))


def notes(hand: Hand) -> list[str]:
    """Return how each game roll's pool was made up."""
    if not _games_and_contests(hand.roll):
        return []
    games = (game.node for game in _games(hand.worked))
    return [note for game in games if isinstance(game, GameRoll) for note in game.wording.notes]


def why(hand: Hand, other: Hand, contest: Versus) -> str:
    """Say what decided between two sides, as the first one would tell it."""
    unit, ours, theirs = unit_of(hand.roll), standing(contest, hand.worked), standing(contest, other.worked)
    said, other_said = (_with_unit(value_of(side.worked), side.roll) for side in (hand, other))
    level = []
    for label, own, their in zip(contest.compared or [VALUE], ours, theirs, strict=True):
        if own == their:
            counts = spaced(label) or (unit and unit[1])
            level.append(f"on {counts}" if counts else f"at {said}")
            continue
        verb = "beats" if ours > theirs else "loses to"
        if label == VALUE:
            decided = f"{said} {'against' if unit else verb} {other_said}"
        else:
            decided = f"{_tally(hand.worked, label)} {verb} {_tally(other.worked, label)}"
            if not level or label not in kind_of(hand.worked.node).reported:
                decided = f"{spaced(label)} {decided}"
        if level:
            return f"level {' and '.join(level)}, and {decided}"
        return f"{decided}, and fewer win" if contest.best == "lowest" else decided
    return f"level {' and '.join(level)}"


def _tally(record: Worked, name: str) -> str:
    kind = kind_of(record.node)
    return shown(outcome(record.value[place := kind.labels.index(name)], kind.fields[place]))


def verdict(roll: Node, played: Player) -> tuple[str, bool]:
    """Return the roll's last sentence, and whether that only repeats a value in words."""
    contest = facts.contest_of(roll)
    if contest is None:
        return _of_game(roll, played) if facts.game_of(roll) else (_of_dice(played.worked), False)
    return _of_task(contest, played) if isinstance(contest, Until) else _of_contest(contest, played), False


def _of_contest(contest: Versus, played: Player) -> str:
    hands, value = played.hands, played.worked.value
    if contest.duel:
        ahead, behind = hands if value else hands[::-1]
        return f"{('Second wins', 'A tie', 'First wins')[value]}: {why(ahead, behind, contest)}."
    said = f"{value} of {len(contest.team)} beat the opponent"
    ties = sum(hand.outcome == CONTEST.index("tie") for hand in hands)
    return f"{said}, and {ties} tied." if ties else f"{said}."


def _of_task(task: Until, played: Player) -> str:
    goal, *progress = (part.value for part in played.worked.parts)
    rounds, total = len(progress), progress[-1] if progress else 0
    time = f" ({duration(rounds, task.every)})" if task.every else ""
    state = "Done" if total >= goal else "Not done"
    return f"{state} after {counted(rounds, ROUNDS)}{time}: {spell_number(total)} of {goal}."


def _of_game(roll: Node, played: Player) -> tuple[str, bool]:
    if own := _own_verdict(next(_games(played.worked))):
        return own, False
    value, has_passed = value_of(played.worked), passed(roll, played.worked)
    if has_passed is None or isinstance(value, str):
        return _sentence(f"Result: {_with_unit(value, roll)}"), isinstance(value, str)
    state = "Passes" if has_passed else "Fails"
    if not played.dice:
        state += " automatically"
    return f"{state}." if isinstance(value, bool) else f"{state}, with {_with_unit(value, roll)}.", False


def _of_dice(worked: Worked) -> str:
    kind = kind_of(worked.node)
    if compared := comparison(worked):
        assert isinstance(compared.node, Operation)
        left, right = map(_equation, compared.parts)
        if worked.value:
            return f"True: {left} is {COMPARED[compared.node.op]} {right}."
        return f"False: {left} is not {COMPARED[compared.node.op]} {right}."
    if kind.labels and isinstance(value := value_of(worked), tuple):
        return "Result: " + ", ".join(map(_joint_phrase, kind.labels, value))
    is_logic = kind.words == TRUTH and isinstance(settled(worked).node, Operation)
    result, reason = value_text(worked) if is_logic else _equation(worked), because(worked)
    return f"Result: {result}, as {reason}" if reason else f"Result: {result}"


def _joint_phrase(label: str, value: Outcome) -> str:
    if label == "result":
        return shown(value)
    return f"{spaced(label)} {shown(value)}" if label.isidentifier() else f"{label} is {shown(value)}"


def _own_verdict(game: Worked) -> str:
    """Return the sentence that the game's file makes of this roll, if it makes one."""
    fields = zip(kind_of(game.node).labels, game.value, strict=True)
    said = ", ".join(phrase for label, phrase in fields if label == VERDICT and phrase)
    return said and _sentence(said[0].upper() + said[1:])


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def _unlabelled(worked: Worked) -> Worked:
    while isinstance(worked.node, Labelled):
        worked = worked.parts[0]
    return worked


def comparison(worked: Worked) -> Worked | None:
    """Return the comparison that is the whole roll, if it is one."""
    worked = _unlabelled(worked)
    return worked if isinstance(worked.node, Operation) and worked.node.op in COMPARISONS else None


def _equation(worked: Worked) -> str:
    sums, value = working(worked), value_text(worked)
    if isinstance(settled(worked).node, (Versus, Until)):
        return f"{value} ({sums})"
    return value if sums == value else f"{sums} = {value}"
