"""One TOML table of a game file, with checked access to its keys and errors that name the line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from boxcars import limits
from boxcars.errors import BoxcarsError, closest, printable, suggestion

NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")
WORD = re.compile(r"[a-z][a-z0-9_]{0,59}(?:-[a-z][a-z0-9_]{0,59}){0,9}")

_T = TypeVar("_T")
_TOO_LARGE = 10**limits.DIGITS
# Only the words of the first release. Any later one gives way to a user's name.
_RESERVED = frozenset(
    "vs until within every and or not k kh kl d dl dh ro rr r cs min max count fail added matches "  # noqa: SIM905
    "matching held modifiers df f x".split()
)
_BEFORE_RULES = ("", "parameters", "dice", "decks")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "a table",
}


class Formula(NamedTuple):
    """Text in the notation, and the key of the file that holds it."""

    text: str
    key: str


class Clause(NamedTuple):
    """One line of a rule or a reading: it applies when the condition holds, or always without one."""

    when: Formula | None
    then: Formula


def is_reserved(name: str) -> bool:
    return name in _RESERVED or (name[:1] == "d" and name[1:2].isdigit())


def _in_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


class Section:
    def __init__(self, entries: Mapping[str, Any], source: str, text: str, path: str = "") -> None:
        self.entries, self.source, self.text, self.path = entries, source, text, path

    def place(self, key: str) -> tuple[int, str]:
        """Return the key's line, and the words that name its place."""
        from boxcars.rulebook.places import line_of

        line = line_of(self.text, self.path + key)
        return line, f"{self.source}, line {line}, at {(self.path + key)[:120]}"

    def error(self, key: str, message: str, like: BoxcarsError | None = None) -> BoxcarsError:
        """Return an error at a key. `like` is an error in its formula, whose place there is kept."""
        line, place = self.place(key)
        error = BoxcarsError(
            f"{place}: {message}", *((like.text, like.start, like.end, like.fixes) if like else ())
        )
        error.line = line
        return error

    def allow(self, keys: str) -> None:
        known = keys.split()
        for key in self.entries:
            if key not in known:
                may_be_rule = self.path.partition(".")[0] in _BEFORE_RULES and not closest(key, known)
                advice = " If it is a rule, put [rules] above it." if may_be_rule else ""
                raise self.error(key, f"there is no such key. {suggestion(key, known)}{advice}")

    def check(self, key: str, value: Any, *kinds: type[_T]) -> _T:
        if (kind := type(value)) not in kinds:
            is_quoted = type(value) is str and re.fullmatch("-?[0-9]+|true|false", value)
            advice = f" Write {value}, with no quotes." if is_quoted and {int, bool} & {*kinds} else ""
            if list in kinds and type(value) is str and len(value) < 60:
                advice = " Write [{}].".format(", ".join(f'"{each.strip()}"' for each in value.split(",")))
            raise self.error(key, f"this must be {' or '.join(_KINDS[kind] for kind in kinds)}.{advice}")
        if kind is str:
            return _in_one_line(value)  # type: ignore[return-value]
        if kind is int and abs(value) >= _TOO_LARGE:
            raise self.error(key, f"this is past the limit of {limits.DIGITS} digits.")
        return value  # type: ignore[no-any-return]

    def get(self, key: str, *kinds: type[_T]) -> _T | None:
        return self.check(key, self.entries[key], *kinds) if key in self.entries else None

    def need(self, key: str, example: str, *kinds: type[_T]) -> _T:
        if (value := self.get(key, *kinds)) is None:
            raise self.error(key, f"this key is missing. Add a line such as {key} = {example}.")
        return value

    def list_of(self, key: str, *kinds: type[_T]) -> tuple[_T, ...]:
        if key not in self.entries:
            return ()
        items = enumerate(self.get(key, list) or (), 1)
        return tuple(self.check(f"{key}[{number}]", item, *kinds) for number, item in items)

    def formula(self, key: str) -> Formula:
        match self.entries.get(key):
            case str(written):
                text = _in_one_line(written)
            case bool(is_true):
                text = "1 = 1" if is_true else "0 = 1"
            case float(number):
                raise self.error(key, f'put a number with a decimal point in quotes: "{number}".')
            case _:
                text = str(self.need(key, '"2d6 + 1"', str, int))
        return Formula(text, self.path + key)

    def line(self, verb: str) -> Clause:
        """Read this section as one line of a rule, a reading or a verdict."""
        self.allow(f"when {verb}")
        return Clause(self.formula("when") if "when" in self.entries else None, self.formula(verb))

    def label(self, name: str) -> str:
        """Return this section's label, or else its name as words."""
        return self.get("label", str) or name.replace("_", " ").replace("-", " ").capitalize()

    def within(self, key: str, entries: Mapping[str, Any]) -> "Section":
        return Section(entries, self.source, self.text, f"{self.path}{key}.")

    def section(self, key: str) -> "Section":
        if self.path.count(".") == 1 and not isinstance(self.entries.get(key, {}), dict):
            example = f"[{self.path}{'main' if self.path == 'rolls.' else 'NAME'}]"
            raise self.error(key, f"the heading above this needs a name of its own, as in {example}.")
        return self.within(key, self.get(key, dict) or {})

    def sections(self, key: str) -> Iterator["Section"]:
        for number, entries in enumerate(self.list_of(key, dict), 1):
            yield self.within(f"{key}[{number}]", entries)

    def word(self, key: str, word: str, pattern: re.Pattern[str] = WORD) -> str:
        if not pattern.fullmatch(word):
            message = f'"{word[:80]}" will not do as a name. Use small letters, digits and _, as in my_name.'
            raise self.error(key, message)
        return word

    def name(self, key: str, name: str, pattern: re.Pattern[str] = NAME) -> str:
        if is_reserved(name):
            raise self.error(key, f'"{name}" already has a meaning in the notation. Choose another name.')
        return self.word(key, name, pattern)

    def among(self, key: str, names: Iterable[str], known: Iterable[str], what: str) -> tuple[str, ...]:
        names = tuple(names)
        for name in names:
            if name not in known:
                raise self.error(key, f'"{name}" is not {what}. {suggestion(name, known)}')
        if len(set(names)) < len(names):
            raise self.error(key, "a name comes twice. Take one out.")
        return names
