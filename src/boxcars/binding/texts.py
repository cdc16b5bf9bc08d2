"""A user's text to its rolls."""

from boxcars.binding.rows import Games, Part, bind_line, stands_for_several
from boxcars.errors import BoxcarsError, LimitError
from boxcars.model.tree import Call, Constant
from boxcars.notation.dialects import BOXCARS, Dialect
from boxcars.notation.lines import parse_text
from boxcars.notation.syntax import CallText, MemberText, PartText, Ready, Syntax, WholeText, Word


def read_text(
    typed: str, games: Games, dialect: Dialect, lenient: bool = False, ranges: bool = True
) -> tuple[Part, ...]:
    try:
        line = parse_text(typed, games, dialect, games.given)
        if not ranges and any(part.ranges for part in line.parts):
            raise LimitError("Here a roll takes no range. For several rolls, write 3x 2d6, or 1d6; 2d6.")
        first, *others = parts = bind_line(line, games, lenient)
    except LimitError:
        raise
    except BoxcarsError as error:
        from boxcars.binding.second_readings import with_better_fixes

        raise with_better_fixes(error, typed, games, dialect) from None
    hints = [*line.hints, *(hint for part in parts for hint in part.hints)]
    if line.is_chat_command and dialect is BOXCARS:
        from boxcars.binding.second_readings import as_roll20

        hints += as_roll20(typed, games, parts)
    if hints:
        first = first._replace(hints=(said := tuple(dict.fromkeys(hints))))
        if not stands_for_several(parts):
            first = first._replace(rows=(first.rows[0]._replace(hints=said),))
    return first, *others


def bind_call(call: Call, text: str, games: Games) -> list[Part]:
    """Bind a game roll that a program has put together. `text` is not read: traces and errors show it."""
    signature, whole = games.signature(call.name), (0, len(text))
    assert signature

    def syntax(value: int | str) -> Syntax:
        return Word(whole, value) if isinstance(value, str) else Ready(whole, Constant(int(value)))

    parameters = {parameter.name: parameter for parameter in signature.parameters}
    arguments = tuple((parameters[name], syntax(value)) for name, value in call.arguments)
    modifiers = tuple((syntax(value), label) for value, label in call.modifiers)
    roll = MemberText(whole, CallText(whole, signature, arguments, modifiers, call.labels))
    return bind_line(WholeText(text, (PartText(roll, whole, ()),), (), False, BOXCARS), games)
