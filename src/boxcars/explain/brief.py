"""A game roll's trace as its players see it: each die once, and then the figures that decided the result.

It only leaves out and renames what the whole working has, so it is as true as that is.
"""

from collections.abc import Iterator, Sequence

from boxcars.explain.looks import flattened, new_dice, tray_of
from boxcars.explain.steps import Steps, die_view
from boxcars.explain.view import DieView, StepView, new_step
from boxcars.explain.working import arithmetic, because, behind, below, record_of, settled, value_text
from boxcars.model import facts
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import spell_number
from boxcars.model.tree import (
    TRUTH,
    GameRoll,
    If,
    Labelled,
    Name,
    Operation,
)
from boxcars.play.trace import Decided, Entry, Hand, Named, Pass, Thrown, Tray, Worked
from boxcars.rulebook.game import MAIN

_MOST_FIGURES = 3


class Brief:
    """The short trace of one hand. `whole` is its working, and `played` is what its game roll came to."""

    def __init__(self, hand: Hand, game: GameRoll, played: Worked, whole: Steps) -> None:
        self.hand, self.whole, self.style = hand, whole, game.wording.style
        self.only_pool = next((name.label for name in facts.only_pool(game)), "")
        record = record_of(played)
        self.values = _named_values(hand, record) if self.style.steps or self.style.marks else {}
        self.marks: dict[Thrown, Thrown] = {}
        """The copy of each die whose marks it is shown with, if they are not its own."""
        self.beaten = set[Thrown]()
        for name in self.style.marks or ():
            if name in self.values:
                self._mark(self.values[name])
        self.lines: list[tuple[StepView, list[Tray]]] = []
        self._add(hand.entries, 0)
        self.steps = [self._with_dice(step, trays) if trays else step for step, trays in self.lines]
        self.steps += self._figures(record)
        if len(self.lines) == 1 and self.steps[0]["text"]:  # a roll's only dice need no name
            self.steps[0]["name"] = None

    def _mark(self, worked: Worked) -> None:
        """Take the marks of the looks that gave this value. Of `max(a, b)`, the lower does not count."""
        if tray := worked.value if isinstance(worked.value, Tray) else tray_of(worked):
            self.marks |= {_first_seen(die): die for die in tray.dice}
        elif isinstance(worked.node, Name | Labelled | If) and worked.parts:
            self._mark(worked.parts[-1])
        elif isinstance(worked.node, Operation):
            for part in worked.parts:
                self._mark(part)
            if worked.node.op in ("max", "min"):
                losers = below(part for part in worked.parts if part.value != worked.value)
                trays = (each.value for each in losers if isinstance(each.value, Tray))
                self.beaten.update(
                    die for tray in trays for pool in tray.parents or [tray] for die in pool.dice
                )

    def _add(self, entries: Sequence[Entry], depth: int, is_turn: bool = False) -> None:
        turns = [entry for entry in entries if isinstance(entry, Pass)]
        has_simple_turns = all(turn.state and _dice_in(turn.entries) == 1 for turn in turns)
        for entry in entries:
            if isinstance(entry, Pass) and has_simple_turns:
                self._add(entry.entries, depth, is_turn=True)
            elif isinstance(entry, Pass):
                self.lines.append((new_step("turn", depth, entry.title, ""), []))
                self._add(entry.entries, depth + 1)
                if entry.state:
                    self.lines.append((new_step("state", depth + 1, "now", self._state(entry.state)), []))
            elif isinstance(entry, Tray) and new_dice(entry):
                self._add_dice(entry, depth, is_turn)
            elif isinstance(entry, Named) and isinstance(entry.worked, Decided):
                taken, why = value_text(entry.worked), because(entry.worked)
                self.lines.append((new_step("sum", depth, entry.name, "", taken, why), []))

    def _state(self, state: Worked) -> str:
        parts = zip(kind_of(state.node).labels, state.parts, strict=True)
        return ", ".join(
            self.style.called(name) if _is_flag(part) else f"{self.style.called(name)} {value_text(part)}"
            for name, part in parts
            if part.value or not _is_flag(part)
        )

    def _add_dice(self, tray: Tray, depth: int, is_turn: bool) -> None:
        """Give new dice a line. A turn's only die, or a re-roll, joins an earlier line of its name."""
        for die in tray.dice:
            if die.origin and die.again:
                self.marks[_first_seen(die)] = die
        step = new_step("dice", depth, *self._title(tray))
        step["label"] = None if tray.label in (self.hand.name, MAIN) else tray.label
        for earlier, trays in self.lines[-1:] if is_turn else reversed(self.lines):
            if earlier == step and (is_turn or tray.parents):
                trays.append(tray)
                return
        self.lines.append((step, [tray]))

    def _title(self, tray: Tray) -> tuple[str | None, str]:
        """Return what a line's dice are called, and which they are unless the file's label says enough."""
        die = new_dice(tray)[0].marks.die
        dice = "" if tray.parents else _dice_in_words(tray, die)
        for name in (tray.name or self.only_pool, die.name):
            if name in self.style.labels:
                called = self.style.called(name, dice)
                return (None, dice) if called == dice else (called, "")
        return self.style.called(tray.name) if tray.name else None, dice

    def _with_dice(self, step: StepView, trays: list[Tray]) -> StepView:
        thrown = [die for tray in trays for die in new_dice(tray)]
        dice = list(map(self._die, thrown))
        counted = [die["worth"] for die in dice if die["fate"] == "kept"]
        if len(counted) == 1 and any(die["fate"] == "merged" for die in dice):  # as players add it: 8 + 1
            dice = [die | {"worth": die["face"], "wave": 0} for die in dice]
        [tray, *others] = trays
        if not others and tray.value is not None and self._is_worth_saying(tray, dice):
            step["value"] = spell_number(tray.value)
            if _is_a_count(dice) and (looks := self.whole.looks.on_line_of(tray)):
                step["also"] = looks[-1].name and self.style.called(looks[-1].name)
        step["decides"] = "scores" in self.style.legend or self.whole.looks.tallies.get(tray) == 0
        if not others and dice == list(map(die_view, thrown)):
            step["pool"] = self.whole.places_of_pools[tray]
        else:
            step["dice"] = dice
        return step

    def _is_worth_saying(self, tray: Tray, dice: list[DieView]) -> bool:
        """Return whether the dice, as they are shown, add up to the pool's value, and are not just it."""
        if tray.parents:
            return False
        if _is_a_count(dice):
            return self.style.marks is None
        counted = [die["worth"] for die in dice if die["fate"] in ("kept", "merged")]
        numbers = [worth for worth in counted if isinstance(worth, int)]
        return len(numbers) == len(counted) > 1 and sum(numbers) == tray.value

    def _die(self, die: Thrown) -> DieView:
        view = die_view(die)
        if self.style.marks is not None:
            view["points"] = None
        if copy := self.marks.get(die):
            view["fate"], view["again"] = copy.fate, copy.again or die.again
            view["points"] = copy.points
        if die in self.beaten:
            view["fate"] = "dropped"
        words, signs = str(die.face.shows).split(), self.style.signs
        if any(word in signs for word in words):
            view["sign"] = "".join(signs.get(word, word) for word in words)
        return view

    def _figures(self, record: Worked) -> Iterator[StepView]:
        if self.style.steps is None:
            figures = _deciding(record)
        else:
            figures = {name: self.values[name] for name in self.style.steps if name in self.values}
        said = {
            step["also"] or step["name"]
            for step, trays in self.lines
            if step["value"] or sum(len(tray.kept) for tray in trays) == 1
        }
        for name, worked in figures.items():
            if (called := self.style.called(name)) in said or (_is_flag(worked) and not worked.value):
                continue
            if _is_flag(worked):
                yield new_step("sum", 0, called, "", "yes")
            elif isinstance(worked.value, Tray):
                total = sum(die.worth for die in worked.value.kept)
                yield new_step("sum", 0, called, "", spell_number(total))
            else:
                yield new_step("sum", 0, called, _plain_sum(worked), value_text(worked))


def _first_seen(die: Thrown) -> Thrown:
    while die.origin:
        die = die.origin
    return die


def _dice_in(entries: Sequence[Entry]) -> int:
    return sum(len(new_dice(each)) for each in flattened(entries) if isinstance(each, Tray))


def _dice_in_words(tray: Tray, die: Die) -> str:
    """Return `d20`, `3d6`, or the name of a game's own die."""
    if die.is_deck:
        return "card" if tray.count == 1 else "cards"
    if "{" in die.name:
        return "die" if tray.count == 1 else "dice"
    if die.copies and die.name != "dF":
        return die.name.replace("_", " ")
    return die.name if tray.count == 1 else f"{tray.count}{die.name}"


def _is_a_count(dice: list[DieView]) -> bool:
    return any(die["points"] is not None for die in dice)


def _is_flag(worked: Worked) -> bool:
    return kind_of(worked.node).words == TRUTH


def _plain_sum(worked: Worked) -> str:
    """Return the arithmetic behind a figure, if it only adds and subtracts."""
    worked = settled(behind(worked, Name))
    operators = {each.node.op for each in below([worked], _is_operation) if isinstance(each.node, Operation)}
    return arithmetic(worked) if operators - {"negative"} == {"+"} else ""


def _is_operation(worked: Worked) -> bool:
    return isinstance(worked.node, Operation | Labelled | If)


def _tallies(record: Worked) -> dict[str, Worked]:
    return dict(zip(kind_of(record.node).reported[1:], record.parts[1:], strict=False))


def _named_values(hand: Hand, record: Worked) -> dict[str, Worked]:
    """Return each rule that the roll worked out. Of a roll that was thrown again, the last throw stands."""
    named = _tallies(record)
    for entry in hand.entries:
        if isinstance(entry, Named):
            named[entry.name] = entry.worked
        elif isinstance(entry, Tray) and entry.name and entry.is_shared:
            named[entry.name] = Worked(entry.source, entry)
    return named | {w.node.label: w for w in below([record]) if isinstance(w.node, Name) and w.parts}


def _deciding(record: Worked) -> dict[str, Worked]:
    """Return the named numbers that the value was read from, and then the tallies."""
    value = record.parts[0]
    found = dict(list(_numbers_behind(behind(value, Name)))[:_MOST_FIGURES])
    return found | {name: tally for name, tally in _tallies(record).items() if tally.node != value.node}


def _numbers_behind(worked: Worked) -> Iterator[tuple[str, Worked]]:
    """Yield the nearest named numbers. Of a list of lines, only the last test and the branch taken count."""
    node, kind = worked.node, kind_of(worked.node)
    if isinstance(node, Name) and node.label and kind.form == "number" and not kind.words:
        yield node.label, worked
    elif isinstance(node, Name | Labelled | Operation | If):
        for part in worked.parts[-2:] if isinstance(node, If) else worked.parts:
            yield from _numbers_behind(part)
