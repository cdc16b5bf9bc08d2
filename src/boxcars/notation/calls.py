"""A game roll: a name, its first number, and then words in any order."""

import re
from collections.abc import Sequence

from boxcars.errors import BoxcarsError, closest, suggestion
from boxcars.model.tree import Constant
from boxcars.notation import words
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME, WORD
from boxcars.notation.syntax import (
    CallText,
    OpenCall,
    Parameter,
    Range,
    Ready,
    Signature,
    Sweep,
    Syntax,
    Word,
)

KEYWORDS = ("vs", "until", "within", "every", "and", "or")
"""No parameter may have these names. One that has the name of a later keyword comes before it."""
ANSWERS = {"no": 0, "yes": 1, "false": 0, "true": 1}
_KEYWORD = re.compile(rf"(?:{'|'.join(KEYWORDS)}|in|then|else|given|as|for|repeat|mod)(?![a-z_])")
_SETTING = re.compile(rf"{WORD.pattern}\s*=(?!=)")
_FLAG_SETTING = re.compile(r"=\s*(?=[a-z(])")
_MORE_THAN_A_NUMBER = re.compile(r"d\s*[0-9%{(]|df\b|\.[0-9]")
_DASHED_RANGE = re.compile(r"([0-9]{1,3})-([0-9]{1,3})(?![0-9\[.])")
_WORD_RANGE = re.compile(r"\.\.\s*(?=[a-z])")


def read_call(text: Reader) -> CallText:
    start, found = text.at, text.call_here()
    assert found
    text.go_to(found[1])
    text.words.update(found[0].words)
    return _CallReader(text, found[0], start).read()


class _CallReader:
    def __init__(self, text: Reader, signature: Signature, start: int) -> None:
        self.text, self.signature, self.start = text, signature, start
        self.parameters = {parameter.name: parameter for parameter in signature.parameters}
        self.arguments: dict[str, tuple[Parameter, Syntax]] = {}
        self.modifiers: list[tuple[Syntax, str | None]] = []
        self.labels: list[tuple[str, str]] = []
        self.overrun: str | None = None

    def read(self) -> CallText:
        text, name = self.text, self.signature.name
        first = next(iter(self.signature.parameters), None)
        outer, text.open_call = text.open_call, OpenCall(self.signature, self.arguments)
        if first and first.type != "flag" and not text.sees(_SETTING) and (first.required or self._at(first)):
            self._set(first, text.at)
        while self._read_modifier() or (not self.overrun and self._read_word()):
            pass
        if text.next in ("*", "/", "^", "%") and (self.arguments or self.modifiers):
            self.overrun = text.next
        if text.next:
            text.open_call = outer
        if text.at_digit():
            takes = "one bare number" if self.parameters else "no bare number"
            message = f"{name} takes {takes}. Give this one a sign, or a word before it."
            signed = [f"+{text.next}", f"-{text.next}"] if self.signature.takes_modifiers else []
            raise text.error(message, text.at, text.at + 1, signed)
        for parameter in self.parameters.values():
            if parameter.required and parameter.name not in self.arguments:
                raise text.error(f"{name} needs {parameter.name}=... too: {parameter.help}", self.start)
        found = (tuple(self.arguments.values()), tuple(self.modifiers), tuple(self.labels))
        return CallText(text.place(self.start), self.signature, *found, self.overrun)

    def _hint_at_range(self) -> None:
        if (dashed := self.text.sees(_DASHED_RANGE)) and int(dashed[1]) < int(dashed[2]):
            other = f"{dashed[1]}..{dashed[2]}"
            message = (
                f"{dashed[0]} is {dashed[1]} with a modifier of -{dashed[2]}. For a range, write {other}."
            )
            self.text.hint(message, *dashed.span(), other)

    def _at(self, first: Parameter) -> bool:
        text = self.text
        if (word := text.sees(WORD)) is None:
            return text.at_digit() or text.next == "(" or (first.type == "roll" and text.next == "{")
        is_die = first.type == "roll" and text.sees(_MORE_THAN_A_NUMBER)
        is_name = text.defines(word[0]) and (text.formula or word[0] not in self.parameters)
        return bool(is_die or is_name) or word[0] in (*first.names, *first.choices)

    def _read_modifier(self) -> bool:
        text, before, start = self.text, self.text.ended, self.text.at
        if text.next not in ("+", "-") or not (self.parameters or self.signature.takes_modifiers):
            return False
        text.go_to(start + 1)
        text.carry_on()
        another_roll = text.call_here() and not ((name := text.sees(NAME)) and text.defines(name[0]))
        # `hc 4 +(1d4)` is a signed number, but `hc 4 + (1d4)` could as well add to the result.
        is_signed = before < start and text.at == start + 1
        bracket = text.next == "(" and not text.formula and not is_signed
        text.go_to(before)
        if another_roll:
            return False
        number = None if bracket else text.signed_amount("modifier", 1)
        if number is None or text.sees(_MORE_THAN_A_NUMBER) or not self.signature.takes_modifiers:
            text.go_to(before)
            self.overrun = text.next
            return False
        self.modifiers.append((number, text.label()))
        return True

    def _read_word(self) -> bool:
        text, start = self.text, self.text.at
        if not (word := text.sees(WORD)):
            return False
        if not (parameter := self.parameters.get(word[0].partition(".")[0])):
            is_comment = text.dialect.words_are_comment and not closest(word[0], self.parameters)
            if text.sees(_KEYWORD) or is_comment:
                return False
            raise self._unknown(word)
        text.go_to(start + len(parameter.name))
        if parameter.type != "flag" and not text.skip("="):
            if parameter.alone is None:
                example = f"{parameter.name}={next(iter(parameter.choices), 1)}"
                raise text.error(f"{parameter.name} needs a value, as in {example}.", start)
            self._set(parameter, start, Ready(text.place(start), Constant(parameter.alone)))
        else:
            self._set(parameter, start)
        return True

    def _unknown(self, word: re.Match[str]) -> BoxcarsError:
        for parameter in self.parameters.values():
            if word[0] in (*parameter.names, *parameter.choices) and parameter.name not in self.arguments:
                fix = f"{parameter.name}={word[0]}"
                return self.text.error(f"Say what this word sets: {fix}.", word.start(), word.end(), [fix])
        return self._no_such_word(word, list(self.parameters), self.signature.name)

    def _no_such_word(self, word: re.Match[str], known: Sequence[str], owner: str) -> BoxcarsError:
        from boxcars.notation.complaints import as_comment

        match, comment = closest(word[0], known), as_comment(self.text, word.start(), known)
        message = f'{owner} has no word "{word[0]}". {suggestion(word[0], known)}'
        if not match:
            message += " For a comment, put # before it."
        return self.text.error(message, *word.span(), [match] if match else comment)

    def _set(self, parameter: Parameter, start: int, value: Syntax | None = None) -> None:
        text, value = self.text, value or self._value(parameter)
        if parameter.name in self.arguments:
            raise text.error(f"{parameter.name} is given twice. Take one out.", start, fixes=[""])
        self.arguments[parameter.name] = parameter, value
        if parameter.name in self.signature.idle:
            text.hint(
                f"{parameter.name} changes nothing: no rule of {self.signature.name} uses it.",
                start,
                text.ended,
                None,
            )
        if (label := text.label()) is not None:
            self.labels.append((parameter.name, label))

    def _value(self, parameter: Parameter) -> Syntax:
        if parameter.type != "flag":
            self.text.carry_on()
        text, start = self.text, self.text.at
        if parameter.type == "roll":
            return self._roll(parameter)
        if parameter.type == "choice":
            if not words.known_word(text, parameter.choices) and (amount := text.amount(parameter.name, 0)):
                return amount
            return self._words(parameter, parameter.choices)
        if parameter.type == "flag":
            if not text.take(_FLAG_SETTING):
                return Ready(text.place(start), Constant(1))
            return text.amount(parameter.name, 1) or self._words(parameter, list(ANSWERS))
        return self._number(parameter)

    def _number(self, parameter: Parameter) -> Syntax:
        text, start = self.text, self.text.at
        self._hint_at_range()
        number = text.signed_amount(parameter.name, -1 if parameter.more_is_worse else 1)
        if number is None:
            word = text.sees(WORD)
            is_another = word and (word[0] in self.parameters or text.sees(_KEYWORD))
            if word and parameter.names and (word[0] in parameter.names or not is_another):
                return self._words(parameter, list(parameter.names))
            message = f"{self.signature.name} needs a number for its {parameter.name} here. {parameter.help}"
            raise text.error(message.strip(), start, word.end() if word else start + 1)
        if text.sees(_MORE_THAN_A_NUMBER):
            advice = " To roll it, put the dice in brackets." if text.next == "d" else ""
            raise text.error(
                f"The {parameter.name} must be a plain whole number.{advice}", start, text.at + 2
            )
        if parameter.values and isinstance(number, Sweep):
            whole = text.ranges[number.place]
            if existing := tuple(value for value in whole.values if value in parameter.values):
                text.ranges[number.place] = whole.but(values=existing)
        return number

    def _roll(self, parameter: Parameter) -> Syntax:
        text, start = self.text, self.text.at
        if text.next in ("", ";", "#", ")", ","):
            message = f"{self.signature.name} needs its {parameter.name} here. {parameter.help}"
            raise text.error(message.strip(), start, start + 1)
        roll = text.between("(", ")", text.roll) if text.next == "(" else text.primary()
        if text.next in ("+", "-") and text.folded[start] not in "({":
            example = f"{parameter.name}=({text.since(start)} + 1)"
            message = (
                f"This sign could belong to the {parameter.name} or "
                f"to the roll. Use brackets, as in {example}."
            )
            raise text.error(message, start, text.at + 1)
        return roll

    def _words(self, parameter: Parameter, known: Sequence[str]) -> Syntax:
        """Read one of the known words, or a range from one to another."""
        text, start = self.text, self.text.at
        first = self._word(parameter, known)
        if not text.take(_WORD_RANGE):
            return Word(text.place(start), first)
        last = self._word(parameter, known)
        if not (values := tuple(known[known.index(first) : known.index(last) + 1])):
            message = f"A range runs in the order {', '.join(known)}: write {last}..{first}."
            raise text.error(message, start, fixes=[f"{last}..{first}"])
        sense = 0 if parameter.type != "number" else -1 if parameter.more_is_worse else 1
        text.ranges.append(Range(text.place(start), values, parameter.name, False, sense))
        return Sweep(text.place(start), len(text.ranges) - 1)

    def _word(self, parameter: Parameter, known: Sequence[str]) -> str:
        text, owner = self.text, f"{self.signature.name} {parameter.name}"
        if word := words.known_word(text, known):
            text.skip(word)
            return word
        if found := text.sees(WORD):
            raise self._no_such_word(found, known, owner)
        raise text.error(f"{owner} needs one of: {', '.join(known)}.", text.at, text.at + 1)
