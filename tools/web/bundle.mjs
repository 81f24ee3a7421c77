// @ts-check
// `node bundle.mjs FOLDER` runs bundle.py on the modules in that folder, with the order on its input.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

// Tracebacks keep their lines, but the columns would add a third to the packed bytecode.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/modules", process.argv[2]);
pyodide.runPython(readFileSync(new URL("bundle.py", import.meta.url), "utf8"));
pyodide.globals.get("main")(readFileSync(0, "utf8"));
