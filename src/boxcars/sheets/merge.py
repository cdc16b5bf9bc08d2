"""One device's edit of a sheet, laid over whatever another has done since."""

from boxcars.sheets.fields import JsonObject


def merged(before: JsonObject, after: JsonObject, current: JsonObject) -> JsonObject:
    """Return `current`, changed as `before` was changed into `after`: a three-way merge of JSON.

    If one phone raises stress while another adds a curse, both edits stay.
    Merging the same edit twice changes nothing more.
    """
    kept = {key: value for key, value in current.items() if key in after or key not in before}
    changed = [key for key in after if key not in before or before[key] != after[key]]
    return kept | {key: _merged_value(before.get(key), after[key], current.get(key)) for key in changed}


def _merged_value(before: object, after: object, current: object) -> object:
    if before == after:
        return current
    if isinstance(after, dict) and isinstance(current, dict):
        return merged(before if isinstance(before, dict) else {}, after, current)
    if isinstance(after, list) and isinstance(current, list) and before != current:
        count = (before if isinstance(before, list) else []).count
        untouched = [entry for entry in current if count(entry) == after.count(entry)]
        return untouched + [entry for entry in after if count(entry) != after.count(entry)]
    return after
