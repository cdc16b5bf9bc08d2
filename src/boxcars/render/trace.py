"""A roll's view, painted for the terminal."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, zip_longest
from operator import itemgetter

from boxcars.explain.values import spaced
from boxcars.explain.view import DieView, HandView, RollView, StepView, dice_of, for_players
from boxcars.model.frozen import Frozen
from boxcars.render.screen import Paint

MIDDLE = "middle"
"""The role of a whole line of dice or of working, between its name and its value."""
_WIDTH = 80
_WIDEST_NAME = 30
_NARROWEST_DICE = 24
_KEY = {
    "*": ("*", "scores", "scores"),
    "x": ("x", None, "takes one off"),
    "!": ("!", "explodes", "explodes"),
    "[": ("[ ]", None, "counts as"),
    "~": ("~", None, "goes again"),
    "(": ("( )", "dropped", "does not count"),
}
"""How each mark is shown in the key, its name in a game's legend, and what it means otherwise."""


class _Row(Frozen):
    name: str
    middle: list[tuple[str, str]]
    """The dice or the working, each with the role in which to paint it. A note has none."""
    end: str
    because: str | None = None


def trace_text(roll: RollView, paint: Paint, shows_working: bool = False) -> str:
    heading = f"{roll['reading']}  # {roll['comment']}" if roll["comment"] else roll["reading"]
    lines = [paint(line, "reading") for line in _wrapped(heading)]
    marks: set[str] = set()
    for number, hands in groupby(roll["hands"], itemgetter("round")):
        rows = [row for hand in hands for row in _rows(hand, roll, marks, shows_working)]
        if number:
            done = roll["rounds"][number - 1]
            line = f"  round {number}: {done['gain']} more makes {done['progress']} of {roll['goal']}"
            lines.append(f"{line}, after {done['time']}" if done["time"] else line)
        lines += _aligned(rows, "    " if number else "  ", paint)
    if marks:
        legend = {} if shows_working else roll["legend"]
        key = [
            f"{sign} {legend.get(name or '', usual)}"
            for mark, (sign, name, usual) in _KEY.items()
            if mark in marks
        ]
        lines.append(paint("  " + "   ".join(key), "gone"))
    lines += [paint(line, "verdict") for line in _wrapped(roll["verdict"])]
    return "\n".join(lines)


def _wrapped(text: str, lead: str = "", hang: str = "") -> list[str]:
    if len(lead) + len(text) <= _WIDTH:
        return [(lead + text).rstrip()]
    import textwrap

    return textwrap.wrap(text, _WIDTH, initial_indent=lead, subsequent_indent=hang)


def _rows(hand: HandView, roll: RollView, marks: set[str], shows_working: bool) -> Iterator[_Row]:
    """Yield a hand's rows, and add each mark that they use to `marks`, for the key."""
    name, result = hand["name"], f"= {hand['summary']}"
    is_brief = hand["brief"] is not None and not shows_working
    steps = for_players(hand) if is_brief else hand["steps"]
    indent = "  " if name else ""
    if roll["form"] == "team" and hand["outcome"]:
        result += f": {hand['outcome']}"
    for note in hand["notes"]:
        yield _Row(name, [], note)
        name = ""
    if len(steps) == 1 and (title := _title_of_one_line(steps[0], hand, is_brief)) is not None:
        yield _Row(name or title, _faces(dice_of(steps[0], hand, roll), marks, is_brief), result)
        return
    if name and steps:
        yield _Row(name, [], hand["text"])
    for step in steps:
        yield _row(step, indent + "  " * step["depth"], dice_of(step, hand, roll), marks, is_brief)
    # A short trace gives its tallies where its lines count one of them, as a lone such line does.
    wants_tallies = any(step["also"] for step in steps) if is_brief else steps and not _shows_each_tally(hand)
    lacks_tallies = hand["has_tallies"] and wants_tallies
    if roll["form"] != "single" or lacks_tallies:
        yield _Row(f"{indent}in all" if steps else name, [], result)


def _title_of_one_line(only: StepView, hand: HandView, is_brief: bool) -> str | None:
    """Return the title of a hand's only step, if the hand's summary can stand for that step's value."""
    is_result = "pool" in only and only["value"] == str(hand["value"])
    if not is_brief:
        return _labelled(hand["pools"][only["pool"]]["text"], only) if is_result else None
    return _title(only) if only["kind"] == "dice" and (hand["name"] or (is_result and only["also"])) else None


def _shows_each_tally(hand: HandView) -> bool:
    named = {name for step in hand["steps"] for name in (step["name"], step["also"])}
    return named.issuperset(map(spaced, hand["tallies"]))


def _labelled(title: str, step: StepView) -> str:
    return f"{title} [{step['label']}]" if step["label"] else title


def _title(step: StepView) -> str:
    name, text = step["name"] or "", step["text"]
    return _labelled(f"{name}: {text}" if name and text else name or text, step)


def _row(step: StepView, indent: str, dice: list[DieView], marks: set[str], is_brief: bool) -> _Row:
    kind, name, text, value = step["kind"], step["name"] or "", step["text"], step["value"]
    if kind in ("turn", "state"):
        return _Row(indent + name, [], text)
    if kind == "sum":
        return _Row(indent + name, [(text, "")] if text else [], f"= {value}", step["because"])
    title = indent + _title(step)
    if value is None:
        return _Row(title, _faces(dice, marks, is_brief), "")
    end = f"= {value} ({step['also']})" if step["also"] else f"= {value}"
    return _Row(title, _faces(dice, marks, is_brief) if dice or kind == "dice" else [], end)


def _faces(dice: list[DieView], marks: set[str], is_brief: bool) -> list[tuple[str, str]]:
    if not dice:
        return [("no dice", "")]
    faces, wave = [], dice[0]["wave"]
    has_words = is_brief and any(" " in str(die["face"]) for die in dice)
    for die, following in zip_longest(dice, dice[1:]):
        text, role = marked_face(die, marks, is_brief)
        if die["wave"] != wave:
            text, wave = f"-> {text}", die["wave"]
        if has_words and following and following["wave"] == wave:
            text += "," if die["card"] else "  |"
        faces.append((text, role))
    return faces


def marked_face(die: DieView, marks: set[str], is_brief: bool) -> tuple[str, str]:
    """Return a die's face with its marks, and the role in which to paint it."""
    face, fate, points = die["face"], die["fate"], die["points"]
    text, role = f"+{face}" if fate == "merged" else str(face), ""
    if " " in text and not is_brief:
        text = text.replace(" ", "-" if die["card"] else "+")
    elif " " in text and not die["card"]:
        text = ", ".join(f"{n} {word}" if n > 1 else word for word, n in Counter(text.split()).items())
    if die["again"]:
        mark = "!" if die["again"] == "explodes" else "~"
        text += mark
        marks.add(mark)
    if die["worth"] != face:
        text += f"[{die['worth']}]"
        marks.add("[")
    if points:
        mark, role = ("*", "hit") if points > 0 else ("x", "miss")
        text += mark * abs(points) if abs(points) < 4 else f"{mark}{abs(points)}"
        marks.add(mark)
    if fate in ("dropped", "rerolled"):
        marks.add("(")
        return f"({text})", "gone"
    return text, role


def _aligned(rows: list[_Row], indent: str, paint: Paint) -> Iterator[str]:
    """Yield the rows as lines, in three columns: the names, the dice or the working, and the values."""
    names = ends = 0
    for row in rows:
        if row.middle or row.end:
            names = max(names, len(row.name))
        if row.middle:
            ends = max(ends, len(row.end))
    names, ends = min(names, _WIDEST_NAME), min(ends, _WIDEST_NAME)
    room = max(_WIDTH - len(indent) - names - 4 - ends, _NARROWEST_DICE)
    middles = [_filled(row.middle, room, paint) for row in rows]
    width = max([size for lines in middles for size, _ in lines], default=0)
    hang = " " * (len(indent) + names + 4)
    for row, lines in zip(rows, middles, strict=True):
        name, end, because = row.name, row.end, row.because
        lead = f"{indent}{name.ljust(names)}  "
        if len(name) > names and (lines or end):  # a line of its own keeps the columns straight
            yield indent + name
            lead = hang[2:]
        if not lines:
            if not name and not any(each.name.strip()[:1].isalpha() for each in rows):
                lead = indent
            yield from _wrapped(f"{end}, as {because}" if because else end, lead, hang)
            continue
        size, last = lines.pop()
        for _, line in lines:
            yield lead + line
            lead = " " * len(lead)
        line = f"{lead}{last}{' ' * (width - size)}  {end}".rstrip()
        if not because:
            yield line
        elif len(whole := f"{line}, as {because}") <= _WIDTH:
            yield whole
        else:
            yield from [f"{line},", *_wrapped(f"as {because}", hang, hang)]


def _filled(cells: list[tuple[str, str]], room: int, paint: Paint) -> list[tuple[int, str]]:
    """Return the cells as painted lines that fit the room, each with its width on the screen."""
    lines: list[tuple[int, str]] = []
    line: list[str] = []
    size = -2
    for text, role in cells:
        if line and size + 2 + len(text) > room:
            lines.append((size, paint("  ".join(line), MIDDLE)))
            size, line = -2, []
        size += 2 + len(text)
        line.append(paint(text, role) if role else text)
    return [*lines, (size, paint("  ".join(line), MIDDLE))] if line else []
