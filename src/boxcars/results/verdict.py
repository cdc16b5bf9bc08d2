"""Why a roll came out as it did, in words."""

from collections.abc import Iterator

from boxcars.binding.context import VALUE
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import COMPARISONS, spell_number
from boxcars.model.scores import Count
from boxcars.model.tree import (
    TRUTH,
    GameRoll,
    Group,
    Labelled,
    Node,
    Operation,
    Record,
    Scored,
    Until,
    Versus,
)
from boxcars.play.player import Player, standing
from boxcars.play.trace import Hand, Worked
from boxcars.render.figures import shown
from boxcars.render.report import Outcome
from boxcars.results.reading import COMPARED
from boxcars.results.values import ROUNDS, counted, duration, outcome, unit_of
from boxcars.results.working import because, record_of, settled, value_text, working
from boxcars.rulebook.game import VERDICT


def value_of(worked: Worked) -> Outcome:
    """A side with a tie-break is a record, whose first field is its value."""
    kind = kind_of(worked.node)
    if kind.form == "record" and not kind.labels[0]:
        return outcome(worked.value[0], kind.fields[0])
    return outcome(worked.value, kind)


@remembered
def _outermost(roll: Node) -> list[Node]:
    return [
        node for node in facts.walk(roll, into_games=False) if isinstance(node, GameRoll | Until | Versus)
    ]


def _games(worked: Worked) -> Iterator[Worked]:
    """The game rolls that its value comes from."""
    waiting, seen = [worked], set[int]()
    while waiting:
        if isinstance((part := waiting.pop()).node, GameRoll):
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            waiting += reversed(part.parts)


def tallies(hand: Hand) -> dict[str, Outcome]:
    worked, roll = hand.worked, hand.roll
    inner = _outermost(roll)
    if len(inner) == 1 and isinstance(inner[0], GameRoll) and (game := next(_games(worked), None)):
        kind = kind_of(game.node)  # arithmetic on one game roll keeps its tallies
        return dict(zip(kind.reported[1:], map(outcome, game.value[1:], kind.fields[1:]), strict=False))
    while isinstance(worked.node, Labelled):
        worked = worked.parts[0]
    if isinstance(worked.node, Scored) and not isinstance(facts.steps_of(worked.node.pool)[0], Group):
        total = sum(die.worth for die in worked.parts[0].value.kept)
        return (
            {"successes": worked.value, "total": total}
            if isinstance(worked.node.score, Count)
            else {"total": total}
        )
    kind, value = kind_of(worked.node), value_of(worked)
    if isinstance(value, tuple):
        return dict(zip(kind.labels, value, strict=True))
    return {} if isinstance(value, bool | str) else {"total": value}


def _with_unit(hand: Hand) -> str:
    value = value_of(hand.worked)
    return shown(value) if isinstance(value, bool | str | tuple) else counted(value, unit_of(hand.roll))


def summary(hand: Hand, tallies: dict[str, Outcome]) -> str:
    """The value, and then each of the game's other tallies: `2 successes, total 15`."""
    said = [_with_unit(hand)]
    if facts.game_of(hand.roll):
        record = record_of(next(_games(hand.worked)))
        assert isinstance(record.node, Record)
        own, *others = record.node.values
        for (name, value), node in zip(tallies.items(), others, strict=False):
            if node != own and value is not False:
                name = name.replace("_", " ")
                said.append(
                    name if value is True else value if isinstance(value, str) else f"{name} {shown(value)}"
                )
    return ", ".join(said)


def notes(hand: Hand) -> list[str]:
    """How each pool was made up."""
    return [
        note
        for game in _games(hand.worked)
        if isinstance(game.node, GameRoll)
        for note in game.node.wording.notes
    ]


def why(hand: Hand, other: Hand, contest: Versus) -> str:
    """What decided between two sides, told from the first one's."""
    unit, ours, theirs = unit_of(hand.roll), standing(contest, hand.worked), standing(contest, other.worked)
    level = []
    for label, own, their in zip(contest.compared or [VALUE], ours, theirs, strict=True):
        if own == their:
            counts = label.replace("_", " ") or (unit and unit[1])
            level.append(f"on {counts}" if counts else f"at {_with_unit(hand)}")
            continue
        verb = "beats" if ours > theirs else "loses to"
        if label == VALUE:
            decided = f"{_with_unit(hand)} {'against' if unit else verb} {_with_unit(other)}"
        else:
            decided = f"{_tally(hand.worked, label)} {verb} {_tally(other.worked, label)}"
            if not level or label not in kind_of(hand.worked.node).reported:
                decided = f"{label.replace('_', ' ')} {decided}"
        if level:
            return f"level {' and '.join(level)}, and {decided}"
        return f"{decided}, and fewer win" if contest.best == "lowest" else decided
    return f"level {' and '.join(level)}"


def _tally(record: Worked, name: str) -> str:
    kind = kind_of(record.node)
    return shown(outcome(record.value[place := kind.labels.index(name)], kind.fields[place]))


def verdict(roll: Node, played: Player) -> str:
    contest, hands, value = facts.contest_of(roll), played.hands, played.worked.value
    if isinstance(contest, Versus):
        if contest.duel:
            ahead, behind = hands if value else hands[::-1]
            return f"{('Second wins', 'A tie', 'First wins')[value]}: {why(ahead, behind, contest)}."
        ties = sum(hand.outcome == 1 for hand in hands)
        return f"{value} of {len(contest.team)} beat the opponent{f', and {ties} tied' * bool(ties)}."
    if contest:
        goal, *progress = (part.value for part in played.worked.parts)
        rounds, total = len(progress), progress[-1] if progress else 0
        time = f" ({duration(rounds, contest.every)})" if contest.every else ""
        state = "Done" if total >= goal else "Not done"
        return f"{state} after {counted(rounds, ROUNDS)}{time}: {spell_number(total)} of {goal}."
    return _single(roll, hands[0], automatic=not played.dice)


def _single(roll: Node, hand: Hand, automatic: bool) -> str:
    worked = hand.worked
    if facts.game_of(roll):
        if said := _own_verdict(next(_games(worked))):
            return said
        mark, words = facts.pass_mark(roll), kind_of(roll).words
        if mark is None or (words and words != TRUTH):
            return _sentence(f"Result: {_with_unit(hand)}")
        state = f"{'Passes' if worked.value >= mark else 'Fails'}{' automatically' * automatic}"
        return f"{state}." if words else f"{state}, with {_with_unit(hand)}."
    if compared := comparison(worked):
        assert isinstance(compared.node, Operation)
        left, right = map(_equation, compared.parts)
        relation = "not " * (not worked.value) + COMPARED[compared.node.op]
        return f"{bool(worked.value)}: {left} is {relation} {right}."
    if isinstance(value := value_of(worked), tuple):
        leads = (
            "" if name == "result" else f"{name.replace('_', ' ')} " if name.isidentifier() else f"{name} is "
            for name in kind_of(roll).labels
        )
        return "Result: " + ", ".join(lead + shown(each) for lead, each in zip(leads, value, strict=True))
    reason = because(worked)
    is_logic = isinstance(settled(worked).node, Operation) and kind_of(roll).words == TRUTH
    return f"Result: {value_text(worked) if is_logic else _equation(worked)}" + (
        f", as {reason}" if reason else ""
    )


def _own_verdict(game: Worked) -> str:
    """Return the sentence that the game's file makes of this roll, if it makes one."""
    fields = zip(kind_of(game.node).labels, game.value, strict=True)
    said = ", ".join(phrase for label, phrase in fields if label == VERDICT and phrase)
    return said and _sentence(said[0].upper() + said[1:])


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def comparison(worked: Worked) -> Worked | None:
    """The comparison that is the whole roll."""
    while isinstance(worked.node, Labelled):
        worked = worked.parts[0]
    return worked if isinstance(worked.node, Operation) and worked.node.op in COMPARISONS else None


def _equation(worked: Worked) -> str:
    sums, value = working(worked), value_text(worked)
    if isinstance(settled(worked).node, Versus | Until):
        return f"{value} ({sums})"
    return value if sums == value else f"{sums} = {value}"
