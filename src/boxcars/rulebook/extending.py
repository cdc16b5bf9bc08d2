"""A house rule laid over the game that it extends."""

from collections.abc import Mapping
from typing import Any

from boxcars.rulebook.definitions import READERS
from boxcars.rulebook.sections import Section

_NOT_INHERITED = ("name", "title", "aliases", "keywords", "about", "examples")


def extended(top: Section, base: Section) -> Section:
    inherited = {key: value for key, value in base.entries.items() if key not in _NOT_INHERITED}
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
        for key in ("without", "compare", "verdict", "steps", "marks", "contests"):
            kept.pop(key, None)
        kept["tiebreak"] = [name for name in roll.get("tiebreak", ()) if name in roll.get("tallies", ())]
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
    """Return whether a house rule gives bands or a table anew, and does not just change some lines."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return False
    return bool({"of", "roll"} & changes.keys()) and len(changes) > 1


def _overlay(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _overlay(base.get(key), value) for key, value in changes.items()}
