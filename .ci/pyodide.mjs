// Runs a Python script under Pyodide: node pyodide.mjs SCRIPT [ARGUMENT ...]
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { loadPyodide } from "pyodide";

const argv = process.argv.slice(2);
const pyodide = await loadPyodide();
for (const path of argv.filter(existsSync)) {
  pyodide.FS.mkdirTree(dirname(path));
  pyodide.FS.writeFile(path, readFileSync(path));
}
pyodide.runPython(`import sys; sys.argv = ${JSON.stringify(argv)}`);
pyodide.runPython(readFileSync(argv[0], "utf8"));
