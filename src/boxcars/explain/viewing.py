"""A roll that has been played, as its view."""

from itertools import pairwise

from boxcars.explain import verdict
from boxcars.explain.reading import reading
from boxcars.explain.steps import Steps, die_view
from boxcars.explain.values import duration, figure, outcome, value_view
from boxcars.explain.view import Form, HandView, RollView, RoundView, weighed
from boxcars.explain.working import value_of
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.kinds import kind_of
from boxcars.model.style import Style
from boxcars.model.tree import (
    CONTEST,
    Field,
    GameRoll,
    Labelled,
    Member,
    Node,
    Operation,
    Until,
    Versus,
    children,
)
from boxcars.play.player import Player
from boxcars.play.trace import Hand, Thrown


def view_of(roll: Node, text: str, comment: str | None, played: Player) -> RollView:
    contest, worked = facts.contest_of(roll), played.worked
    places = {die: place for place, die in enumerate(played.dice)}
    hands = [_hand(hand, places) for hand in played.hands]
    said = verdict.verdict(roll, played)
    compared = verdict.comparison(worked)
    view: RollView = {
        "text": text,
        "value": value_view(outcome(worked.value, kind_of(roll))) if contest else hands[0]["value"],
        "tallies": {} if contest else hands[0]["tallies"],
        "passed": verdict.passed(roll, worked),
        "automatic": not played.dice and bool(facts.game_of(roll)),
        "compared": [value_view(value_of(side)) for side in compared.parts] if compared else None,
        "dice": list(map(die_view, played.dice)),
        "reading": reading(roll),
        "form": _form(contest),
        "verdict": said.sentence,
        "headline": said.headline,
        "verdict_is_value": said.is_value,
        "legend": {},
        "comment": comment,
        "hands": hands,
    }
    if any(hand["brief"] for hand in hands):
        view["legend"] = _legend(facts.style_of(roll), played.dice)
    if isinstance(contest, Versus):
        for shown, hand in zip(hands, played.hands, strict=True):
            if hand.outcome is not None:
                shown["outcome"] = str(CONTEST[hand.outcome])
                shown["why"] = verdict.why(hand, played.hands[-1], contest)
        if contest.duel:
            hands[1]["outcome"] = str(CONTEST[::-1][worked.value])
    elif contest:
        goal, *progress = (part.value for part in worked.parts)
        view["goal"], view["rounds"] = figure(goal), _rounds(contest, progress)
    return view


def _legend(style: Style, dice: list[Thrown]) -> dict[str, str]:
    """Return the game's words for marks, and those for the signs on these dice. Cards need none."""
    faces = {str(die.face.shows) for die in dice if not die.marks.die.is_deck} if style.signs else ()
    words = {word for face in faces for word in face.split()}
    return {**style.legend, **{sign: word for word, sign in style.signs.items() if word in words}}


def _form(contest: Versus | Until | None) -> Form:
    if contest is None:
        return "single"
    if isinstance(contest, Until):
        return "cumulative"
    return "opposed" if contest.duel else "team"


def _rounds(task: Until, progress: list[int]) -> list[RoundView]:
    return [
        {
            "round": number,
            "gain": figure(total - before),
            "progress": figure(total),
            "time": task.every and duration(number, task.every),
        }
        for number, (before, total) in enumerate(pairwise([0, *progress]), 1)
    ]


@remembered
def _lone_game(roll: Node) -> GameRoll | None:
    """Return the game roll whose value, with some arithmetic at most, is the whole roll: `hc 4 >= 2`."""
    if isinstance(roll, GameRoll):
        return roll
    if not (isinstance(roll, Operation | Labelled | Member) or (isinstance(roll, Field) and roll.place == 0)):
        return None
    rolled = [child for child in children(roll) if facts.throws(child) or isinstance(child, GameRoll | Field)]
    return _lone_game(rolled[0]) if len(rolled) == 1 else None


def _hand(hand: Hand, places: dict[Thrown, int]) -> HandView:
    score, trace = verdict.score_of(hand), Steps(hand, places)
    with_dice = [step for step in trace.steps if "pool" not in step or trace.pools[step["pool"]]["dice"]]
    brief = None
    if game := _lone_game(hand.roll):
        from boxcars.explain.brief import Brief

        brief = weighed(Brief(hand, game, next(verdict.games_in(hand.worked)), trace).steps)
    return {
        "name": hand.name,
        "round": hand.round,
        "text": hand.text,
        "value": value_view(score.value),
        "tallies": {name: value_view(value) for name, value in score.tallies.items()},
        "summary": ", ".join(score.phrases),
        "has_tallies": len(score.phrases) > 1,
        "outcome": None,
        "why": None,
        "notes": verdict.notes(hand) if hand.round in (None, 1) else [],
        "pools": trace.pools,
        "steps": weighed(with_dice or trace.steps[:1]),
        "brief": brief,
    }
