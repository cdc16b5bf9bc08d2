"""A call gives the same result again if its arguments and the outer variables that it reads are the same."""

from collections.abc import Mapping

from boxcars.anydice import syntax
from boxcars.anydice.syntax import Block, Define, Expression, Signature


class Uses:
    """What one function's own text does with variables."""

    def __init__(self, definition: Define) -> None:
        self.reads: set[str] = set()
        """Those that it may read before it has set them."""
        self.sets: set[str] = set()
        self.calls: dict[Signature, frozenset[str]] = {}
        """The functions that it calls, with the variables that it is sure to have set by then."""
        self.expressions: list[Expression] = []
        """Those that its statements hold."""
        self._block(definition.body, frozenset(definition.parameters))

    def _block(self, block: Block, known: frozenset[str]) -> frozenset[str]:
        for statement in block:
            assert not isinstance(statement, Define)  # the parser allows none inside another
            self.expressions.append(statement.value)
            self._expression(statement.value, known)
            match statement:
                case syntax.Assign(name):
                    self.sets.add(name)
                    known |= {name}
                case syntax.If(_, then, otherwise):
                    known = self._block(then, known) & self._block(otherwise, known)
                case syntax.LoopOver(name, _, body):
                    self.sets.add(name)
                    self._block(body, known | {name})
        return known

    def _expression(self, expression: Expression | None, known: frozenset[str]) -> None:
        match expression:
            case syntax.Variable(name) if name not in known:
                self.reads.add(name)
            case syntax.Call(signature):
                self.calls[signature] = self.calls.get(signature, known) & known
        for part in syntax.parts_of(expression):
            self._expression(part, known)


def outer_reads(functions: Mapping[Signature, Uses]) -> dict[Signature, set[str]]:
    """Return, for each function, what it and all that it calls may read from outside it."""
    reads = {signature: set(uses.reads) for signature, uses in functions.items()}
    callers: dict[Signature, list[tuple[Signature, frozenset[str]]]] = {}
    for signature, uses in functions.items():
        for called, known in uses.calls.items():
            callers.setdefault(called, []).append((signature, known))
    news = [(signature, name) for signature, names in reads.items() for name in names]
    while news:
        called, name = news.pop()
        for caller, known in callers.get(called, ()):
            if name not in known and name not in reads[caller]:
                reads[caller].add(name)
                news.append((caller, name))
    return reads
