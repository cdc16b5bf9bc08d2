"""A house rule laid over the game that it extends."""

from collections.abc import Mapping
from typing import Any

from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.schema import format_of
from boxcars.rulebook.sections import Section

_NOT_INHERITED = ("name", "title", "aliases", "about", "examples")
_SECTIONS_SINCE = dict.fromkeys((*READERS.keys() - {"rules"}, "sheet"), 2)
_KEYS_SINCE = {
    "parameters": dict.fromkeys(("label", "labels", "alone"), 2),
    "rolls": dict.fromkeys(("label", "again", "refuse"), 2)
    | dict.fromkeys(("without", "needs_one_of", "compare", "verdict", "spends"), 3),
}


def refuse_new_keys(top: Section) -> None:
    """A format's number says which releases can open the file, so each format keeps to its own keys."""
    since = {key: version for key, version in _SECTIONS_SINCE.items() if key in top.entries}
    for kind, keys in _KEYS_SINCE.items():
        for name, entries in top.section(kind).entries.items():
            if isinstance(entries, dict):
                since |= {f"{kind}.{name}.{key}": keys[key] for key in keys if key in entries}
                if entries.get("type") in ("roll", "pool"):
                    since[f"{kind}.{name}.type"] = 2
    for key, version in since.items():
        if version > format_of(top):
            message = f"this needs a newer format. Write format = {version} at the top of the file."
            raise top.error(key, message)


def extended(top: Section, base: Section) -> Section:
    inherited = {key: value for key, value in base.entries.items() if key not in _NOT_INHERITED}
    if format_of(top) == 1:
        inherited = _as_format_1(inherited)
    for kind in READERS:  # a name may move to another section, and a list of bands or rows is one whole
        replaced = {name for other in READERS if other != kind for name in top.section(other).entries}
        own = top.section(kind).entries
        if kind in ("bands", "tables", "dice", "decks"):
            replaced |= {name for name in own if _is_rewritten(inherited.get(kind, {}).get(name), own[name])}
        if kind in inherited:
            inherited[kind] = {name: value for name, value in inherited[kind].items() if name not in replaced}
    if "outcomes" in inherited:
        rules = {*inherited.get("rules", ()), *top.section("rules").entries}
        inherited["outcomes"] = {
            name: words for name, words in inherited["outcomes"].items() if name in rules
        }
    if "rolls" in inherited:
        changes = top.section("rolls").entries
        inherited["rolls"] = {key: _kept(roll, changes.get(key)) for key, roll in inherited["rolls"].items()}
    return Section(_overlay(inherited, top.entries), top.source, top.text)


def _kept(roll: Mapping[str, Any], changes: object) -> Mapping[str, Any]:
    """Return an inherited roll without the keys that the house rule's changes would make false."""
    if not isinstance(changes, dict):
        return roll
    kept = dict(roll)
    if changes.get("value", roll.get("value")) != roll.get("value"):
        for key in ("without", "compare", "verdict"):
            kept.pop(key, None)
    if "tiebreak" in changes:
        kept.pop("compare", None)
    if isinstance(takes := changes.get("takes"), list):
        if not all(name in takes for name in roll.get("takes", ())):
            kept.pop("spends", None)
            kept.pop("without", None)
        if takes != roll.get("takes"):
            kept.pop("needs_one_of", None)
    return kept


def _is_rewritten(base: Any, changes: Any) -> bool:
    """Whether it has words or rows of its own, and does not just change some."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return False
    return bool({"of", "roll"} & changes.keys()) and len(changes) > 1


def _as_format_1(entries: dict[str, Any]) -> dict[str, Any]:
    """Without the words that came with format 2, which an old house rule may use for something else."""
    parameters = {name: each for name, each in entries.get("parameters", {}).items() if "alone" not in each}
    rolls = {
        name: {key: value for key, value in roll.items() if key not in ("again", "refuse", "spends")}
        | {"takes": [each for each in roll.get("takes", ()) if each in (*parameters, "modifiers")]}
        for name, roll in entries.get("rolls", {}).items()
    }
    return entries | {"parameters": parameters, "rolls": rolls}


def _overlay(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _overlay(base.get(key), value) for key, value in changes.items()}
