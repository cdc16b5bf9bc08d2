"""Which looks at named dice get a line of their own in a trace.

A named pool's own line shows one look at it, if that look's marks are true of all that the dice did.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from boxcars.explain.unused import unused
from boxcars.explain.working import behind, below, best_suit, record_of
from boxcars.model import facts
from boxcars.model.scores import TOTAL
from boxcars.model.tree import Beats, Draw, GameRoll, Group, Mixed, Name, Scored, Without
from boxcars.play.trace import Entry, Hand, Named, Pass, Thrown, Tray, Worked

_NO_TALLY = 99


def tray_of(worked: Worked) -> Tray | None:
    """Return the dice that a score read."""
    worked = best_suit(worked) or worked
    return worked.parts[0].value if isinstance(worked.node, Scored | Beats) else None


def new_dice(tray: Tray) -> list[Thrown]:
    """Return the dice that were thrown for this pool, and are no copies of another's."""
    return [] if isinstance(tray.source, Group) else [die for die in tray.dice if die.origin is None]


class Looks:
    def __init__(self, hand: Hand) -> None:
        self.tallies: dict[Tray, int] = {}
        """The looks that are a game roll's value, at 0, or its tallies."""
        self._at: dict[Tray, list[Tray]] = defaultdict(list)
        self._shown_with: dict[Tray, Tray] = {}
        self._hidden: set[Entry] = set()
        self._lesser_suits: set[Entry | None] = set()
        """These have no line either, but did see their cards."""
        self._decks: set[Name] = set()
        if not all(type(entry) is Tray and not entry.parents for entry in hand.entries):
            self._choose(hand)

    def _choose(self, hand: Hand) -> None:
        entries = list(flattened(hand.entries))
        named = [entry for entry in entries if isinstance(entry, Named)]
        if not facts.game_of(hand.roll) and any(isinstance(each.worked.node, GameRoll) for each in named):
            self._hide_unused(hand, named)
        if any(isinstance(entry, Tray) and entry.parents and entry.steps for entry in entries):
            self._hide_lesser_suits(hand, named)
        for entry in entries:
            if isinstance(entry, Tray):
                self._note_look(entry)
            elif isinstance(entry, Named):
                self._note_name(entry)
        self._merge(hand.entries)

    def has_line(self, entry: Entry) -> bool:
        return entry not in self._hidden and entry not in self._lesser_suits

    def on_line_of(self, pool: Tray) -> list[Tray]:
        """Return the look that the pool's line shows, then the one that that look's line would, and so on."""
        looks = []
        while pool in self._shown_with:
            looks.append(pool := self._shown_with[pool])
        return looks

    def _hide_unused(self, hand: Hand, named: list[Named]) -> None:
        idle = set(unused([hand.worked, *(each.worked for each in named)]))
        self._hidden.update(each for each in named if each.worked in idle)
        for worked in idle:
            tray = tray_of(worked) or worked.value
            if isinstance(tray, Tray) and tray.parents and all(die.origin for die in tray.dice):
                self._hidden.add(tray)

    def _hide_lesser_suits(self, hand: Hand, named: list[Named]) -> None:
        for worked in below([hand.worked, *(each.worked for each in named)]):
            if best := best_suit(worked):
                self._lesser_suits.update(tray_of(part) for part in worked.parts if part is not best)

    def _note_look(self, look: Tray) -> None:
        if isinstance(look.source, Draw):
            self._decks.update(facts.mentions(look.source.deck))
        if look not in self._hidden:
            for parent in look.parents:
                self._at[parent].append(look)

    def _note_name(self, entry: Named) -> None:
        if isinstance(entry.worked.node, GameRoll):
            for place, part in enumerate(record_of(entry.worked).parts):
                if tray := tray_of(behind(part, Name)):
                    self.tallies.setdefault(tray, place)
        elif (tray := tray_of(entry.worked)) and entry.name:
            tray.name = tray.name or entry.name

    def _merge(self, entries: Sequence[Entry]) -> None:
        """Put looks on their pools' lines. Going from the last line up settles each look before its pool."""
        here = set(entries)
        for entry in reversed(entries):
            if isinstance(entry, Pass):
                self._merge(entry.entries)
            elif isinstance(entry, Tray) and (looks := self._at.get(entry)):
                self._name_if_mentioned(entry, looks)
                self._hide_repeats(looks)
                if any(look.source in self._decks for look in looks):
                    continue  # a card that a look leaves out may still be drawn
                if fitting := [look for look in looks if look in here and self._can_stand_for(entry, look)]:
                    best = min(fitting, key=lambda look: (look.is_aside, self.tallies.get(look, _NO_TALLY)))
                    others = [look for look in looks if look is not best and look not in self._hidden]
                    if not _count_what_it_left_out(others, best, entry):
                        self._show_with(entry, best)
                elif len(looks) == 1:
                    _hand_back(_copies_of(entry, looks[0]), with_points=False)

    def _name_if_mentioned(self, pool: Tray, looks: list[Tray]) -> None:
        """Give a game's only dice their name, which they go without unless other lines speak of them."""
        if not pool.name and isinstance(source := looks[0].source, Name):
            is_spoken_of = len(looks) > 1 and not all(look.name or look in self.tallies for look in looks)
            if is_spoken_of or isinstance(pool.source, Group | Mixed):
                pool.name = source.label or None

    def _can_stand_for(self, pool: Tray, look: Tray) -> bool:
        if not (self.has_line(look) and _only_reads(look)):
            return False
        if (further := self._shown_with.get(look)) and (further.steps or further.score != TOTAL):
            return False  # its name would be put to a value that is not its own
        # The line of a pool of old dice lists only those that are kept.
        return not pool.parents or all(die.fate == "kept" for die in look.dice)

    def _hide_repeats(self, looks: list[Tray]) -> None:
        first: dict[object, Tray] = {}
        for look in looks:
            if _only_reads(look) and not look.is_shared and look not in self._lesser_suits:
                twin = first.setdefault((look.steps, look.score, look.name), look)
                if twin is not look:
                    self._hide_behind(look, twin)
                    twin.is_aside &= look.is_aside

    def _show_with(self, pool: Tray, look: Tray) -> None:
        _hand_back(look.dice)
        self._shown_with[pool] = look
        pool.value = look.value
        pool.is_aside |= look.is_aside
        self._hide_behind(look, pool)

    def _hide_behind(self, look: Tray, shown: Tray) -> None:
        self._hidden.add(look)
        if look in self.tallies:
            self.tallies.setdefault(shown, self.tallies[look])


def _count_what_it_left_out(others: list[Tray], look: Tray, pool: Tray) -> bool:
    """Return whether other looks count dice that this one drops, so that "does not count" would be false."""
    if not (left_out := {die.origin for die in look.dice if die.fate == "dropped"}):
        return False
    for other in others:
        is_opponent = other.parents[0] is not pool and not isinstance(other.source, Mixed)
        counted = (die.origin for die in other.dice if die.fate != "dropped" and die.points != 0)
        if is_opponent or not left_out.isdisjoint(counted):
            return True
    return False


def _only_reads(look: Tray) -> bool:
    """Return whether a look scores the dice of one pool as they lie."""
    if len(look.parents) != 1 or look.value is None or isinstance(look.source, Mixed):
        return False
    return all(die.origin and die.worth == die.origin.worth and not die.again for die in look.dice)


def _copies_of(pool: Tray, look: Tray) -> list[Thrown]:
    """Return the copies whose fate is the whole truth. A die that `without` took still had its effect."""
    own = {die for die in pool.kept if not die.origin}
    return [] if isinstance(look.source, Without) else [die for die in look.dice if die.origin in own]


def _hand_back(copies: Sequence[Thrown], with_points: bool = True) -> None:
    for copy in copies:
        if die := copy.origin:
            die.fate, die.again = copy.fate, die.again or copy.again
            if with_points:
                die.points = copy.points


def flattened(entries: Sequence[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield from flattened(entry.entries) if isinstance(entry, Pass) else (entry,)
