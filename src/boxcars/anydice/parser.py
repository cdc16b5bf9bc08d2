"""The parser turns a program's text into its tree, by recursive descent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from boxcars import limits
from boxcars.anydice import syntax
from boxcars.anydice.syntax import SLOT, Block, Expression, ProgramError, ProgramLimit, Statement, Variable
from boxcars.errors import LimitError, closest, printable, suggestion

_TOKEN = re.compile(
    r"""(?P<blank>[\s\ufeff]+|\\[^\\]*\\) | (?P<number>[0-9]+) | (?P<variable>[A-Z_]+)
    | (?P<sign>d(?=d*(?![a-z]))|\.\.|[<>!]=|[-+*/^@#!&|<>=(){}\[\],:;?−–×≥≤])
    | (?P<word>output(?=d(?![a-z]))|[a-z]+(?:_[a-z]+)*) | (?P<string>"[^"]*") | (?P<stray>.)""",
    re.VERBOSE,
)
_TYPOGRAPHIC = {"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<="}
_LEVELS = (("&", "|"), ("=", "!=", "<", ">", "<=", ">="), ("+", "-"), ("*", "/"), ("^",), ("@",), ("d",))
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_PREFIXES = ("-", "+", "!", "#", "d")
_OPERANDS = ("number", "variable", "(", "{", "[", *_PREFIXES)
_COMMANDS = ("output", "function", "result", "if", "loop", "set")
_ORDERS = ("lowest first", "highest first")
_IN_WORDS = {"end": "the end", "string": "a name in quotes"}
_STRAYS = {
    "\\": "This comment never ends. Close it with another backslash.",
    '"': 'This name never ends. Close it with another ".',
    ".": "There are only whole numbers. For a range, write two dots, as in {1..6}.",
    "%": "There is no % here. Write d100 for the die, or A - A / B * B for a remainder.",
    **dict.fromkeys("“”'", 'Put a name in straight double quotes, as in named "attack".'),
}


class _Token(NamedTuple):
    kind: str
    """For a sign, the sign itself."""
    text: str
    start: int
    end: int


def parse(text: str) -> Block:
    if len(text) > limits.PROGRAM_LENGTH:
        raise LimitError(
            f"The program is past the limit of {limits.PROGRAM_LENGTH:,} characters. Shorten it."
        )
    parser = _Parser(text)
    program = parser.statements()
    if parser.next.kind != "end":
        raise parser.error("This } closes nothing. Take it out.")
    return program


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind, found = match.lastgroup or "", match[0]
        if kind == "stray":
            advice = f'"{found}" means nothing here. Take it out, or put it in a comment: \\ like this \\.'
            raise ProgramError.at(_STRAYS.get(found, advice), text, match.span())
        if kind != "blank":
            yield _Token(_TYPOGRAPHIC.get(found, found) if kind == "sign" else kind, found, *match.span())
    end = len(text.rstrip())
    yield _Token("end", "", end, end)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self._rest = text, list(_tokens(text))[::-1]
        self.next, self._ended = self._rest.pop(), 0
        self._nesting, self._in_function = 0, False

    def error(self, message: str, token: _Token | None = None) -> ProgramError:
        token = token or self.next
        return ProgramError.at(message, self.text, (token.start, token.end))

    def _take(self) -> _Token:
        taken, self._ended = self.next, self.next.end
        self.next = self._rest.pop() if self._rest else taken
        return taken

    def _skip(self, wanted: str) -> bool:
        """Take this sign or word if it is next, and say whether it was."""
        found = wanted == (self.next.text if self.next.kind == "word" else self.next.kind)
        return found and bool(self._take())

    def _need(self, wanted: str, example: str) -> None:
        if not self._skip(wanted):
            raise self._missing(f'"{wanted}"', example)

    def _need_a(self, kind: str, what: str, example: str) -> _Token:
        if self.next.kind != kind:
            raise self._missing(what, example)
        return self._take()

    def _missing(self, what: str, example: str) -> ProgramError:
        found = _IN_WORDS.get(self.next.kind, f'"{self.next.text[:30]}"')
        return self.error(f"Expected {what}, but found {found}. Write it as in {example}.")

    def _open(self) -> _Token:
        self._nesting += 1
        if self._nesting > limits.NESTING:
            message = f"This is nested past the limit of {limits.NESTING}. Use a variable for a part of it."
            raise ProgramLimit.at(message, self.text, (self.next.start, self.next.end))
        return self._take()

    def _close(self, sign: str, opened: _Token) -> None:
        if self.next.kind == "end":
            raise self.error(f"This {opened.text} is never closed. Add its {sign}.", opened)
        if not self._skip(sign):
            advice = f"Add the {sign}, or the sign that is missing before this."
            raise self.error(f'The {opened.text} is still open at "{self.next.text[:30]}". {advice}')
        self._nesting -= 1

    def statements(self) -> Block:
        found = []
        while self.next.kind not in ("end", "}"):
            if not self._skip(";"):
                found.append(self._statement())
        return tuple(found)

    def _block(self, example: str) -> Block:
        if self.next.kind != "{":
            raise self._missing('"{"', example)
        opened, body = self._open(), self.statements()
        self._close("}", opened)
        return body

    def _statement(self) -> Statement:
        first = self._take()
        if first.kind == "variable" and self._skip(":"):
            return syntax.Assign(first.text, self._expression(), (first.start, self._ended))
        if first.text not in _COMMANDS:
            raise self._not_a_statement(first)
        if first.text == "result" and not self._in_function:
            raise self.error("Only a function has a result. Use output here.", first)
        if first.text in ("output", "set", "function") and self._in_function:
            raise self.error(f'"{first.text}" cannot be inside a function. Move it out.', first)
        match first.text:
            case "output":
                return self._output(first.start)
            case "function":
                return self._function(first.start)
            case "if":
                return self._if(first.start)
            case "loop":
                return self._loop(first.start)
            case "set":
                return self._set(first.start)
        self._need(":", "result: 1")
        return syntax.Result(self._expression(), (first.start, self._ended))

    def _not_a_statement(self, first: _Token) -> ProgramError:
        word = re.compile(r"\w*").match(self.text, first.start)
        spelt = word[0] if word else ""
        if self.next.kind == "=" and first.kind == "variable":
            return self._replace(self.next.start, self.next.end, ":", "A variable is set with a colon: X: 3.")
        if first.text == "else":
            return self.error('This "else" follows no "if" block. Check the braces before it.', first)
        if spelt.isalpha() and not spelt.isupper() and (command := closest(spelt.lower(), _COMMANDS)):
            message = f'There is no command "{spelt}". Did you mean "{command}"?'
            return self._replace(first.start, first.start + len(spelt), command, message)
        if re.compile(r"[A-Za-z]\w*\s*:").match(self.text, first.start):
            message = f'"{spelt[:30]}" cannot be a variable. Use only capital letters and _, as in MY_DIE.'
            return ProgramError.at(message, self.text, (first.start, first.start + len(spelt)))
        if first.kind in _OPERANDS:
            start = "result: " if self._in_function else "output "
            message = (
                f'A value cannot stand alone. Put "{start.strip()}" before it, or the sign that is missing.'
            )
            return self._replace(first.start, first.start, start, message)
        return self.error(
            f"A command cannot start here. Start with {', '.join(_COMMANDS)} or a variable.", first
        )

    def _replace(self, start: int, end: int, new: str, message: str) -> ProgramError:
        return ProgramError.at(message, self.text, (start, end), [self.text[:start] + new + self.text[end:]])

    def _output(self, start: int) -> Statement:
        if self.next.text == "legacy":
            raise self.error(
                "AnyDice's legacy notation is not read. Write the roll itself, as in output 3d6."
            )
        first, value, name = self.next.start, self._expression(), None
        text = printable(" ".join(self.text[first : self._ended].split()))
        if self._skip("named"):
            quoted = self._need_a("string", "a name in double quotes", 'named "attack"')
            pieces = enumerate(re.split(r"\[([A-Z_]+)\]", quoted.text[1:-1]))
            name = tuple(Variable(each, (quoted.start, quoted.end)) if n % 2 else each for n, each in pieces)
        return syntax.Show(value, text, name, (start, self._ended))

    def _function(self, start: int) -> Statement:
        example, words, parameters, types = "function: double N:n { result: 2 * N }", [], [], ""
        self._need(":", example)
        while self.next.kind in ("word", "d", "variable", ","):
            token = self._take()
            if token.kind == "variable":
                parameters.append(token.text)
                types += self._type() if self._skip(":") else "?"
            if token.kind != ",":
                words.append(SLOT if token.kind == "variable" else token.text)
        if not words:
            raise self._missing("the function's name", example)
        place, self._in_function = (start, self._ended), True
        body, self._in_function = self._block(example), False
        return syntax.Define(tuple(words), tuple(parameters), types, body, place)

    def _type(self) -> str:
        if self.next.text not in ("n", "s", "d", "?"):
            raise self._missing("n, s or d, for a number, a sequence or dice", "ROLL:s")
        return self._take().text

    def _if(self, start: int) -> Statement:
        example = "if X > 3 { ... } else { ... }"
        condition, place, then = self._expression(), (start, self._ended), self._block(example)
        if not self._skip("else"):
            return syntax.If(condition, then, (), place)
        otherwise = (self._if(self._take().start),) if self.next.text == "if" else self._block(example)
        return syntax.If(condition, then, otherwise, place)

    def _loop(self, start: int) -> Statement:
        example = "loop N over {1..6} { ... }"
        name = self._need_a("variable", "a variable in capitals", example).text
        self._need("over", example)
        over, place = self._expression(), (start, self._ended)
        return syntax.LoopOver(name, over, self._block(example), place)

    def _set(self, start: int) -> Statement:
        example = 'set "explode depth" to 4'
        known = (syntax.EXPLODE_DEPTH, syntax.FUNCTION_DEPTH, syntax.POSITION_ORDER)
        setting = self._one_of(known, "setting", example)
        self._need("to", example)
        if setting != syntax.POSITION_ORDER:
            return syntax.Set(setting, self._expression(), (start, self._ended))
        order = self._one_of(_ORDERS, "order", 'set "position order" to "lowest first"')
        return syntax.Set(setting, _ORDERS.index(order), (start, self._ended))

    def _one_of(self, known: tuple[str, ...], what: str, example: str) -> str:
        quoted = self._need_a("string", f"the {what} in double quotes", example)
        if (text := quoted.text[1:-1]) not in known:
            raise self.error(f'There is no {what} "{text[:40]}". {suggestion(text, known)}', quoted)
        return text

    def _expression(self, level: int = 0) -> Expression:
        """Every sign groups from the left, and each prefix binds tighter than any of them."""
        left = self._operand()
        while (binding := _BINDING.get(self.next.kind, -1)) >= level and not self._is_word():
            left = syntax.Binary(self._take().kind, left, self._expression(binding + 1))
        return left

    def _is_word(self) -> bool:
        """A `d` at the end of a call, or before another word, is part of the function's name."""
        return self.next.kind == "word" or (self.next.kind == "d" and self._rest[-1].kind in ("]", "word"))

    def _operand(self) -> Expression:
        token = self.next
        if token.kind == "number":
            if len(token.text) > limits.DIGITS:
                raise self.error(
                    f"This number is past the limit of {limits.DIGITS} digits. Use a smaller one."
                )
            return int(self._take().text)
        if token.kind == "variable":
            return Variable(self._take().text, (token.start, token.end))
        if token.kind not in _OPERANDS:
            if token.kind == "word" and token.text not in (*_COMMANDS, "named", "else"):
                advice = "Write a variable in capitals, and a function in square brackets."
                raise self.error(f'"{token.text[:30]}" is not a value. {advice}')
            raise self._missing("a value", "3, 2d6, {1..4}, X or [highest 1 of 2d20]")
        self._open()
        if token.kind in _PREFIXES:
            operand = self._operand()
            self._nesting -= 1
            return syntax.Binary("d", 1, operand) if token.kind == "d" else syntax.Unary(token.kind, operand)
        if token.kind == "[":
            return self._call(token)
        inner = self._expression() if token.kind == "(" else self._listed()
        self._close(")" if token.kind == "(" else "}", token)
        return inner

    def _listed(self) -> Expression:
        items = []
        while self.next.kind not in ("}", "end"):
            first = self._expression()
            last = self._expression() if self._skip("..") else None
            items.append(syntax.Item(first, last, self._expression() if self._skip(":") else None))
            if not self._skip(","):
                break
        return syntax.Listed(tuple(items))

    def _call(self, opened: _Token) -> Expression:
        words, arguments = [], []
        while self.next.kind in ("word", ",", *_OPERANDS):
            if self._is_word():
                words.append(self._take().text)
            elif not self._skip(","):
                words.append(SLOT)
                arguments.append(self._expression())
        self._close("]", opened)
        return syntax.Call(tuple(words), tuple(arguments), (opened.start, self._ended))
