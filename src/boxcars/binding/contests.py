"""Teams, opposed rolls and tasks."""

from collections.abc import Callable, Sequence

from boxcars import limits
from boxcars.binding.context import VALUE, Context, known, single
from boxcars.errors import NO_PROGRESS, BoxcarsError, LimitError, NeverEnds, TooManyRolls, printable
from boxcars.model import facts
from boxcars.model.kinds import NUMBER, highest, kind_of
from boxcars.model.tree import TRUTH, Constant, Field, GameRoll, Member, Node, Until, Versus, children
from boxcars.notation.syntax import Apply, MemberText, Place, Syntax, UntilText, VersusText


def copies_of(ctx: Context, member: MemberText) -> int:
    if member.copies is None:
        return 1
    if (copies := ctx.whole(member.copies, "The number of rolls")) < 1:
        raise ctx.error("A roll must be made at least once: use 1x or more.", member.copies.at)
    if copies > limits.ROLLS:
        message = f"{copies:,} rolls are past the limit of {limits.ROLLS:,}."
        raise ctx.error(message, member.copies.at, kind=TooManyRolls)
    return copies


def count_copies(ctx: Context, member: MemberText, copies: int, before: int) -> None:
    ctx.copied += (copies - 1) * (member.at[1] - member.at[0] + ctx.copied - before)


def members(
    ctx: Context, written: Sequence[MemberText], at: Place, bind: Callable[[Syntax], Node]
) -> list[Node]:
    found: list[Node] = []
    for member in written:
        copies, before = copies_of(ctx, member), ctx.copied
        found += [bind(member.roll)] * copies
        count_copies(ctx, member, copies, before)
        if len(found) > max(limits.TEAM, len(written)) or ctx.copied > limits.CHARACTERS_IN_ALL:
            limit = f"{limits.TEAM:,} members and {limits.CHARACTERS_IN_ALL:,} characters"
            message = f"Written out in full, this is past the limit of {limit}. Make it smaller."
            raise ctx.error(message, at, kind=LimitError)
    return found


def _team(
    ctx: Context, written: Sequence[MemberText], at: Place, bind: Callable[[Syntax], Node]
) -> list[Node]:
    texts = {id(member.roll): printable(ctx.as_rolled(member.at)) for member in written}
    team = members(ctx, written, at, lambda roll: Member(bind(roll), texts[id(roll)]))
    if isinstance(both := written[0].roll, Apply) and both.op == "and" and not ctx.in_file:
        sides = children(facts.unlabelled(team[0]))
        if all(facts.throws(side) and kind_of(side).words != TRUTH for side in sides):
            other = ", ".join(ctx.written(operand.at) for operand in both.operands)
            ctx.hint(f"and asks whether each is other than 0. For a team, write {other}.", both.at, other)
    return team


def opposed(team: Sequence[Node], opponent: Node, duel: bool) -> Versus:
    """Set a team against an opponent. A tie-break holds only if every side has the same one."""
    sides = {id(side): side for side in (*team, opponent)}
    values = {key: _compared_first(side) for key, side in sides.items()}
    kinds = {(kind.form, kind.ranks) for kind in map(kind_of, values.values())}
    if len(kinds) > 1:
        raise BoxcarsError("These rolls have different kinds of result. Use like rolls on both sides.")
    if kinds.pop()[0] != "number":
        raise BoxcarsError("These results have no order, so neither can win. Give them bands, with as.")
    rules = {kind_of(side).compared for side in sides.values()}
    compared = rules.pop() if len(rules) == 1 else ()
    ranked = sides if compared else values
    races = any(map(facts.is_rounds, values.values()))
    team = tuple(ranked[id(member)] for member in team)
    return Versus(team, ranked[id(opponent)], duel, compared, "lowest" if races else "highest")


def _compared_first(side: Node) -> Node:
    """Return what a contest looks at first: the side's value, unless its game compares something else."""
    kind = kind_of(side)
    if not kind.compared or kind.compared[0] == VALUE:
        return single(side)
    if isinstance(side, Member):
        return side.but(roll=_compared_first(side.roll))
    return Field(side, kind.labels.index(kind.compared[0]))


def versus(ctx: Context, syntax: VersusText) -> Node:
    team = _team(ctx, syntax.team, syntax.at, ctx.bind)
    [opponent] = _team(ctx, [syntax.opponent], syntax.at, ctx.bind)
    try:
        contest = opposed(team, opponent, syntax.duel)
    except BoxcarsError as error:
        raise ctx.pointed(error, syntax.at) from None
    if not (contest.compared or ctx.in_file or ctx.hints):
        sides = [*dict.fromkeys(team), opponent]
        _hint_at_tiebreak(ctx, syntax, sides)
        _hint_at_words(ctx, syntax, sides)
    return contest


def _hint_at_tiebreak(ctx: Context, syntax: VersusText, sides: list[Node]) -> None:
    found = [
        {part.compared[1:] for part in facts.walk(side, into_games=False) if isinstance(part, GameRoll)}
        for side in sides
    ]
    if not (tiebreak := next(filter(None, set.intersection(*found)), None)):
        return
    names = " and ".join(tiebreak).replace("_", " ")
    message = f"Arithmetic on a game roll drops its tie-break on {names}, so level results tie."
    first, other = syntax.team[0].roll, None
    if syntax.duel and isinstance(first, Apply) and first.op == "max" and kind_of(sides[-1]).compared:
        team = ", ".join(ctx.written(operand.at) for operand in first.operands)
        other = f"({team} vs {ctx.written(syntax.opponent.at)}) >= 1"
        message += f" To keep it, ask whether any wins: {other}."
    ctx.hint(message, syntax.at, other)


def _hint_at_words(ctx: Context, syntax: VersusText, sides: list[Node]) -> None:
    """Where a game has no rule for contests, say that only its words were compared, and offer a number."""
    kinds = [kind_of(side) for side in sides]
    if any(kind.compared or not kind.fields or not kind.fields[0].ranks for kind in kinds):
        return
    words = ", ".join(map(str, kinds[0].fields[0].words or ()))
    message = f"The game has no rule for contests, so only the words are compared ({words})."
    numbers = [
        label
        for label in kinds[0].reported
        if all(label in kind.reported and kind.fields[kind.labels.index(label)] == NUMBER for kind in kinds)
    ]
    if not numbers:
        ctx.hint(message, syntax.at, None)
        return
    tally, other = "total" if "total" in numbers else numbers[0], ctx.text
    for member in reversed([*syntax.team, syntax.opponent]):
        start, end = member.roll.at
        other = f"{other[:start]}({other[start:end]}).{tally}{other[end:]}"
    ctx.hint(f"{message} To compare each {tally}, write {other}.", (0, len(ctx.text)), other)


def until(ctx: Context, syntax: UntilText) -> Node:
    team = _team(ctx, syntax.team, syntax.at, ctx.number)
    goal = _count(ctx, syntax.goal, "The goal")
    within = _count(ctx, syntax.within, "The number of rounds") if syntax.within else None
    if isinstance(within, Constant) and within.value > limits.ROUNDS:
        message = f"This is past the limit of {limits.ROUNDS:,} rounds. Allow fewer."
        raise ctx.error(message, syntax.at, kind=LimitError)
    if within is None and isinstance(goal, Constant) and goal.value:
        if (most := sum(map(highest, team))) <= 0:
            ctx.refuse(ctx.error(NO_PROGRESS, syntax.at, kind=NeverEnds))
        elif most * limits.ROUNDS < goal.value:
            message = f"This goal is past the limit of {limits.ROUNDS:,} rounds. Lower it."
            raise ctx.error(message, syntax.at, kind=LimitError)
    if not syntax.every:
        return Until(tuple(team), goal, within)
    if not (time := known(ctx.number(syntax.every[0]))):
        raise ctx.error("every needs a time above 0, as in 4h, 90m or 2 days.", syntax.every[0].at)
    return Until(tuple(team), goal, within, (time, syntax.every[1]))


def _count(ctx: Context, syntax: Syntax, what: str) -> Node:
    node = ctx.number(syntax)
    return node if known(node) is None else Constant(ctx.whole(syntax, what, 0))
