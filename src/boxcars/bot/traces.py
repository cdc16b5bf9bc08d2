"""Rolls painted as lines for a chat."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from boxcars.bot.markup import Line, Span, code, detail, key, small, strong
from boxcars.explain.view import MARKS, DieView, HandView, HintView, RollView, StepView, dice_of, for_players


def result_lines(results: Sequence[RollView]) -> Iterator[Line]:
    if len(results) > 1:
        yield from brief_lines(results)
        return
    [roll] = results
    if " " in roll["reading"]:  # one word, such as 1d20, is in the heading already
        yield small(roll["reading"])
    yield from _trace(roll)
    signs = [f"{sign} {word}" for sign, word in roll["legend"].items() if sign not in MARKS]
    if signs:
        yield small("  ".join(signs))
    yield key(strong(roll["verdict"]))


def brief_lines(results: Sequence[RollView]) -> Iterator[Line]:
    """Yield a line for each of several rolls, and more only for a roll of more steps."""
    for roll in results:
        hand, verdict = roll["hands"][0], strong(roll["verdict"])
        if roll["form"] != "single" or hand["notes"] or len(for_players(hand)) != 1:
            yield detail(code(roll["text"]), " · ", verdict)
            yield from _trace(roll)
            continue
        [step] = for_players(hand)
        dice = dice_of(step, hand, roll)
        if step["value"] == str(roll["value"]) and not step["because"]:
            yield detail(*_title(step), *_faces(dice), " = ", strong(str(roll["value"])))
        else:
            yield detail(*_title(step), *_faces(dice), _ending(step, dice, None), " · ", verdict)


def hint_line(hint: HintView) -> Line:
    return small(f"Hint: {hint['message']}")


def _trace(roll: RollView) -> Iterator[Line]:
    for number, hands in groupby(roll["hands"], itemgetter("round")):
        for hand in hands:
            yield from map(small, hand["notes"])
            yield from _hand(hand, roll)
        if number:
            done = roll["rounds"][number - 1]
            after = f", after {done['time']}" if done["time"] else ""
            yield detail(f"Round {number} makes {done['progress']} of {roll['goal']}{after}.")


def _hand(hand: HandView, roll: RollView) -> Iterator[Line]:
    steps = [(step, dice_of(step, hand, roll)) for step in for_players(hand)]
    lines = [
        detail(*_title(step), *_faces(dice), _ending(step, dice, step["also"] if len(steps) > 1 else None))
        for step, dice in steps
    ]
    if roll["form"] == "single":
        yield from lines
        if hand["has_tallies"] and len(lines) > 1 and hand["brief"] is None:
            yield detail(hand["summary"])
        return
    who = [strong(hand["name"]), Span(" ")] if hand["name"] else []
    score = f" · {hand['summary']}"
    if roll["form"] == "team" and hand["outcome"]:
        score += f": {hand['outcome']}"
    if len(steps) == 1:
        [(step, dice)] = steps
        yield detail(*who, *_title(step), *_faces(dice), score)
    else:
        yield detail(*who, code(hand["text"]), score)
        yield from lines


def _title(step: StepView) -> list[Span | str]:
    name, text = step["name"] or "", step["text"]
    return [f"{name} " if name and text else name, code(text), f" [{step['label']}]" if step["label"] else ""]


def _ending(step: StepView, dice: Sequence[DieView], also: str | None) -> str:
    """Return the step's value and the reason for it. A lone die is its own value."""
    value, ending = step["value"], ""
    if value is not None and also:
        ending = f" = {value} ({also})"
    elif value is not None and [str(die["face"]) for die in dice] != [value]:
        ending = f" = {value}"
    return f"{ending}, as {step['because']}" if step["because"] else ending


def _faces(dice: Sequence[DieView]) -> Iterator[Span | str]:
    for place, die in enumerate(dice):
        if place == 0:
            yield " "
        else:
            yield ", " if die["wave"] == dice[place - 1]["wave"] else " → "
        yield _face(die)


def _face(die: DieView) -> Span:
    text, points = (
        f"+{die['face']}" if die["fate"] == "merged" else die.get("sign", str(die["face"])),
        die["points"] or 0,
    )
    if die["again"]:
        text += "!" if die["again"] == "explodes" else "↻"
    if die["worth"] != die["face"]:
        text += f"[{die['worth']}]"
    if points not in (0, 1):
        text += f"({points:+})"
    if die["fate"] in ("dropped", "rerolled"):
        return Span(text, "gone")
    return Span(text, "scores" if points > 0 else "plain")
