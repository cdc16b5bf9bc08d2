"""The cards that are out of each named deck: during one roll, and at a table from roll to roll."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from boxcars.errors import DeckRunsOut
from boxcars.model.decks import NamedDeck
from boxcars.model.dice import Die, Face, refuse_short_deck
from boxcars.model.tree import Deck

Cards: TypeAlias = Counter[Face]
Out: TypeAlias = dict[NamedDeck, Cards]
"""The cards that are out of each deck. The counts are replaced and never changed, so a copy is cheap."""
Dealt: TypeAlias = dict[str, Counter[str]]
"""The same as a table stores it: by the deck's name, and by what each card shows."""


class HeldDecks:
    """The decks of a table. They stay dealt from one roll to the next, and `anew` does not refill them."""

    def __init__(self, decks: Mapping[str, Die], dealt: Dealt) -> None:
        self.dealt: Dealt = {name: Counter(cards) for name, cards in dealt.items()}
        self.was_read = False
        """Whether a roll has looked at what is left. Even its failure may then tell of hidden cards."""
        self.names: dict[NamedDeck, str] = {Deck(cards, is_named=True): name for name, cards in decks.items()}

    def out(self) -> Out:
        found: Out = {}
        for deck, name in self.names.items():
            if isinstance(deck, Deck) and (dealt := self.dealt.get(name)):
                found[deck] = +Counter({face: dealt[str(face.shows)] for face, _ in deck.cards.listed()})
        return found

    def keep_out(self, out: Out) -> None:
        """Add what a roll has dealt."""
        before = self.out()
        for deck in self.names.keys() & out.keys():
            new = out[deck] - before.get(deck, Counter())
            self.dealt.setdefault(self.names[deck], Counter()).update(str(f.shows) for f in new.elements())


class Shoe:
    """The cards that one draw may take, with all the cards of each named deck behind them."""

    def __init__(self, cards: Cards, decks: Mapping[NamedDeck, Cards]) -> None:
        self.cards, self.decks = cards, decks
        self._offered = cards

    def left(self, out: Out) -> Cards:
        """Return those of its cards that are still in their decks, or that belong to none."""
        if out.keys().isdisjoint(self.decks):
            return self.cards
        left = self._offered - sum(self.decks.values(), Counter[Face]())
        for deck, whole in self.decks.items():
            left += whole - out.get(deck, Counter())
        return self.cards & left

    def take(self, faces: Sequence[Face], out: Out) -> None:
        """Note that these cards are out. Of two decks that have the same card, the first gives it."""
        taken = Counter(faces)
        self.cards = self.cards - taken
        for deck, whole in self.decks.items():
            gone = out.get(deck, Counter())
            own = Counter({face: min(copies, whole[face] - gone[face]) for face, copies in taken.items()})
            out[deck], taken = gone + own, taken - own

    def draw_from(self, wanted: int, out: Out, held: HeldDecks | None) -> Cards:
        """Return what is left, if it is enough. A table is told only the count that everyone sees."""
        left = self.left(out)
        if held and (deck := next((deck for deck in self.decks if deck in held.names), None)):
            held.was_read = True
            if wanted > left.total():
                in_deck = self.decks[deck] - out.get(deck, Counter())
                raise DeckRunsOut(
                    f"The deck {held.names[deck]} has {in_deck.total()} left, which is too few. "
                    "Draw fewer, or ask the GM to shuffle it."
                )
        refuse_short_deck(wanted, left.total())
        return left
