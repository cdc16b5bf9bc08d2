"""Operators, by precedence climbing, and the choice of what an operand is."""

import re

from boxcars.errors import BoxcarsError
from boxcars.model.numbers import COMPARISONS, UNARY
from boxcars.model.tree import Constant
from boxcars.notation import avrae, calls, contests, dice, forms, words
from boxcars.notation.dialects import BOXCARS
from boxcars.notation.modifiers import read_modified
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME
from boxcars.notation.syntax import Apply, Dot, GivenText, GroupText, Label, LetText, Named, Ready, Syntax

_GIVING_WAY = ("pool", "joint", "anew", "trunc", "best")
"""The functions whose names a user's game may have."""
FUNCTIONS = ("floor", "ceil", "round", "abs", "min", "max", *_GIVING_WAY)
_NOT, _COMPARISON, _POWER = 3, 4, 7
_LEVELS = {
    **{"or": 1, "and": 2},
    **dict.fromkeys((*COMPARISONS, "!="), _COMPARISON),
    **{"+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "rem": 6},
    **{"^": _POWER, "pow": _POWER, "without": 8, "beats": 8},
}
_OPERATOR = re.compile(r"\*\*|//|[<>=!]=|[-+*/%^<>=≥≤]|(?:and|or|mod|without|beats)\b")
_CHAINS = {"or": "or", "and": "and", "+": "+", "-": "+", "*": "*", "/": "*"}
_PERCENT = re.compile(r"d\s*%")
_NOT_WORD = re.compile(r"not\b")
_DOT = re.compile(rf"\.({NAME.pattern})")


class Parser(Reader):
    def roll(self, alone: bool = False, may_repeat: bool = False) -> Syntax:
        self.carry_on()
        start = self.at
        if self.next == "l" and self.opener("let"):
            return forms.read_let(self, start, lambda: self.roll(alone))
        roll = contests.read_contest(self, alone, may_repeat)
        if self.next == "g" and self.keyword("given"):
            condition = self.expression()
            self.turn_ranges(condition.at[0], 0)
            return GivenText(self.place(start), roll, condition)
        return roll

    def expression(self, above: int = 0) -> Syntax:
        self.carry_on()
        start, nots = self.at, 0
        while above < _NOT and self.next == "n" and not self.call_here() and self.take(_NOT_WORD):
            nots += 1
        found = self._negation(nots, start) if nots else self._signed()
        with_room = self.depth
        while self.next and _LEVELS.get(sign := self._operator(), 0) > above:
            self.go_deeper()
            read = self._comparison if _LEVELS[sign] == _COMPARISON else self._chain
            found = read(found, start)
        self.depth = with_room
        if not above and self.next == "a" and self.keyword("as"):
            return words.read_bands(self, found)
        return found

    def _negation(self, nots: int, start: int) -> Syntax:
        """Read what follows so many `not`. An even number of them makes it true or false, and no more."""
        found = self.expression(_NOT)
        found = Apply(self.place(start), "not", (found,))
        if nots % 2 == 0:
            return Apply(found.at, "not", (found,))
        self.turn_ranges(start)
        return found

    def _operator(self) -> str:
        """Return the meaning of the operator here, or nothing if there is none."""
        found = self.next and _OPERATOR.match(self.folded, self.at)
        return self.dialect.operators.get(found[0], "") if found else ""

    def _chain(self, first: Syntax, start: int) -> Syntax:
        """Read a run of one operator and its opposite as one node, so that a long sum is never deep."""
        sign, operands = self._operator(), [first]
        op = _CHAINS.get(sign)
        while len(operands) == 1 or (op and _CHAINS.get(sign := self._operator()) == op):
            at = self.at
            self.take(_OPERATOR)
            if _LEVELS[sign] == _POWER:  # powers go from the right, so the operand takes any that follow
                self.go_deeper()
                operand = self.expression(_POWER - 1)
            else:
                operand = self.expression(_LEVELS[sign])
            if sign in ("-", "/", "//"):
                self.turn_ranges(at)
            if sign == "-":
                operand = self.negated(operand, [at])
            elif sign in ("/", "//"):
                operand = Apply(self.place(at), "inverse", (operand,))
            if sign == "or" and isinstance(operand, Ready):
                from boxcars.notation.complaints import or_a_number

                or_a_number(self, operands[-1], operand)
            operands.append(operand)
        if sign == "//" and op is None:
            return Apply(self.place(start), "floor", (Apply(self.place(start), "*", tuple(operands)),))
        if op is None and _LEVELS[sign] != _POWER:
            self.turn_ranges(operands[1].at[0], -1 if sign in ("without", "beats") else 0)
        return Apply(self.place(start), op or sign, tuple(operands))

    def _comparison(self, left: Syntax, start: int) -> Syntax:
        middle, op = self.ended, self._operator()
        self.take(_OPERATOR)
        self.carry_on()
        right = words.read_compared_word(self) or self.expression(_COMPARISON)
        if self.ranges:
            helps = {">": 1, "<": -1}.get(op[0], 0)  # whether more on the left makes it true
            self.turn_ranges(start, helps, middle)
            self.turn_ranges(middle, -helps)
        if _LEVELS.get(self._operator()) == _COMPARISON and not self.dialect.whole_totals:
            raise self.error("Two comparisons in a row are unclear. Put one in brackets.", start, self.at + 1)
        test = Apply(self.place(start), op.removeprefix("!"), (left, right))
        return Apply(test.at, "not", (test,)) if op == "!=" else test

    def _signed(self) -> Syntax:
        start, minuses = self.at, []
        while self.next in ("+", "-"):
            if self.next == "-":
                minuses.append(self.at)
            self.go_to(self.at + 1)
            self.carry_on()
        plain_number, operand = self.at_digit(), self.at
        found = self.primary(signed=len(minuses) % 2 == 1)
        if self.next == "[" and (labels := list(iter(self.label, None))) and not self.formula:
            found = Label(self.place(operand), found, ", ".join(labels))
        if not minuses:
            return found
        if _LEVELS.get(self._operator()) == _POWER:
            found = self._chain(found, operand)
        if len(minuses) % 2 and not plain_number:
            self.turn_ranges(start)
        return self.negated(found, minuses)

    def primary(self, signed: bool = False) -> Syntax:
        start = self.at
        if self.next == "{" and self.sees(dice.DECK):
            return self._with_modifiers(dice.read_faces(self), start, disputed=False)
        if self.next == "{":
            members = self.between("{", "}", lambda: self.listed(lambda: contests.read_member(self)))
            return self._with_modifiers(GroupText(self.place(start), members), start, disputed=True)
        if self.next in words.QUOTES and not self.dialect.words_are_comment:
            return words.read_quoted(self)
        if self.at_number():
            found = self.number("dice" if self.sees(dice.COUNTED) else "number", signed)
        elif self.next == "(" and self.dialect.round_groups:
            return self._with_modifiers(avrae.read_set(self), start, disputed=False)
        elif self.next == "(":
            found = self.between("(", ")", self.roll)
            if isinstance(found, LetText):
                found = found.but(is_bracketed=True)
        elif self.dialect.inline_rolls and self.folded.startswith("[[", start):
            found = self.between("[[", "]]", self.roll)
        elif (name := self.sees(NAME)) and self.defines(name[0]) and not self._is_overloaded(name):
            self.go_to(name.end())
            found = Named(name.span(), name[0])
        elif dice.at_die(self) and not self.call_here():
            found = Ready((start, start), Constant(1))
        else:
            return self._worded(name[0] if name else "", start)
        if not self.next or (self.next in "+-*/),<>=" and self.dialect is BOXCARS):
            return found  # nearly every operand of a formula ends so, and no modifier starts so
        is_apart = self.dialect.comments == "all" and start < self.ended < self.at
        if not is_apart and dice.at_die(self):
            found = read_modified(self, dice.read_dice(self, found, start), start, disputed=True)
        elif not (self.folded[start] in ".0123456789" or self.dialect.comparison_counts):
            found = read_modified(self, self._dotted(found, start), start, disputed=False)
        return self._dotted(found, start)

    def _worded(self, name: str, start: int) -> Syntax:
        """Read an operand that starts with a word other than a name."""
        if name in FUNCTIONS and not (name in _GIVING_WAY and self.call_here()):
            found = forms.read_best(self, start) if name == "best" else self._function(name)
            if name in ("pool", "anew"):
                return self._with_modifiers(found, start, disputed=name == "pool")
            return self._dotted(found, start)
        if self.call_here():
            return self._dotted(calls.read_call(self), start)
        if self.opener("let"):
            return forms.read_let(self, start, lambda: self.roll(alone=True))
        if self.opener("if"):
            return forms.read_if(self, start)
        if self.opener("from"):
            return forms.read_loop(self, start)
        if self.opener("draw"):
            return self._with_modifiers(dice.read_draw(self, start), start, disputed=True)
        from boxcars.notation.complaints import no_roll

        raise no_roll(self, FUNCTIONS)

    def _with_modifiers(self, pool: Syntax, start: int, disputed: bool) -> Syntax:
        return self._dotted(read_modified(self, pool, start, disputed), start)

    def _dotted(self, found: Syntax, start: int) -> Syntax:
        """Read a tally or a symbol that follows, as in `.glitch`, if one does."""
        if self.next == "." and self.at == self.ended and (dot := self.take(_DOT)):
            return Dot(self.place(start), found, dot[1])
        return found

    def _is_overloaded(self, name: re.Match[str]) -> bool:
        """Say whether a name gives way here to a function (`floor(`), a die or a roll (`hits.glitch`)."""
        if name[0] == "d" and dice.at_die(self):
            if (unclear := self.sees(_PERCENT)) is not None:
                message = "With a name d, this is unclear. Write d100 for the die, or d mod for a remainder."
                raise self.error(message, *unclear.span())
            return True
        if name[0] in FUNCTIONS and self.folded[name.end() :].lstrip().startswith("("):
            return True
        is_games_die = not self.formula and name[0] not in self.names  # it may well share its game's name
        return (is_games_die or self.folded.startswith(".", name.end())) and bool(self.call_here())

    def _function(self, name: str) -> Apply:
        start = self.at
        self.skip(name)
        if self.next != "(":
            example = {"pool": "2d6, 1d8", "joint": "1d6, 1d8", "anew": "damage"}.get(name, "1d6/2")
            raise self.error(f"{name} needs brackets, as in {name}({example}).", start)
        operands = self.between("(", ")", lambda: self.listed(self.expression))
        if name not in ("pool", "joint") and (len(operands) == 1) != (takes_one := name in (*UNARY, "anew")):
            from boxcars.notation.complaints import pool_function

            wanted = "one value" if takes_one else f"two or more values, as in {name}(1d6, 1d8)"
            raise pool_function(self, start) or self.error(f"{name} takes {wanted}.", start)
        if name == "abs":
            self.turn_ranges(start, 0)
        return Apply(self.place(start), name, operands)

    def stray(self) -> BoxcarsError:
        from boxcars.notation.complaints import stray

        return stray(self)
