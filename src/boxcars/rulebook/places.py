"""The line of a key in a TOML text, which its reader does not tell."""

import re
from collections import Counter
from collections.abc import Iterator

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[^\s\[\]{},=#"']+|\n|\S''',
    re.DOTALL,
)


def line_of(text: str, key: str) -> int:
    """Return the line of a key such as `rules.needs[2].when`, or else of the nearest one above it."""
    best, longest = 1, 0
    for line, path in _keys(text):
        if path == key:
            return line
        if len(path) > longest and key.startswith(path) and key[len(path)] in ".[":
            best, longest = line, len(path)
        elif not longest and path.startswith(f"{key}."):
            best, longest = line, len(key)
    return best


def _keys(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line and the whole path of each heading, key and item of a list."""
    line, table, words = 1, "", list[str]()
    opened: list[tuple[str, str]] = []  # each open bracket, and the path of its list or table
    items, path, header = Counter[str](), "", 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "[" and not (opened or path or words):
            header += 1
        elif token == "]" and header:
            table = "".join(words)
            items[table] += 1
            if header > 1:
                table += f"[{items[table]}]"
            words, header = [], 0
            yield line, table
        elif token == "=":
            path = ".".join(filter(None, [opened[-1][1] if opened else table, "".join(words)]))
            yield line, path
        elif token in ("]", "}", ",", "\n") or token[0] == "#":
            if opened and token in ("]", "}"):
                opened.pop()
            words, path = [], ""
        else:
            if opened and opened[-1][0] == "[" and not words:
                items[opened[-1][1]] += 1
                yield line, (path := f"{opened[-1][1]}[{items[opened[-1][1]]}]")
            words.append(token.strip("\"'"))
            if token in ("[", "{"):
                opened.append((token, path))
                words, path = [], ""
        line += token.count("\n")
