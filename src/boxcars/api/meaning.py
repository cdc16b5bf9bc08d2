"""What a text means, without rolling it: its reading, and what a form needs to show it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NotRequired, TypedDict

from boxcars.api.texts import is_program, parse
from boxcars.binding.rows import Row
from boxcars.explain.reading import reading
from boxcars.explain.view import HintView
from boxcars.model import facts
from boxcars.model.tree import Constant, Member, Node, Versus
from boxcars.render.json_form import SCHEMA, hint_views
from boxcars.rulebook.game import Game


class ModifierView(TypedDict):
    value: int | str
    label: str | None


class CallView(TypedDict):
    """A game roll as it was asked for. A value that is rolled is given as its text."""

    roll: str
    arguments: dict[str, int | bool | str]
    modifiers: list[ModifierView]
    labels: dict[str, str]


class MemberView(TypedDict):
    text: str
    call: CallView | None
    count: NotRequired[int]
    name: NotRequired[str]


class OpposedView(TypedDict):
    form: Literal["opposed", "team"]
    team: list[MemberView]
    opponent: MemberView


class TimeView(TypedDict):
    amount: float
    unit: str


class TaskView(TypedDict):
    form: Literal["cumulative"]
    team: list[MemberView]
    goal: int
    within: int | None
    every: TimeView | None


class MeaningView(TypedDict):
    text: str
    reading: str
    call: CallView | None
    contest: OpposedView | TaskView | None
    comment: str | None


class Meanings(TypedDict):
    schema: int
    hints: list[HintView]
    results: list[MeaningView]


def read(text: str, *, games: Iterable[Game] = (), dialect: str | None = None) -> Meanings:
    if is_program(text, dialect):
        from boxcars.anydice.parser import parse as parse_program

        parse_program(text)
        program = MeaningView(text=text, reading="An AnyDice program", call=None, contest=None, comment=None)
        return Meanings(schema=SCHEMA, hints=[], results=[program])
    parts = parse(text, games, dialect)
    results = [_meaning(row) for part in parts for row in part.rows]
    return Meanings(schema=SCHEMA, hints=hint_views(parts[0].hints), results=results)


def _meaning(row: Row) -> MeaningView:
    roll = row.roll
    return MeaningView(
        text=row.text, reading=reading(roll), call=_call(roll), contest=_contest(roll), comment=row.comment
    )


def _contest(roll: Node) -> OpposedView | TaskView | None:
    if (contest := facts.contest_of(roll)) is not roll or contest is None:
        return None
    team = [
        MemberView(**member, count=len(list(alike))) for member, alike in groupby(map(_member, contest.team))
    ]
    if isinstance(contest, Versus):
        return OpposedView(
            form="opposed" if contest.duel else "team", team=team, opponent=_member(contest.opponent)
        )
    goal, within = (
        part.value if isinstance(part, Constant) else None for part in (contest.goal, contest.within)
    )
    every = TimeView(amount=float(contest.every[0]), unit=contest.every[1]) if contest.every else None
    return TaskView(form="cumulative", team=team, goal=goal or 0, within=within, every=every)


def _member(member: Node) -> MemberView:
    assert isinstance(member, Member)
    view = MemberView(text=member.text, call=_call(member))
    if name := facts.name_of(member):
        view["name"] = name
    return view


def _call(roll: Node) -> CallView | None:
    if not (game := facts.game_of(roll)):
        return None
    call = game.wording.call
    modifiers = [ModifierView(value=value, label=label) for value, label in call.modifiers]
    return CallView(
        roll=call.name, arguments=dict(call.arguments), modifiers=modifiers, labels=dict(call.labels)
    )
