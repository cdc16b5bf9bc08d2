"""A hand's record as the steps of its trace: each pool, each look at one, each named value and each turn."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from boxcars.explain import working
from boxcars.explain.looks import Looks, new_dice, tray_of
from boxcars.explain.values import SAFE, figure, spaced
from boxcars.explain.view import DieView, Figure, PoolView, StepKind, StepView, new_step
from boxcars.explain.working import because, record_of, settled, value_text
from boxcars.model.dice import Die
from boxcars.model.kinds import kind_of
from boxcars.model.numbers import spell_number
from boxcars.model.scores import TOTAL, Pattern, Score, Symbol
from boxcars.model.steps import Step
from boxcars.model.tree import Beats, Deck, Dice, Draw, GameRoll, Group, Mixed, Name, Record, Text, Without
from boxcars.notation.spelling import Unspellable, after, in_runs, spell, spell_die
from boxcars.play.trace import Entry, Hand, Named, Pass, Thrown, Tray

_LONGEST_GROUP = 30


def die_view(die: Thrown) -> DieView:
    face, kind = die.face, die.marks.die
    shows = face.shows
    if not (isinstance(shows, str) or -SAFE < shows < SAFE):
        shows = figure(shows)
    return {
        "face": shows,
        "wave": die.wave,
        "die": kind.name,
        "worth": shows if die.worth == face.worth else figure(die.worth),
        "fate": die.fate,
        "again": die.again,
        "points": die.points,
        "card": kind.is_deck,
    }


class Steps:
    """The steps of one hand, and the pools that it threw. `places` numbers the dice of the whole roll."""

    def __init__(self, hand: Hand, places: Mapping[Thrown, int]) -> None:
        self.looks, self.places = Looks(hand), places
        self.steps: list[StepView] = []
        self.pools: list[PoolView] = []
        self.places_of_pools: dict[Tray, int] = {}
        self._add(hand.entries, 0, ())

    def _add(self, entries: Sequence[Entry], depth: int, unchanged: Collection[str]) -> None:
        """Add the steps of these entries, but none for a part of a loop's state that is `unchanged`."""
        for entry in entries:
            if isinstance(entry, Pass):
                self._add_turn(entry, depth)
            elif not self.looks.has_line(entry):
                continue
            elif isinstance(entry, Tray):
                self._add_pool(entry, depth, entry.name in unchanged)
            elif entry.name not in unchanged and (step := _sum(entry, depth)):
                self.steps.append(step)

    def _add_turn(self, turn: Pass, depth: int) -> None:
        self.steps.append(new_step("turn", depth, turn.title, ""))
        if turn.state is None:
            self._add(turn.entries, depth + 1, ())
            return
        state = dict(zip(kind_of(turn.state.node).labels, turn.state.parts, strict=True))
        unchanged = [
            label for label, old in zip(state, turn.before, strict=True) if old == state[label].value
        ]
        self._add(turn.entries, depth + 1, unchanged)
        said = ", ".join(f"{spaced(label)} {value_text(part)}" for label, part in state.items())
        self.steps.append(new_step("state", depth + 1, "now", said))

    def _add_pool(self, tray: Tray, depth: int, is_unchanged: bool) -> None:
        looks = self.looks.on_line_of(tray)
        score = looks[-1].score if looks else tray.score
        thrown = new_dice(tray)
        is_thrown = bool(thrown) or isinstance(tray.source, Dice | Draw)
        if not is_thrown:
            is_plain = not any(each.steps for each in (tray, *looks)) and score in (None, TOTAL)
            if is_plain and self._says_nothing(tray):
                return
        spelt, dice = _spelling(tray), _worth_showing(tray, score) if tray.parents else tray.dice
        is_heap = not is_thrown and tray.value is None and len(tray.kept) > working.MOST_CARDS_SHOWN
        if is_unchanged and (is_heap or not dice):
            return
        if is_heap:
            self.steps.append(
                new_step("sum", depth, spaced(tray.name or spelt), "", working.value_of_tray(tray))
            )
            return
        name, text, also = _titles(tray, spelt, looks)
        value = None if tray.value is None else spell_number(tray.value)
        kind: StepKind = "dice" if is_thrown else "look"
        step = new_step(kind, depth, name and spaced(name), spaced(text).strip(), value)
        step["label"], step["also"] = tray.label, also and spaced(also)
        step["decides"] = self.looks.tallies.get(tray) == 0
        if is_thrown and len(thrown) == len(dice):
            step["pool"] = len(self.pools)
        else:
            step["dice"] = list(map(die_view, dice))
        self.steps.append(step)
        if is_thrown:
            places, self.places_of_pools[tray] = [self.places[die] for die in thrown], len(self.pools)
            self.pools.append(
                {"text": spelt, "label": tray.label or name, "value": _total(tray), "dice": places}
            )

    def _says_nothing(self, look: Tray) -> bool:
        """Return whether a look that takes the dice as they are adds nothing to the lines above it."""
        if isinstance(look.source, Without | Beats):
            return False
        if isinstance(look.source, Group):
            return len(look.dice) < 2 or (look.value is None and not look.name)
        return look.value is None or self.looks.tallies.get(look, 0) > 0


def _total(tray: Tray) -> Figure | None:
    """Return a pool's value or, if nothing scored it, its total. Faces in words have none."""
    if tray.value is not None:
        return figure(tray.value)
    if tray.dice and not any(isinstance(die.face.shows, int) for die in tray.dice):
        return None
    return figure(sum(die.worth for die in tray.kept))


def _titles(tray: Tray, spelt: str, looks: list[Tray]) -> tuple[str | None, str, str | None]:
    """Return the three titles of a line such as `attack: 3d6 ... = 2 (hits)`."""
    name, text = tray.name, "" if tray.name and (tray.parents or spelt == "group") else spelt
    if not looks:
        return name, text, None
    if also := next((look.name for look in reversed(looks) if look.name), None):
        return name, text, also
    if name and text and isinstance(looks[-1].score, Symbol):
        return name, text, _spelt_all(looks, name)  # or the name would seem to stand for the count
    if (whole := _spelt_all(looks, text or name or "")) != (text or name):
        return name if text else None, whole, None
    return name, text, None


def _worth_showing(look: Tray, score: Score | None) -> list[Thrown]:
    """Return the dice to show for a look at dice that have been shown before: those that it kept.

    Faces in words are long, so of these only the ones that score are shown.
    """
    dice = [die for die in look.dice if die.origin is None or die.fate == "kept"]
    if any(die.origin is None for die in dice):
        return dice
    if isinstance(score, Pattern) and not score.counts_dice:
        making = score.made_of(Counter(die.worth for die in dice))
        return [die for die in dice if die.worth in making]
    has_words = any(isinstance(die.face.shows, str) and die.marks.die.name for die in dice)
    if has_words and any(die.points is not None for die in dice):
        return [die for die in dice if die.points]
    return [] if has_words and score not in (None, TOTAL) else dice


def _spelling(tray: Tray) -> str:
    """Return a pool or a look in the notation, with the numbers that were rolled for it put in."""
    if isinstance(tray.source, Dice):
        return _dice_spelling(tray.count, tray.source.die, tray.steps, tray.score)
    return _spelt_all([tray], _source(tray))


@lru_cache(maxsize=256)
def _dice_spelling(count: int, die: Die, steps: Sequence[Step], score: Score | None) -> str:
    return _followed(f"{count}{spell_die(die)}", steps, score, die)


def _source(tray: Tray) -> str:
    source = tray.source
    if isinstance(source, Draw):
        return f"{tray.count} drawn"
    if isinstance(source, Group):
        try:
            return spelt if len(spelt := spell(source)) <= _LONGEST_GROUP else "group"
        except Unspellable:
            return "group"
    names = [parent.name or _spelling(parent) for parent in tray.parents]
    if isinstance(source, Mixed):
        return f"pool({', '.join(in_runs(names))})" if len(names) < 5 else "pool(...)"
    if isinstance(source, Without | Beats):
        return f" {type(source).__name__.lower()} ".join(names)
    if isinstance(source, Deck):
        return source.cards.name
    return source.label if isinstance(source, Name) and source.label else names[0]


def _followed(source: str, steps: Sequence[Step], score: Score | None, die: Die | None = None) -> str:
    for step in steps:
        source = after(source, step.spelling(die))
    if isinstance(score, Symbol) and " " in source:
        source = f"({source})"
    return source + (score or TOTAL).spelling()


def _spelt_all(looks: Sequence[Tray], source: str) -> str:
    for look in looks:
        if isinstance(look.source, Without) and (look.steps or look.score not in (None, TOTAL)):
            source = f"({source})"
        source = _followed(source, look.steps, look.score)
    return source


def _sum(entry: Named, depth: int) -> StepView | None:
    worked, name = entry.worked, entry.name
    if isinstance(worked.node, GameRoll):
        worked = record_of(worked).parts[0]
    if tray_of(worked) or isinstance(settled(worked).node, Record):
        return None  # a loop's name stands for its whole state, which its last turn shows
    text, value, why = (
        "" if working.is_test(worked) else working.arithmetic(worked),
        value_text(worked),
        because(worked),
    )
    if not (name or why or text not in (value, "")) or (isinstance(settled(worked).node, Text) and not name):
        return None
    name = "result" if isinstance(entry.worked.node, GameRoll) and not name else name
    return new_step("sum", depth, spaced(name) or None, "" if text == value else text, value, why)
