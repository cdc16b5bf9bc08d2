"""What follows a pool: keeping, throwing again, clamping and scoring."""

import re
from typing import NoReturn

from boxcars.errors import Disputed
from boxcars.model.dice import Die
from boxcars.model.scores import Sets
from boxcars.model.tree import Constant
from boxcars.notation import caps, dice, selectors
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME, SIGN
from boxcars.notation.syntax import DiceText, Dispute, GroupText, Modified, Modifier, Ready, Syntax, Tests

THROWS = (
    "explode",
    "explode once",
    "penetrate",
    "compound",
    "compound and penetrate",
    "reroll",
    "reroll once",
)
COUNTS = ("count", "fail", "added")
_TOUCHING = {"selectors": selectors.read_modifiers, "caps": caps.read_modifiers}
_RUN = re.compile(r"[a-z!]{1,40}")
_LOGIC = re.compile(r"(?:and|or)\b")
_MATCHING = re.compile(r"matching\b(\s+held\b)?")
_CHOSEN = re.compile(r"(?:lowest|highest|unmatched)(?![a-z_])")
_SYMBOLS = re.compile(
    rf"(not\b\s*)?(?:({NAME.pattern})|\{{((?:\s*{NAME.pattern}\s*,)*\s*{NAME.pattern}\s*)\}})"
)
_LIMIT = re.compile(r"limit\s*=")
_NUMBER_FOLLOWS = re.compile(r"[a-z!]+[^\S\n]*[0-9<>=≥≤]|!|k[hl]\b")
_BARE_COMPARISON = re.compile(
    rf"(?:\[[^\[\]]*\]\s*)*({SIGN.pattern})\s*([-+]?\s*[0-9]{{1,9}})(?:\.0+)?(?![0-9]|[^\S\n]*d|\.[0-9])"
)


def is_score(modifier: Modifier) -> bool:
    return not isinstance(modifier.meaning, str) or modifier.meaning in (*COUNTS, "nth", "by")


def read_modified(text: Reader, pool: Syntax, start: int, disputed: bool) -> Syntax:
    """`disputed` says that tools disagree on a comparison straight after this pool."""
    depth = text.depth
    if read := _TOUCHING.get(text.dialect.conditions):
        modifiers, text.depth = read(text, pool), depth
        return Modified(text.place(start), pool, modifiers) if modifiers else pool
    if not text.next or (text.sees(_LOGIC) and not disputed and not text.dialect.comparison_counts):
        return pool
    modifiers, text.depth = _ModifierReader(text, pool, start).read(), depth
    dispute = _dispute(text, start) if disputed and not any(map(is_score, modifiers)) else None
    if not (modifiers or dispute):
        return pool
    spreads = text.dialect.lone_member_is_dice and isinstance(pool, GroupText) and len(pool.members) == 1
    return Modified(text.place(start), pool, modifiers, dispute, spreads and bool(modifiers))


def _dispute(text: Reader, start: int) -> Dispute | None:
    """Some tools count the dice in `5d6>=5` and others compare their total."""
    if not (match := text.sees(_BARE_COMPARISON)):
        return None
    pool, labels = text.since(start), text.text[text.ended : match.start(1)].strip()
    test = text.text[match.start(1) : match.end()]
    counted = pool + test if text.dialect.comparison_counts else f"{pool} count{test}"
    return Dispute(int("".join(match[2].split())), match.end(), counted + labels, f"({pool}{labels}){test}")


class _ModifierReader:
    def __init__(self, text: Reader, pool: Syntax, start: int) -> None:
        self.text, self.pool, self.start = text, pool, start
        self.found: list[Modifier] = []

    def read(self) -> tuple[Modifier, ...]:
        text = self.text
        while text.next and (spelling := self._spelling()) is not None:
            at = text.at
            text.go_to(at + len(spelling))
            self._read(spelling, at)
            text.go_deeper()
        meanings = {modifier.meaning for modifier in self.found}
        if "count" not in meanings and meanings & {"fail", "added"}:
            example = "5d10>8f1" if text.dialect.comparison_counts else "5d10 count>=8 fail=1"
            first = next(filter(is_score, self.found))
            raise text.error(f"Say which dice succeed as well, as in {example}.", first.at[0])
        return tuple(self._while_rolling() if text.dialect.throws_before_keeps else self.found)

    def _while_rolling(self) -> list[Modifier]:
        """Re-rolls and explosions act together, on added dice too, and before all else."""
        rerolls = [found for found in self.found if found.meaning in ("reroll", "reroll once")]
        others = [found for found in self.found if found not in rerolls]
        others.sort(key=lambda found: (is_score(found), found.meaning == "only", found.meaning not in THROWS))
        explodes = bool(others) and others[0].meaning in THROWS
        return [*(found._replace(throughout=explodes) for found in rerolls), *others]

    def _spelling(self) -> str | None:
        """The modifier here, if all the letters up to the next number are modifiers: `damage` is not `d`."""
        text = self.text
        if (
            text.dialect.comparison_counts
            and text.sees(SIGN)
            and all(m.meaning != "count" for m in self.found)
        ):
            return ""
        if not (run := text.sees(_RUN)):
            return None
        if text.dialect.words_are_comment and text.at > text.ended and not text.sees(_NUMBER_FOLLOWS):
            return None
        return run[0] if run[0] in text.dialect.modifiers else self._first_of(run[0])

    def _first_of(self, letters: str) -> str | None:
        if letters[0] != "!" and not letters.startswith(tuple(self.text.dialect.modifiers)):
            return None
        whole = {len(letters): ""}  # for each place that starts a run of modifiers, the first of them
        spellings = (*sorted(filter(letters.__contains__, self.text.dialect.modifiers), key=len), "matching")
        for place in reversed(range(len(letters))):
            for spelling in spellings:
                if letters.startswith(spelling, place) and place + len(spelling) in whole:
                    whole[place] = spelling
        first = whole.get(0, "!" if letters[0] == "!" else None)
        return None if first == "matching" else first

    def _read(self, spelling: str, at: int) -> None:
        text = self.text
        meaning, scored = text.dialect.modifiers.get(spelling, "count"), list(filter(is_score, self.found))
        if not isinstance(meaning, str):
            modifier = Modifier(meaning, (at, at), text.amount(spelling, 0) if meaning.fields else None)
        elif meaning.startswith("disputed"):
            self._refuse_disputed(meaning, at)
        elif meaning in ("mark sets", "count sets"):
            width, faces = text.amount("width", 0), self._tests()
            if meaning == "mark sets":
                return
            self.found += [Modifier("only", text.place(at), picks=faces)] * bool(faces)
            modifier = Modifier(Sets, (at, at), width)
        elif meaning in ("mark", "sort"):
            if meaning == "mark":
                self._tests()
            return
        elif meaning in THROWS:
            modifier = self._read_throw(meaning, spelling, at)
        else:
            modifier = self._read_other(meaning, spelling, at)
        if scored and not is_score(modifier) and not text.dialect.throws_before_keeps:
            fix = f"{text.since(at)} {text.text[scored[0].at[0] : at].strip()}"
            message = f"Modifiers apply in order, so counting comes last. Write {fix}."
            raise text.error(message, scored[0].at[0], fixes=[fix])
        if scored and is_score(modifier) and not _may_follow(modifier, scored):
            raise text.error("These dice are already counted. Take one of the two out.", at)
        if meaning == "by" and not scored:
            raise text.error("by follows a score, as in hand size by suit.", at)
        self.found.append(modifier._replace(at=text.place(at)))

    def _read_other(self, meaning: str, spelling: str, at: int) -> Modifier:
        text = self.text
        if meaning in (*COUNTS, "only", "except"):
            if not (tests := self._tests()):
                typed = text.since(at) or meaning
                example = "count>=5 or fail=1" if meaning in COUNTS else f"{meaning}>=5 or {meaning}{{1, 2}}"
                raise text.error(f"{typed} needs a condition, as in {example}.", at, text.at + 1)
            return Modifier(meaning, (at, at), picks=tests)
        if meaning == "by":
            if not (symbol := text.take(NAME)):
                raise text.error("by needs what to sort the cards by, as in size by suit.", at)
            return Modifier(meaning, (at, at), picks=symbol[0])
        if meaning in ("floor", "ceiling", "nth"):
            if (number := text.signed_amount(spelling, -1 if meaning == "nth" else 1)) is None:
                raise text.error(f"{spelling} needs a number, as in {spelling}2.", at)
            return Modifier(meaning, (at, at), number)
        number = text.amount(meaning.split()[0], -1 if meaning.startswith("drop") else 1)
        if spelling == "d" and text.folded[at - 1].isspace() and not self.found:
            count = _written(self.pool.count) if isinstance(self.pool, DiceText) else None
            if count is not None and (_written(number) or 1) >= count:
                typed = text.since(at)
                message = f'"{typed}" would drop every die. To add a die, write + {typed}; to drop, write dl.'
                raise text.error(message, at, fixes=[f"+ {typed}"])
        return Modifier(meaning, (at, at), number)

    def _read_throw(self, meaning: str, spelling: str, at: int) -> Modifier:
        text, number = self.text, None
        picks: Tests | str | None
        if spelling[0] == "!" and text.folded[:at].rstrip().endswith("!"):
            raise text.error("Two explosions in a row are unclear. Use one of !, !!, !o and !p.", self.start)
        if text.folded[at - 1 : at + 3] == " != ":
            message = 'There is no "not equal". Write not A = B, or !=N with no spaces to explode on N.'
            raise text.error(message, at, at + 2)
        if matching := text.take(_MATCHING):
            picks = "matching held" if matching[1] else "matching"
            if (self.found and "once" not in meaning) or "compound" in meaning or "penetrate" in meaning:
                raise text.error("matching goes straight after the dice, with !, !o, rr or ro.", at)
        elif (chosen := self._own_word(_CHOSEN)) is not None:
            picks, number = chosen, None if chosen == "unmatched" else text.amount("dice", 1)
            if "once" not in meaning:
                raise text.error(f"{chosen} dice go again only once. Use ro or !o before it.", at)
        elif not (picks := self._tests()) and meaning.startswith("reroll"):
            if text.dialect.reroll_default is None:
                raise text.error(
                    f"{spelling} needs the faces to re-roll, as in {spelling}1 or {spelling}<3.", at
                )
            picks = Tests((("=", Ready(text.place(at), Constant(text.dialect.reroll_default))),))
        modifier = self._joined(Modifier(meaning, (at, at), number, picks))
        if self._own_word(_LIMIT) is not None:
            if (limit := text.amount("limit", 1)) is None:
                raise text.error("limit needs a number of dice, as in limit=3.", at, text.at + 1)
            return modifier._replace(limit=limit)
        return modifier._replace(throughout=text.keyword("throughout"))

    def _own_word(self, pattern: re.Pattern[str]) -> str | None:
        """Where a user's name could stand, it comes first. Only `limit=` cannot be mistaken for one."""
        text = self.text
        if text.dialect.words_are_comment or not (found := text.sees(pattern)) or text.defines(found[0]):
            return None
        text.go_to(found.end())
        return found[0]

    def _joined(self, modifier: Modifier) -> Modifier:
        """Neighbours such as `rr1rr2` act as one."""
        last = self.found[-1] if self.found else None
        joins = self.text.dialect.neighbours_join or modifier.meaning == "reroll"
        if not (joins and last and last.meaning == modifier.meaning and not (last.limit or last.throughout)):
            return modifier
        top = self._top_face()
        sides = [side.picks or top for side in (last, modifier)]
        tests = [side.tests if isinstance(side, Tests) else () for side in sides]
        if not all(tests):
            return modifier
        self.found.pop()
        return modifier._replace(picks=Tests(tests[0] + tests[1]))

    def _top_face(self) -> Tests | None:
        die = self.pool.die if isinstance(self.pool, DiceText) else None
        top = Ready(self.pool.at, Constant(die.highest)) if isinstance(die, Die) else die
        return Tests((("=", top),)) if isinstance(top, Ready) else None

    def _tests(self) -> Tests | None:
        text, start = self.text, self.text.at
        if text.symbols and (listed := text.sees(_SYMBOLS)):
            names = tuple(NAME.findall(listed[2] or listed[3]))
            if not text.symbols.isdisjoint(names):
                text.go_to(listed.end())
                return Tests(symbols=names, lacks=bool(listed[1]))
        if text.next == "{":
            return Tests(faces=dice.read_faces(text))
        if not (sign := text.take(SIGN)):
            number = text.amount("face", 0)
            return None if number is None else Tests((("=", number),))
        if (number := text.signed_amount("face", 0)) is None:
            raise text.error(f"A whole number should follow {sign[0]}, as in {sign[0]}5.", start)
        return Tests(((text.dialect.signs[sign[0]], number),))

    def _refuse_disputed(self, meaning: str, at: int) -> NoReturn:
        text = self.text
        after = text.at
        test = text.since(after) if self._tests() else ""
        if meaning == "disputed reroll":
            once, ever = f"ro{test or 1}", f"rr{test or 1}"
            message = (
                f"Tools disagree on r. Write {once} to re-roll once, or {ever} to re-roll until it stops."
            )
            raise text.error(message, at, fixes=[once, ever], kind=Disputed)
        count = f"count{test or '>=5'}"
        message = (
            f"Tools disagree on cs: some count, some only mark. Write {count} to count dice, or take it out."
        )
        raise text.error(message, at, fixes=[f" {count}", ""], kind=Disputed)


def _may_follow(modifier: Modifier, scored: list[Modifier]) -> bool:
    meanings = [earlier.meaning for earlier in scored]
    if modifier.meaning in COUNTS:
        return all(meaning in COUNTS for meaning in meanings) and not (
            modifier.meaning == "added" in meanings
        )
    return modifier.meaning == "by" and "by" not in meanings


def _written(number: Syntax | None) -> int | None:
    return int(number.node.value) if isinstance(number, Ready) and isinstance(number.node, Constant) else None
