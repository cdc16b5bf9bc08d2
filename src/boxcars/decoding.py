"""JSON from outside, read into typed values by msgspec, with errors that name the field at fault."""

import json
from collections.abc import Collection
from typing import TypeVar

import msgspec
from msgspec import inspect

from boxcars.errors import BoxcarsError

_Struct = TypeVar("_Struct", bound=msgspec.Struct)
_LONGEST_QUOTED = 40


def fields_in(body: bytes) -> dict[str, object]:
    """Read a JSON object. A field that is null counts as left out."""
    advice = 'Send a JSON object in valid Unicode, such as {"text": "2d6"}.'
    try:
        fields = msgspec.json.decode(body, type=dict[str, object])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BoxcarsError(f"The body is not JSON that fits: {error}. {advice}") from None
    return {name: value for name, value in fields.items() if value is not None}


def decoded(value: object, kind: type[_Struct], what: str) -> _Struct:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        # The library speaks of Python's types. Find the field at fault, and say it in the reader's words.
        given = record(value, what, kind.__struct_fields__)
        for field in msgspec.structs.fields(kind):
            if field.required and field.name not in given:
                raise BoxcarsError(
                    f'"{field.name}" is missing. It must be {_described(field.type)}.'
                ) from None
            try:
                msgspec.convert(given.get(field.name, field.default), field.type)
            except msgspec.ValidationError:
                raise BoxcarsError(f'"{field.name}" must be {_described(field.type)}.') from None
        raise BoxcarsError(f"{what} does not fit: {error}.") from None


def _described(kind: object) -> str:
    info = inspect.type_info(kind)
    match info.types[0] if isinstance(info, inspect.UnionType) else info:
        case inspect.StrType():
            return "a string"
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(le=most):
            return (
                "a whole number" if most is None else f"a whole number of at most {len(str(most)) - 1} digits"
            )
        case inspect.ListType():
            return "a list of whole numbers, or of words that faces show"
        case _:
            return "a JSON object"


def record(value: object, what: str, known: Collection[str]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise BoxcarsError(f"{what} must be a JSON object, with any of: {', '.join(known)}.")
    for key in value:
        if key not in known:
            quoted = json.dumps(key[:_LONGEST_QUOTED])
            raise BoxcarsError(f"{what} has no field {quoted}. It has: {', '.join(known) or 'none'}.")
    return value
