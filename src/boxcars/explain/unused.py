"""What a game roll worked out only for tallies that nothing reads, as the successes in `(hc 4).total`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from boxcars.explain.working import behind, below
from boxcars.model import facts
from boxcars.model.tree import Field, GameRoll, If, Labelled, Name, Node
from boxcars.play.trace import Worked


def unused(roots: Iterable[Worked]) -> Iterator[Worked]:
    """Yield what only unread tallies needed. A roll whose value is read is shown with all its tallies."""
    games: dict[int, Worked] = {}
    read: dict[int, set[int]] = defaultdict(set)
    for worked in below(roots):
        if isinstance(worked.node, Field):
            game = behind(worked.parts[0], Name, Labelled)
            if isinstance(game.node, GameRoll):
                games[id(game)] = game
                read[id(game)].add(worked.node.place)
    for key, game in games.items():
        if 0 not in read[key]:
            yield from (game, *_beside(game, read[key]))


def _beside(game: Worked, places: set[int]) -> Iterator[Worked]:
    """Yield the work of a game roll that the fields at these places did not need."""
    record, tests = game.parts[0], list[Worked]()
    while isinstance(record.node, Labelled | If):
        *tried, record = record.parts
        tests += tried
    needed = _names_behind(part.node for part in (*tests, *(record.parts[place] for place in places)))
    others = [part for place, part in enumerate(record.parts) if place not in places]
    return below(others, lambda worked: not (isinstance(worked.node, Name) and worked.node in needed))


def _names_behind(nodes: Iterable[Node]) -> set[Name]:
    found, waiting = set[Name](), list(nodes)
    while waiting:
        new = facts.mentions(waiting.pop()).keys() - found
        found |= new
        waiting += [name.like for name in new]
    return found
