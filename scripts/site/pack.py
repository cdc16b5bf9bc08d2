"""Pack the engine for a browser. This runs inside Pyodide, with the folders that pack.mjs mounts.

Compiling takes most of a start, so the modules that a roll, its odds or an estimate import are bytecode.
"""

import gzip
import importlib.util
import io
import json
import marshal
import sys
import zipfile
from pathlib import Path

STANDARD_LIBRARY = "/lib/python314.zip"
NEVER_NEEDED = (
    "_pyrepl",
    "dbm",
    "doctest",
    "http",
    "multiprocessing",
    "pdb",
    "pydoc",
    "unittest",
    "wsgiref",
    "xml",
)
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header for bytecode that needs no source


def compiled(source: bytes, path: str) -> bytes:
    code = compile(source, path, "exec", optimize=2)  # with no docstrings
    return importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def pack(name: str, files: dict[str, bytes], used: set[str]) -> None:
    """Write the files as one archive. It is compressed as a whole, which is smaller and quicker to read."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for path, content in sorted(files.items()):
            if path in used:
                packed.writestr(zipfile.ZipInfo(f"{path}c"), compiled(content, path))
            else:
                packed.writestr(zipfile.ZipInfo(path), content)
    Path(f"/out/{name}.bin").write_bytes(gzip.compress(archive.getvalue(), mtime=0))


def files_in(folder: str) -> dict[str, bytes]:
    found = (file for file in Path(folder).rglob("*") if file.is_file() and file.suffix != ".pyi")
    return {str(file.relative_to(folder)): file.read_bytes() for file in found if "tests" not in file.parts}


def imported_from(folder: str) -> set[str]:
    paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return {
        path.removeprefix(f"{folder}/") for path in paths if path.startswith(folder) and path.endswith(".py")
    }


def answer(job: str, **fields: object) -> bytes:
    from boxcars import jobs

    ending, body = jobs.answer(job, json.dumps(fields).encode())
    assert ending is jobs.Ending.ANSWERED, body
    return body


sys.dont_write_bytecode = True
sys.path += ["/packages", "/numpy"]
# The page shows its form and its examples from this file, before the engine has loaded.
Path("/out/games.json").write_bytes(answer("page/games"))
for job in ("read", "roll", "page/odds", "audit"):
    answer(job, text="hc 2 vs hc 3; 4d6kh3")
with zipfile.ZipFile(STANDARD_LIBRARY) as library:
    modules = {path: library.read(path) for path in library.namelist() if not path.startswith(NEVER_NEEDED)}
pack("python", modules, imported_from(STANDARD_LIBRARY))
pack("boxcars", files_in("/packages"), imported_from("/packages"))
answer("page/odds", text="4d6kh3", estimate=True)
pack("numpy", files_in("/numpy"), imported_from("/numpy"))
