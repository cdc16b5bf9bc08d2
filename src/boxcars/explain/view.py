"""The one view of a roll, which the terminal, the page and the bot only paint.

It is also the roll's documented JSON, so it is made of typed dicts. It needs no encoding on its way to a
page or into a table's log. `viewing.py` decides what is shown. A painter decides only how it looks.
"""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, cast

Figure: TypeAlias = int | str
"""A number. A fraction, or an integer that JavaScript would round, is given as its text."""
ValueView: TypeAlias = Figure | bool | list["ValueView"]
Form: TypeAlias = Literal["single", "opposed", "team", "cumulative"]
MARKS = ("scores", "explodes", "dropped")
"""The keys of a legend that are not signs."""
StepKind: TypeAlias = Literal["dice", "look", "sum", "turn", "state"]


class HintView(TypedDict):
    message: str
    fix: str | None


class DieView(TypedDict):
    face: Figure
    wave: int
    die: str
    worth: Figure
    """What it counts for. For a face in words it is the face again, unless a step changed it."""
    fate: Literal["kept", "dropped", "rerolled", "merged"]
    again: Literal["explodes", "matches", "rerolled"] | None
    points: int | None
    card: bool
    sign: NotRequired[str]
    """In a brief, what its game draws for a face in words."""


class PoolView(TypedDict):
    """Dice that were thrown together, by their places in the roll's list of dice."""

    text: str
    label: str | None
    value: Figure | None
    dice: list[int]


class StepView(TypedDict):
    """One line of a trace: dice thrown, another look at them, a sum, or a loop's turn or its state."""

    kind: StepKind
    depth: int
    name: str | None
    text: str
    value: str | None
    because: str | None
    label: str | None
    also: str | None
    """The name of the look whose marks a named pool shows."""
    decides: bool
    """Whether the dice that score here are the roll's successes, and not one count among several."""
    pool: NotRequired[int]
    dice: NotRequired[list[DieView]]


class HandView(TypedDict):
    """One roller's part in a roll, in one round."""

    name: str
    round: int | None
    text: str
    value: ValueView
    tallies: dict[str, ValueView]
    summary: str
    has_tallies: bool
    """Whether the summary tells of tallies beside the value."""
    outcome: str | None
    why: str | None
    notes: list[str]
    pools: list[PoolView]
    steps: list[StepView]
    """The whole working."""
    brief: list[StepView] | None
    """For a game roll, the steps that its players see."""


class RoundView(TypedDict):
    round: int
    gain: Figure
    progress: Figure
    time: str | None


class RollView(TypedDict):
    text: str
    value: ValueView
    tallies: dict[str, ValueView]
    passed: bool | None
    automatic: bool
    compared: list[ValueView] | None
    dice: list[DieView]
    reading: str
    form: Form
    verdict: str
    headline: str
    """The result in as few words as will do, as for a list of rolls."""
    verdict_is_value: bool
    """Whether the headline says all that the value and the verdict do, so that a painter needs only it."""
    legend: dict[str, str]
    """What the game calls a die that `scores`, `explodes` or is `dropped`, and the word for each sign."""
    comment: str | None
    hands: list[HandView]
    goal: NotRequired[Figure]
    rounds: NotRequired[list[RoundView]]
    name: NotRequired[str]
    """An AnyDice output has a name and notes."""
    notes: NotRequired[list[str]]
    part: NotRequired[int]
    """Among the answers to a whole text, it has its part and its value of each range."""
    at: NotRequired[list[int | str]]


def new_step(
    kind: StepKind,
    depth: int,
    name: str | None,
    text: str,
    value: str | None = None,
    because: str | None = None,
) -> StepView:
    return {
        "kind": kind,
        "depth": depth,
        "name": name,
        "text": text,
        "value": value,
        "because": because,
        "label": None,
        "also": None,
        "decides": False,
    }


def dice_of(step: StepView, hand: HandView, roll: RollView) -> list[DieView]:
    if "pool" in step:
        return [roll["dice"][place] for place in hand["pools"][step["pool"]]["dice"]]
    return step.get("dice", [])


def for_players(hand: HandView) -> list[StepView]:
    return hand["steps"] if hand["brief"] is None else hand["brief"]


def weighed(steps: list[StepView]) -> list[StepView]:
    """Return a hand's steps, with a lone one marked as deciding."""
    if len(steps) == 1:
        steps[0]["decides"] = True
    return steps


def is_current(stored: str) -> bool:
    """Return whether a JSON text holds no roll of an older release."""
    return '"hands":[' not in stored or '"headline":' in stored


def upgraded(stored: Mapping[str, Any]) -> RollView:
    """Return a roll that an older release stored as today's view. It only gains fields."""
    hands = [_upgraded_hand(hand) for hand in stored["hands"]]
    if stored["form"] == "opposed":
        hands[1]["outcome"] = {"win": "lose", "tie": "tie", "lose": "win"}[stored["value"]]
    value = stored["value"]
    changes: dict[str, object] = {
        "headline": ", ".join(map(str, value)) if isinstance(value, list) else str(value),
        "legend": {},
        "dice": [{"card": False, **die} for die in stored["dice"]],
        "verdict_is_value": stored["verdict"] == f"Result: {value}." and type(value) is str,
        "hands": hands,
    }
    return cast(RollView, {"compared": None, **stored, **changes})


def _upgraded_hand(hand: Mapping[str, Any]) -> HandView:
    if "steps" in hand:
        steps = [new_step(step["kind"], 0, None, "") | step for step in hand["steps"]]
    else:  # the first release stored only the pools
        steps = [
            new_step("dice", 0, None, pool["text"], str(pool["value"]))
            | {"label": pool["label"], "pool": place}
            for place, pool in enumerate(hand["pools"])
        ]
    for step in steps:
        step["decides"] = "successes" in (step["name"], step["also"]) or "steps" not in hand
    changes = {
        "has_tallies": len(hand["tallies"]) > 1 and not isinstance(hand["value"], list),
        "steps": weighed(steps),
        "brief": None,
    }
    return cast(HandView, {**hand, **changes})
