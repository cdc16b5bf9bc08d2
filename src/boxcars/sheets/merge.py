"""One device's edit of a sheet, laid over whatever another has done since."""

from typing import Any


def merged(before: Any, after: Any, current: Any) -> Any:
    """Return `current`, changed as `before` was changed into `after`: a three-way merge of JSON.

    If one phone raises stress while another adds a curse, both edits stay.
    Merging the same edit twice changes nothing more.
    """
    if before == after:
        return current
    if isinstance(after, dict) and isinstance(current, dict):
        was = before if isinstance(before, dict) else {}
        kept = {key: value for key, value in current.items() if key in after or key not in was}
        changed = [key for key in after if key not in was or was[key] != after[key]]
        return kept | {key: merged(was.get(key), after[key], current.get(key)) for key in changed}
    if isinstance(after, list) and isinstance(current, list) and before != current:
        count = (before if isinstance(before, list) else []).count
        untouched = [entry for entry in current if count(entry) == after.count(entry)]
        return untouched + [entry for entry in after if count(entry) != after.count(entry)]
    return after
