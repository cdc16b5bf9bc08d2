"""Laying a trace out takes longer than rolling, so a program that prints many throws of one roll reuses it.

In arithmetic on pools, such as `4d6kh3 + 2`, all but the lines of dice follows from each pool's value, the
width of its line, and the marks in use. That much is a frame. `trace.py` makes each, with gaps for the dice.
"""

from collections.abc import Callable

from boxcars.binding.rows import Row
from boxcars.explain.steps import die_view
from boxcars.model import facts
from boxcars.model.frozen import remembered
from boxcars.model.tree import Constant, Dice, Labelled, Node, Operation, Scored, Stepped
from boxcars.play.player import Player
from boxcars.play.trace import Tray
from boxcars.render.screen import Screen
from boxcars.render.trace import MIDDLE, marked_face

_MOST_DICE = 25
_MOST_FRAMES = 4096
_GAP = "\0"
_FRAMES: dict[tuple[object, ...], str] = {}
"""Each is a format with a `{}` for each pool, or is empty where the trace has other lines or wraps one."""


def plain_trace(row: Row, played: Player, trace: Callable[[Screen], str]) -> str:
    """Return what `trace` gives on a plain screen, or nothing if no frame can hold it."""
    if len(played.dice) > _MOST_DICE or not _is_arithmetic_on_pools(row.roll):
        return ""
    marks: set[str] = set()
    shape: list[object] = [row.text, row.roll, row.comment]
    lines = []
    for tray in played.entries:
        if type(tray) is not Tray:
            return ""
        lines.append(line := _dice_line(tray, marks))
        shape += tray.value, len(line)
    if (frame := _FRAMES.get(key := (*shape, *marks))) is None:
        if len(_FRAMES) >= _MOST_FRAMES:
            _FRAMES.clear()
        frame = _FRAMES[key] = _frame(trace, lines)
    return frame.format(*lines)


def _dice_line(tray: Tray, marks: set[str]) -> str:
    """Return what fills a pool's gap. A die with no mark is only its number, and needs no view."""
    cells, wave = [], 0
    for die in tray.dice:
        if die.worth == die.face.shows and die.fate == "kept" and not (die.again or die.points):
            cell = str(die.worth)
        else:
            cell = marked_face(die_view(die), marks, is_brief=False)[0]
        cells.append(cell if die.wave == wave else f"-> {cell}")
        wave = die.wave
    return "  ".join(cells)


@remembered
def _is_arithmetic_on_pools(roll: Node) -> bool:
    kinds = (Constant, Dice, Labelled, Operation, Scored, Stepped)
    return all(isinstance(node, kinds) for node in facts.walk(roll, into_games=False))


def _frame(trace: Callable[[Screen], str], lines: list[str]) -> str:
    """Return the trace with its dice taken out, once they are seen to be these very lines."""
    taken_out = []

    def take_out(text: str, role: str) -> str:
        if role != MIDDLE:
            return text
        taken_out.append(text)
        return _GAP

    text = trace(Screen(take_out))
    if taken_out != lines or text.count(_GAP) != len(lines):
        return ""
    return text.replace("{", "{{").replace("}", "}}").replace(_GAP, "{}")
