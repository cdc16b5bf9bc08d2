"""What follows a pool: keeping, throwing again, clamping and scoring."""

import re
from typing import NoReturn

from boxcars.errors import Disputed
from boxcars.model.dice import Die
from boxcars.model.scores import Sets
from boxcars.model.selectors import Matching, Unmatched
from boxcars.model.steps import Change
from boxcars.model.tree import Constant
from boxcars.notation import avrae, dice, foundry
from boxcars.notation.dialects import REROLL, REROLL_ONCE, Action, Keeping, Throwing
from boxcars.notation.reader import Reader
from boxcars.notation.scanner import NAME, SIGN
from boxcars.notation.syntax import (
    COUNTS,
    DiceText,
    Dispute,
    GroupText,
    Modified,
    Modifier,
    Ready,
    Syntax,
    Tests,
)

_TOUCHING = {"selectors": avrae.read_modifiers, "caps": foundry.read_modifiers}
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


def read_modified(text: Reader, pool: Syntax, start: int, disputed: bool) -> Syntax:
    """Read a pool's modifiers. `disputed` says that tools disagree on a comparison straight after it."""
    depth = text.depth
    if read := _TOUCHING.get(text.dialect.conditions):
        modifiers, text.depth = read(text, pool), depth
        return Modified(text.place(start), pool, modifiers) if modifiers else pool
    if not text.next or (text.sees(_LOGIC) and not disputed and not text.dialect.comparison_counts):
        return pool
    modifiers, text.depth = _ModifierReader(text, pool, start).read(), depth
    dispute = _dispute(text, start) if disputed and not any(each.is_score for each in modifiers) else None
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
        self.scores: list[Modifier] = []

    def read(self) -> tuple[Modifier, ...]:
        text = self.text
        while text.next and (spelling := self._spelling()) is not None:
            at = text.at
            text.go_to(at + len(spelling))
            self._read(spelling, at)
            text.go_deeper()
        meanings = {modifier.meaning for modifier in self.found}
        if Action.COUNT not in meanings and meanings & {Action.FAIL, Action.ADDED}:
            example = "5d10>8f1" if text.dialect.comparison_counts else "5d10 count>=8 fail=1"
            raise text.error(f"Say which dice succeed as well, as in {example}.", self.scores[0].at[0])
        return tuple(self._while_rolling() if text.dialect.throws_before_keeps else self.found)

    def _while_rolling(self) -> list[Modifier]:
        """Order the modifiers so that re-rolls and explosions act together, on added dice too, and first."""

        def turn(found: Modifier) -> tuple[bool, ...]:
            return found.is_score, found.meaning is Action.ONLY, not isinstance(found.meaning, Throwing)

        rerolls = [found for found in self.found if found.meaning in (REROLL, REROLL_ONCE)]
        others = sorted((found for found in self.found if found not in rerolls), key=turn)
        explodes = bool(others) and isinstance(others[0].meaning, Throwing)
        return [*(found.but(throughout=explodes) for found in rerolls), *others]

    def _spelling(self) -> str | None:
        """Return the modifier here, if all the letters up to the next number are modifiers.

        So `damage` is not `d`.
        """
        text = self.text
        if (
            text.dialect.comparison_counts
            and text.sees(SIGN)
            and all(score.meaning is not Action.COUNT for score in self.scores)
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
        text, scores = self.text, self.scores
        if (modifier := self._read_modifier(spelling, at)) is None:
            return
        if scores and not modifier.is_score and not text.dialect.throws_before_keeps:
            fix = f"{text.since(at)} {text.text[scores[0].at[0] : at].strip()}"
            message = f"Modifiers apply in order, so counting comes last. Write {fix}."
            raise text.error(message, scores[0].at[0], fixes=[fix])
        if scores and modifier.is_score and not _may_follow(modifier, scores):
            raise text.error("These dice are already counted. Take one of the two out.", at)
        if modifier.meaning is Action.BY and not scores:
            raise text.error("by follows a score, as in hand size by suit.", at)
        self.found.append(modifier := modifier.but(at=text.place(at)))
        if modifier.is_score:
            scores.append(modifier)

    def _read_modifier(self, spelling: str, at: int) -> Modifier | None:
        """Read what follows a modifier's spelling. One that changes nothing gives None."""
        text, meaning = self.text, self.text.dialect.modifiers.get(spelling, Action.COUNT)
        match meaning:
            case Keeping():
                return Modifier(meaning, (at, at), self._read_kept(meaning, spelling, at))
            case Throwing():
                return self._read_throw(meaning, spelling, at)
            case Action():
                return self._read_action(meaning, spelling, at)
        if not meaning.fields:
            return Modifier(meaning, (at, at))
        is_change = issubclass(meaning, Change)
        return Modifier(
            meaning, (at, at), self._number(spelling, 1, at) if is_change else text.amount(spelling, 0)
        )

    def _read_action(self, action: Action, spelling: str, at: int) -> Modifier | None:
        text = self.text
        match action:
            case Action.DISPUTED_REROLL | Action.DISPUTED_COUNT:
                self._refuse_disputed(action, at)
            case Action.SORT:
                return None
            case Action.MARK:
                self._tests()
                return None
            case Action.MARK_SETS | Action.COUNT_SETS:
                width, faces = text.amount("width", 0), self._tests()
                if faces and action is Action.COUNT_SETS:
                    self.found.append(Modifier(Action.ONLY, text.place(at), picks=faces))
                return Modifier(Sets, (at, at), width) if action is Action.COUNT_SETS else None
            case Action.NTH:
                return Modifier(action, (at, at), self._number(spelling, -1, at))
            case Action.BY:
                if not (symbol := text.take(NAME)):
                    raise text.error("by needs what to sort the cards by, as in size by suit.", at)
                return Modifier(action, (at, at), picks=Tests(symbols=(symbol[0],)))
        if not (tests := self._tests()):
            word = action.value
            example = "count>=5 or fail=1" if action in COUNTS else f"{word}>=5 or {word}{{1, 2}}"
            raise text.error(f"{text.since(at) or word} needs a condition, as in {example}.", at, text.at + 1)
        return Modifier(action, (at, at), picks=tests)

    def _number(self, spelling: str, sense: int, at: int) -> Syntax:
        if (number := self.text.signed_amount(spelling, sense)) is None:
            raise self.text.error(f"{spelling} needs a number, as in {spelling}2.", at)
        return number

    def _read_kept(self, keeping: Keeping, spelling: str, at: int) -> Syntax | None:
        text = self.text
        number = text.amount(keeping.verb, -1 if keeping.drop else 1)
        if spelling == "d" and text.folded[at - 1].isspace() and not self.found:
            count = _written(self.pool.count) if isinstance(self.pool, DiceText) else None
            if count is not None and (_written(number) or 1) >= count:
                typed = text.since(at)
                message = f'"{typed}" would drop every die. To add a die, write + {typed}; to drop, write dl.'
                raise text.error(message, at, fixes=[f"+ {typed}"])
        return number

    def _read_throw(self, throwing: Throwing, spelling: str, at: int) -> Modifier:
        text = self.text
        if spelling[0] == "!" and text.folded[:at].rstrip().endswith("!"):
            raise text.error("Two explosions in a row are unclear. Use one of !, !!, !o and !p.", self.start)
        if text.folded[at - 1 : at + 3] == " != ":
            message = 'There is no "not equal". Write not A = B, or !=N with no spaces to explode on N.'
            raise text.error(message, at, at + 2)
        modifier = self._joined(Modifier(throwing, (at, at), picks=self._read_picks(throwing, spelling, at)))
        if self._own_word(_LIMIT) is not None:
            if (limit := text.amount("limit", 1)) is None:
                raise text.error("limit needs a number of dice, as in limit=3.", at, text.at + 1)
            return modifier.but(limit=limit)
        return modifier.but(throughout=text.keyword("throughout"))

    def _read_picks(self, throwing: Throwing, spelling: str, at: int) -> Tests | Matching | Unmatched | None:
        text = self.text
        if matching := text.take(_MATCHING):
            if (self.found and not throwing.once) or throwing.effect == "compound" or throwing.penalty:
                raise text.error("matching goes straight after the dice, with !, !o, rr or ro.", at)
            return Matching(held=bool(matching[1]))
        if (chosen := self._own_word(_CHOSEN)) is not None:
            number = None if chosen == "unmatched" else text.amount("dice", 1) or Ready((at, at), Constant(1))
            if not throwing.once:
                raise text.error(f"{chosen} dice go again only once. Use ro or !o before it.", at)
            return Tests(ranks=((chosen == "highest", number),)) if number else Unmatched()
        if (tests := self._tests()) or throwing.effect != "replace":
            return tests
        if text.dialect.reroll_default is None:
            raise text.error(f"{spelling} needs the faces to re-roll, as in {spelling}1 or {spelling}<3.", at)
        return Tests((("=", Ready(text.place(at), Constant(text.dialect.reroll_default))),))

    def _own_word(self, pattern: re.Pattern[str]) -> str | None:
        """Take a word of the notation, unless the user has given that name to something."""
        text = self.text
        if text.dialect.words_are_comment or not (found := text.sees(pattern)) or text.defines(found[0]):
            return None
        text.go_to(found.end())
        return found[0]

    def _joined(self, modifier: Modifier) -> Modifier:
        """Join a modifier to the one before it, where they act as one, as in `rr1rr2`."""
        last = self.found[-1] if self.found else None
        joins = self.text.dialect.neighbours_join or modifier.meaning == REROLL
        if not (joins and last and last.meaning == modifier.meaning and not (last.limit or last.throughout)):
            return modifier
        top = self._top_face()
        sides = [side.picks or top for side in (last, modifier)]
        tests = [side.tests if isinstance(side, Tests) else () for side in sides]
        if not all(tests):
            return modifier
        self.found.pop()
        return modifier.but(picks=Tests(tests[0] + tests[1]))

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

    def _refuse_disputed(self, action: Action, at: int) -> NoReturn:
        text = self.text
        after = text.at
        test = text.since(after) if self._tests() else ""
        if action is Action.DISPUTED_REROLL:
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
    if modifier.meaning in (Action.ADDED, Action.BY) and modifier.meaning in meanings:
        return False
    return modifier.meaning is Action.BY or all(
        meaning in COUNTS for meaning in (*meanings, modifier.meaning)
    )


def _written(number: Syntax | None) -> int | None:
    return int(number.node.value) if isinstance(number, Ready) and isinstance(number.node, Constant) else None
