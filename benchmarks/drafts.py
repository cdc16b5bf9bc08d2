"""Rules as a designer first writes them, at their usual size and larger, and in icepool where they can be."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from peers import Answer, Way, answer

_TWO_HANDS = "let d = {{1 to 13:4}} in (draw {0} from d matches) > (draw {0} from d matches)"
_UNTIL_ONE = "(from r = 0, n = 0 repeat r = 1d{}, n = n + 1 until r = 1).n"

RULES = {
    "blackjack's dealer, one suited deck": "draft.dealer 1",
    "the same, six decks": "draft.dealer 6",
    "cards until the first ace, one suited deck": "draft.ace 1",
    "the same, from six decks": "draft.ace 6",
    "who wins a duel at 44 hit points": "draft 44",
    "the same at 200": "draft 200",
    "the rounds of a duel at 44 hit points": "draft.rounds 44",
    "its rounds at 200": "draft.rounds 200",
    "throws of a d1000 until a 1": _UNTIL_ONE.format(1000),
    "the same for a d3000": _UNTIL_ONE.format(3000),
    "nine dice, pushed under a condition": "draft.push 9",
    "the same for 25": "draft.push 25",
    "four pools of up to 4 dice, by their highest": "draft.leader 4",
    "the same up to 10": "draft.leader 10",
    "two hands of five from one deck": _TWO_HANDS.format(5),
    "two hands of 13": _TWO_HANDS.format(13),
    "five cards with wild jokers": "draft.jokers 5",
    "seven cards with them": "draft.jokers 7",
    "a d1000 table with a row that rolls another": "rows1000",
    "the same with 10,000 rows": "rows10000",
}


def game_file(text: str) -> str | None:
    """Return the game file that a text needs."""
    if text.startswith("draft"):
        return Path(__file__).with_name("drafts.toml").read_text("utf-8")
    if not text.startswith("rows"):
        return None
    rows = ", ".join(f'"thing {n}"' for n in range(1, int(text.removeprefix("rows"))))
    return (
        f'format = 3\nname = "{text}"\n[tables.gem]\nrows = ["a ruby", "an opal"]\n'
        f'[tables.main]\nrows = [{rows}, "{{gem}}"]'
    )


def dealer(decks: int) -> list[Way]:
    import icepool

    @cache
    def busts(left: tuple[int, ...], total: int, has_ace: bool) -> Any:
        if total >= 17 or (has_ace and 7 <= total <= 11):
            return total > 21

        def after(card: int) -> Any:
            return busts(
                (*left[: card - 1], left[card - 1] - 1, *left[card:]), total + card, has_ace or card == 1
            )

        return icepool.Die(dict(enumerate(left, 1))).map(after)

    return [lambda: answer(busts((4 * decks,) * 9 + (16 * decks,), 0, False).items())]


def duel(hit_points: int, as_rounds: bool) -> list[Way]:
    from icepool import d6, d8, d20, lowest

    def by_each_sides_time() -> Answer:
        """The sides are independent, which is a trick that the rule as written does not give away."""
        most = 50 + hit_points * 2 // 5
        blows = (d20 >= 11).if_else(2 @ d6 + 4, 0), (d20 >= 9).if_else(d8 + 5, 0)
        ours, theirs = (blow.simplify().time_to_sum(hit_points, most) for blow in blows)
        return answer((lowest(ours, theirs) if as_rounds else ours <= theirs).items())

    return [by_each_sides_time]


def push(dice: int) -> list[Way]:
    from icepool import Die

    def after(packed: int) -> Any:
        """Ones and sixes are the digits of one number."""
        ones, sixes = divmod(packed, 100)
        return sixes - ones if ones or sixes > 1 else sixes + (dice - sixes) @ Die({1: 1, 0: 4, -1: 1})

    return [lambda: answer((dice @ Die({1: 1, 0: 4, 100: 1})).map(after).items())]


def two_hands(cards: int) -> list[Way]:
    import icepool

    class Wider(icepool.MultisetEvaluator):  # type: ignore[misc]
        def next_state(self, state: Any, order: Any, rank: int, ours: int, theirs: int) -> Any:
            first, second = state or (0, 0)
            return max(first, ours), max(second, theirs)

        def final_outcome(self, state: Any, *others: Any) -> bool:
            return bool(state[0] > state[1])

    def dealt() -> Answer:
        hands = icepool.Deck(range(13), times=4).deal([cards, cards])
        return answer(icepool.multiset_function(lambda both: Wider()(both[0], both[1]))(hands).items())

    return [dealt]


WAYS: dict[str, Callable[[], list[Way]]] = {
    "draft.dealer 1": lambda: dealer(1),
    "draft.dealer 6": lambda: dealer(6),
    "draft 44": lambda: duel(44, as_rounds=False),
    "draft 200": lambda: duel(200, as_rounds=False),
    "draft.rounds 44": lambda: duel(44, as_rounds=True),
    "draft.rounds 200": lambda: duel(200, as_rounds=True),
    "draft.push 9": lambda: push(9),
    "draft.push 25": lambda: push(25),
    _TWO_HANDS.format(5): lambda: two_hands(5),
    _TWO_HANDS.format(13): lambda: two_hands(13),
}
