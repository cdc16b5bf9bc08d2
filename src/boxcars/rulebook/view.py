"""A game's documented JSON, from which the page makes its form."""

from typing import TypedDict

from boxcars.notation.syntax import Parameter


class ParameterView(TypedDict):
    name: str
    type: str
    help: str
    label: str
    min: int | None
    max: int | None
    names: dict[str, int]
    choices: list[str]
    default: int | str | None
    optional: bool
    more_is_worse: bool
    alone: int | None
    choice_labels: dict[str, str]
    values: list[int]


class MechanicView(TypedDict):
    name: str
    label: str
    help: str
    modifiers: bool
    parameters: list[ParameterView]
    needs_one_of: list[str]
    contests: list[str]


class ExampleView(TypedDict):
    text: str
    about: str


class GameView(TypedDict):
    name: str
    title: str
    aliases: list[str]
    keywords: list[str]
    about: str
    credit: str
    rulings: list[str]
    warnings: list[str]
    examples: list[ExampleView]
    rolls: list[MechanicView]


def parameter_view(parameter: Parameter) -> ParameterView:
    return {
        "name": parameter.name,
        "type": parameter.type,
        "help": parameter.help,
        "label": parameter.label,
        "min": parameter.min,
        "max": parameter.max,
        "names": dict(parameter.names),
        "choices": list(parameter.choices),
        "default": parameter.default,
        "optional": parameter.optional,
        "more_is_worse": parameter.more_is_worse,
        "alone": parameter.alone,
        "choice_labels": dict(parameter.choice_labels),
        "values": list(parameter.values),
    }
