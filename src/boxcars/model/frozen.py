"""Immutable values that are cheap to define and to hash.

A frozen dataclass would do, but it hashes a whole tree afresh each time, and forty of them would add a
quarter to the command's start-up.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any, ClassVar, Self, TypeVar, cast, dataclass_transform

_F = TypeVar("_F", bound="Frozen")
_T = TypeVar("_T")
_UNKNOWN = object()


@cache
def _setting(count: int) -> CodeType:
    """Compile an `__init__` for so many fields, to be renamed. One for each class would slow the start."""
    names, made = [f"f{n}" for n in range(count)], dict[str, Any]()
    exec(f"def __init__(self, {', '.join(names)}): {''.join(f'self.{n} = {n}; ' for n in names)}pass", made)
    return cast(CodeType, made["__init__"].__code__)


@dataclass_transform(frozen_default=True)
class Frozen:
    fields: ClassVar[tuple[str, ...]] = ()
    _key: ClassVar[Callable[[Any], Any]]
    _hash: ClassVar[int | None] = None

    def __init_subclass__(cls) -> None:
        cls.fields += tuple(name for name, kind in cls.__annotations__.items() if "ClassVar" not in str(kind))
        cls.__match_args__ = cls.fields  # type: ignore[attr-defined, misc]
        cls._key = attrgetter("__class__", *cls.fields)
        defaults = tuple(getattr(cls, name) for name in cls.fields if hasattr(cls, name))
        code = _setting(len(cls.fields)).replace(co_varnames=("self", *cls.fields), co_names=cls.fields)
        cls.__init__ = FunctionType(code, {}, "__init__", defaults)  # type: ignore[method-assign]

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self._key(self) == self._key(other))  # type: ignore[call-arg]

    def __hash__(self) -> int:
        if (found := self._hash) is None:
            found = self.__dict__["_hash"] = hash(self._key(self))  # type: ignore[call-arg]
        return found

    def contents(self) -> tuple[Any, ...]:
        return self._key(self)[1:] if self.fields else ()  # type: ignore[call-arg]

    def but(self, **changes: Any) -> Self:
        return type(self)(*map(changes.get, self.fields, self.contents()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.contents()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.contents()))})"


def remembered(find: Callable[[_F], _T]) -> Callable[[_F], _T]:
    """Work a fact out once for each value, so that a part that is shared costs no more than one."""
    key = f"_{find.__name__}"

    def recall(value: _F) -> _T:
        known: Any = getattr(value, key, _UNKNOWN)
        if known is _UNKNOWN:
            setattr(value, key, known := find(value))
        return known  # type: ignore[no-any-return]

    return recall
