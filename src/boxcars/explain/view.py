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
StepKind: TypeAlias = Literal["dice", "look", "sum", "turn", "state"]

_MOST_LOOKS_A_TURN = 3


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
    folded: bool
    """Whether it is part of a long working, which a painter with little room leaves out."""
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
    verdict_is_value: bool
    """Whether the verdict only repeats a value in words, so that a painter need not show both."""
    comment: str | None
    hands: list[HandView]
    goal: NotRequired[Figure]
    rounds: NotRequired[list[RoundView]]
    name: NotRequired[str]
    """An AnyDice output has a name and notes."""
    notes: NotRequired[list[str]]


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
        "folded": False,
    }


def dice_of(step: StepView, hand: HandView, roll: RollView) -> list[DieView]:
    if "pool" in step:
        return [roll["dice"][place] for place in hand["pools"][step["pool"]]["dice"]]
    return step.get("dice", [])


def weighed(steps: list[StepView]) -> list[StepView]:
    """Return a hand's steps, with a lone one marked as deciding, and a long working as folded."""
    if len(steps) == 1:
        steps[0]["decides"] = True
        return steps
    kinds = [step["kind"] for step in steps]
    if kinds.count("look") > _MOST_LOOKS_A_TURN * max(kinds.count("turn"), 1):
        for step in steps:
            step["folded"] = step["kind"] in ("look", "sum")
    return steps


def is_current(stored: str) -> bool:
    """Return whether a JSON text holds no roll of an older release."""
    return '"hands":[' not in stored or '"verdict_is_value":' in stored


def upgraded(stored: Mapping[str, Any]) -> RollView:
    """Return a roll that an older release stored as today's view. It only gains fields."""
    hands = [_upgraded_hand(hand) for hand in stored["hands"]]
    if stored["form"] == "opposed":
        hands[1]["outcome"] = {"win": "lose", "tie": "tie", "lose": "win"}[stored["value"]]
    changes = {
        "dice": [{"card": False, **die} for die in stored["dice"]],
        "verdict_is_value": stored["verdict"] == f"Result: {stored['value']}."
        and type(stored["value"]) is str,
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
    }
    return cast(HandView, {**hand, **changes})
