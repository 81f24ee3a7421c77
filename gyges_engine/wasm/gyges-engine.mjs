// @ts-check
// The engine, without Python installed. As a module worker it takes and posts the protocol's lines,
// and under Node it reads and writes them. `make web` fills in the name of the engine's folder.

import { isNode, nextTurn, startPython } from "./python.mjs";

/** @typedef {import("./python.mjs").Pyodide} Pyodide */

/**
 * @typedef {object} Host
 * @property {string[]} flags
 * @property {(pyodide: Pyodide) => void} shareFiles
 * @property {(...lines: string[]) => void} send
 * @property {(status: number) => void} exit
 * @property {(error: unknown) => void} fail
 */

const LINE_END = /[\r\n]/;

/** @type {(string | null)[]} The lines that are yet to be executed. Null ends the input. */
const waiting = [];
/** @type {(value?: unknown) => void} */
let wake = () => {};

/** @param {(string | null)[]} lines */
function receive(lines) {
  for (const line of lines) waiting.push(line);
  wake();
}

/** @returns {Host} */
function inWorker() {
  // A message that finds no listener is lost, so this runs before anything is awaited.
  addEventListener("message", ({ data }) => receive(String(data).split(LINE_END)));
  return {
    flags: [],
    shareFiles() {},
    send(...lines) {
      for (const line of lines.join("\n").split("\n")) postMessage(line);
    },
    exit: () => close(),
    fail: (error) => reportError(error),
  };
}

/** @returns {Promise<Host>} */
async function inNode() {
  const { readdirSync } = await import("node:fs");
  /** @type {TextDecoder | undefined} */
  let decoder;
  let unfinished = "";
  process.stdin.on("data", (bytes) => {
    // Windows PowerShell saves a script of commands as UTF-16.
    decoder ??= new TextDecoder(
      { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)],
    );
    const lines = decoder.decode(bytes, { stream: true }).split(LINE_END);
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    receive(lines);
  });
  for (const end of ["end", "error"]) process.stdin.on(end, () => receive([unfinished, null]));
  process.stdout.on("error", () => process.exit());

  /** @param {number} status */
  const exit = (status) => process.stdout.write("", () => process.exit(status));
  return {
    flags: process.argv.slice(2),
    // `EvalFile` names a file of this machine. Three of the top folders are Python's own.
    shareFiles({ FS }) {
      for (const { name } of readdirSync("/", { withFileTypes: true }).filter((e) => !e.isFile())) {
        if (["dev", "lib", "proc"].includes(name)) continue;
        FS.mkdirTree(`/${name}`);
        FS.mount(FS.filesystems.NODEFS, { root: `/${name}` }, `/${name}`);
      }
      FS.currentPath = process.cwd().replace(/^\w:/, "").replaceAll("\\", "/");
    },
    send: (...lines) => process.stdout.write(`${lines.join("\n")}\n`),
    exit,
    fail(error) {
      console.error(`gyges_engine: ${error}`);
      exit(1);
    },
  };
}

/**
 * Execute the lines that have come, then let a search take a step, and so on until the end.
 * @param {Host} host
 * @param {Pyodide} pyodide
 */
async function serve(host, pyodide) {
  host.shareFiles(pyodide);
  const { Server, read_flags } = pyodide.pyimport("gyges_engine.protocol.server");
  const { execute, step, end_input } = Server(host.send, read_flags(pyodide.toPy(host.flags)));
  for (;;) {
    for (const line of waiting.splice(0)) {
      if (line === null) return end_input();
      if (!execute(line)) return;
    }
    await (step() ? nextTurn() : new Promise((resolve) => (wake = resolve)));
  }
}

/** @param {Host} host */
async function run(host) {
  const pyodide = await startPython();
  try {
    await serve(host, pyodide);
    host.exit(0);
  } catch (error) {
    if (!(error instanceof pyodide.ffi.PythonError && error.type === "SystemExit")) throw error;
    host.exit(pyodide.runPython("sys.last_exc.code"));
  }
}

const host = isNode ? await inNode() : inWorker();
run(host).catch((error) => {
  host.send(`info string error: the engine cannot run: ${String(error).trim().split("\n").pop()}`);
  host.fail(error);
});
