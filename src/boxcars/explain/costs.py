"""A refusal for too much work says which part of the roll costs most, and what would make it cheaper."""

from collections.abc import Iterable
from contextlib import suppress

from boxcars.errors import OverBudget
from boxcars.exact.general.simplify import simplified
from boxcars.explain.reading import listed
from boxcars.model import facts
from boxcars.model.kinds import kind_of
from boxcars.model.scores import Pattern
from boxcars.model.steps import Keep, ThrowAgain
from boxcars.model.tree import (
    Dice,
    Given,
    If,
    Let,
    Loop,
    Name,
    Node,
    Operation,
    Record,
    Scored,
    Text,
    Until,
    Versus,
    is_node,
)
from boxcars.notation.spelling import Unspellable, spell

_LONGEST_SPELLING = 60
_MOST_NAMES = 5


def with_its_cause(error: OverBudget, roll: Node) -> OverBudget:
    """Return the refusal of a roll's odds, with a sentence or two on the part that is to blame."""
    if not is_node(part := error.costliest):
        return error
    what, advice = _cost_of(part)
    if rule := _rule_for(part, roll):
        what = f"{what}, in {rule}"
    return type(error)(f"{error.message} Most of the work is {what}. {advice}")


def _cost_of(part: Node) -> tuple[str, str]:
    match part:
        case Loop():
            return (
                f"the loop over {_listed(name for name, _ in part.state) or 'the cards that are left'}",
                "It reaches too many states: give it fewer names, smaller numbers or an earlier end.",
            )
        case Let():
            thrown = [name for name, value in part.naming if facts.throws(value)]
            return (
                f"trying each way that {_listed(thrown) or 'its hands'} can fall",
                "Read fewer different things of them, or use fewer dice or cards.",
            )
        case Until():
            return (
                "the rounds of until",
                "A nearer goal would be cheaper, and so would a limit, as in within 20.",
            )
        case Record() | Text() | If():
            return "listing its parts' outcomes together", "Ask for one part at a time, or use fewer dice."
        case Versus():
            return "the contest", "Fewer dice on each side, or a smaller team, would be cheaper."
        case Operation():
            what = _spelled(part, "arithmetic on long lists of outcomes")
            return what, "Fewer or smaller dice would be cheaper."
    return _spelled(part, "one pool"), _cheaper_pool(part)


def _cheaper_pool(look: Node) -> str:
    source, steps = facts.steps_of(look.pool if isinstance(look, Scored) else look)
    keeps = [step for step in steps if isinstance(step, Keep)]
    fewer = "Fewer or smaller dice" if isinstance(source, Dice) else "Fewer dice or cards"
    if kind_of(look).form == "pool":
        return f"Each hand of it is listed. {fewer} would be cheaper, and so would a score of it."
    if keeps and any(isinstance(step, ThrowAgain) for step in steps):
        return f"{fewer} would be cheaper, and so would keeping fewer, or throwing none again."
    if len(keeps) > 1:
        return f"{fewer} would be cheaper, and so would dropping dice from one end only."
    if isinstance(look, Scored) and isinstance(look.score, Pattern):
        return f"{fewer} would be cheaper, as{look.score.spelling()} compares each with all the others."
    return f"{fewer} would be cheaper."


def _spelled(part: Node, otherwise: str) -> str:
    with suppress(Unspellable):
        if facts.size(part) < _LONGEST_SPELLING and len(text := spell(part)) <= _LONGEST_SPELLING:
            return text
    return otherwise


def _listed(names: Iterable[Name]) -> str:
    labels = list(dict.fromkeys(name.label for name in names if name.label))
    if len(labels) > _MOST_NAMES:
        labels[_MOST_NAMES - 1 :] = ["others"]
    return listed(labels) if labels else ""


def _rule_for(part: Node, roll: Node) -> str | None:
    """Return the name of the smallest rule that holds the part. A loop is known by its names."""

    def is_it(node: Node) -> bool:
        if isinstance(node, Loop) and isinstance(part, Loop):
            return any(name in dict(node.state) for name, _ in part.state)
        return node == (part.pool if isinstance(part, Scored) and kind_of(node).form == "pool" else part)

    rules = [pair for node in facts.walk(roll) if isinstance(node, Let | Given) for pair in node.naming]
    for name, value in sorted(rules, key=lambda rule: facts.size(rule[1])):
        if name.label and any(map(is_it, facts.walk(simplified(value)))):
            return name.label
    return None
