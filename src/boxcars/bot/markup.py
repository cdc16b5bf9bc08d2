"""Lines of styled text, as a Discord message that fits. Text becomes markup here and nowhere else."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from boxcars.errors import printable

MESSAGE = 2_000
# Even with every character escaped, a line and its last span fit in a message.
_SPAN = 400
_LINE = 300
_KEY_LINE = 900
_LINES = 24
_SHORTENED = "-# Shortened to fit. The whole is attached."

Style = Literal["plain", "strong", "code", "link", "scores", "gone"]
_IN_A_MESSAGE = {
    "plain": "{}",
    "strong": "**{}**",
    "code": "`{}`",
    "link": "<{}>",
    "scores": "**{}**",
    "gone": "~~{}~~",
}
_IN_A_FILE = {"scores": "{}*", "gone": "({})"}
_EMOJI = re.compile(r"<a?(:[0-9A-Za-z_]{2,32}:)[0-9]{1,20}>")
# A server's emoji, which stays; and then the marks of emphasis, mentions, links, invitations and other emoji.
_MARKS = re.compile(rf"{_EMOJI.pattern}|[\\*_~|`<\[]|:(?!\s)|(?<=\w)\.(?=\w+/)")
# What would make a line a heading, a quotation or an item of a list.
_OPENING = re.compile(r"^ *(\d+(?=\.)|(?=[-+#>]))")


class Span(NamedTuple):
    text: str
    style: Style = "plain"


class Line(NamedTuple):
    spans: Sequence[Span]
    kind: Literal["key", "detail", "small", "table", "attached"]
    """Of lines that do not all fit, a key one is the last to go. An attached one is only in the file."""


class Fitted(NamedTuple):
    content: str
    whole: str | None
    """All of it as plain text, if the content had to leave something out."""


def key(*spans: Span | str) -> Line:
    return Line(_spans(spans), "key")


def detail(*spans: Span | str) -> Line:
    return Line(_spans(spans), "detail")


def small(*spans: Span | str) -> Line:
    return Line(_spans(spans), "small")


def strong(text: str) -> Span:
    return Span(text, "strong")


def code(text: str) -> Span:
    return Span(text, "code")


def _spans(given: Iterable[Span | str]) -> list[Span]:
    return [span for each in given if (span := Span(each) if isinstance(each, str) else each).text]


def length(text: str) -> int:
    """Count characters as Discord's clients do, to whom an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, most: int) -> str:
    """Shorten a label or a choice, which Discord shows as it is."""
    text = printable(text)
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def fitted(lines: Sequence[Line]) -> Fitted:
    places = [place for place, line in enumerate(lines) if line.kind != "attached"]
    kept: dict[int, str] = {}
    is_whole = True
    for place in sorted(places, key=lambda place: lines[place].kind != "key")[:_LINES]:
        markup, is_cut = _line_markup(lines[place])
        if length(f"{_joined(lines, kept | {place: markup})}\n{_SHORTENED}") > MESSAGE:
            break
        kept[place], is_whole = markup, is_whole and not is_cut
    if is_whole and len(kept) == len(lines):
        return Fitted(_joined(lines, kept), None)
    return Fitted(f"{_joined(lines, kept)}\n{_SHORTENED}", "".join(map(_plain, lines)))


def _joined(lines: Sequence[Line], marked: dict[int, str]) -> str:
    """Join the marked lines in their order, with a sign where others are left out."""
    shown = [place for place, line in enumerate(lines) if line.kind != "attached"]
    rows = []
    for kind, places in groupby(shown, lambda place: lines[place].kind if place in marked else None):
        if kind is None:
            rows.append("…")
        else:
            run = [marked[place] for place in places]
            rows += ["```", *run, "```"] if kind == "table" else run
    return "\n".join(rows)


def _line_markup(line: Line) -> tuple[str, bool]:
    """Return its markup, and whether that leaves anything out. A line keeps its end, where its value is."""
    spans = [span._replace(text=_unmentioned(clipped(span.text, _SPAN))) for span in line.spans]
    is_cut = any(length(span.text) > _SPAN for span in line.spans)
    if line.kind == "table":
        return _unfenced("".join(span.text for span in spans)), is_cut
    pieces: list[str] = []
    room = _KEY_LINE if line.kind == "key" else _LINE
    for piece in map(_span_markup, spans[:-1]):
        if (room := room - length(piece)) < 0:
            pieces.append(" … ")
            is_cut = True
            break
        pieces.append(piece)
    pieces += map(_span_markup, spans[-1:])
    markup = _OPENING.sub(r"\1\\", "".join(pieces))
    return f"-# {markup}" if line.kind == "small" else markup, is_cut


def _span_markup(span: Span) -> str:
    text = span.text if span.style == "plain" else span.text.strip()
    text = _unfenced(text) if span.style in ("code", "link") else _MARKS.sub(_escaped, text)
    return _IN_A_MESSAGE[span.style].format(text) if text else ""


def _escaped(mark: re.Match[str]) -> str:
    return mark[0] if mark[1] else f"\\{mark[0]}"


def emoji_as_names(text: str) -> str:
    """Write a server's emoji as `:goblin:`, for where Discord would not draw it."""
    return _EMOJI.sub(r"\1", text)


def _unmentioned(text: str) -> str:
    """No mention is allowed to ping. The invisible space also keeps one from looking as if it had."""
    return text.replace("@", "@\u200b")


def _unfenced(text: str) -> str:
    """Code has no escape, so a backtick gives way to a mark that looks like one."""
    return emoji_as_names(text).replace("`", "\u02cb")


def _plain(line: Line) -> str:
    text = "".join(_IN_A_FILE.get(style, "{}").format(text) for text, style in line.spans)
    return printable(emoji_as_names(text)) + "\n"
