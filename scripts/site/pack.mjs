// Runs pack.py in Pyodide, whose Python is the only one that can compile for the browser's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, packages, numpy, out] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const python = await loadPyodide();
for (const [name, folder] of Object.entries({ packages, numpy, out })) python.mountNodeFS(`/${name}`, folder);
python.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
