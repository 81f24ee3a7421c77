// @ts-check
// Python with gyges_engine in it, for a module worker or for Node. `make web` fills in the name of
// Pyodide's folder.

const PYODIDE = new URL("../pyodide-HASH/", import.meta.url);
const ENGINE = new URL("engine.bin", import.meta.url);
const LIBRARY = "/lib/bundles";
const TAR_BLOCK = 512;

/** @typedef {import("pyodide").PyodideAPI} Pyodide */

export const isNode = typeof process === "object" && !("WorkerGlobalScope" in globalThis);

/**
 * Start Python. It can import the engine, and whatever the further bundles hold.
 * @param {(URL | string)[]} bundles
 * @param {object} options Further ones for `loadPyodide`.
 * @returns {Promise<Pyodide>}
 */
export async function startPython(bundles = [], options = {}) {
  const archives = Promise.all([ENGINE, ...bundles].map(inflate));
  const loading = Promise.race([load(archives, options), instantiationFailure()]);
  const [pyodide] = await Promise.all([loading, archives]);
  pyodide.runPython("import sys; sys.path.remove('')");
  return pyodide;
}

/**
 * @param {Promise<Uint8Array[]>} archives They are needed only once Pyodide is compiled.
 * @param {object} options
 */
async function load(archives, options) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(new URL("pyodide.mjs", PYODIDE).href);
  return loadPyodide({
    ...options,
    indexURL: isNode ? (await import("node:url")).fileURLToPath(PYODIDE) : PYODIDE.href,
    env: { PYTHONPATH: LIBRARY },
    async fsInit(files) {
      for (const [path, content] of (await archives).flatMap(untar)) {
        files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        files.writeFile(path, content, { canOwn: true });
      }
    },
  });
}

/**
 * If its WebAssembly cannot be fetched or compiled, Pyodide only warns, and then waits for ever.
 * @returns {Promise<never>}
 */
function instantiationFailure() {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => {
      const instance = instantiate(...given);
      instance.catch(reject);
      return instance;
    };
  });
}

/** @param {URL | string} url */
async function read(url) {
  if (isNode) {
    const { readFile } = await import("node:fs/promises");
    return new Response(new Uint8Array(await readFile(url)));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} cannot be loaded: status ${response.status}`);
  return response;
}

/** @param {URL | string} url */
async function inflate(url) {
  const stream = (await read(url)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * The path and the content of each file. Python cannot unpack what it needs in order to start.
 * @param {Uint8Array} tar
 */
function untar(tar) {
  const decoder = new TextDecoder();
  /** @type {[string, Uint8Array][]} */
  const files = [];
  for (let at = 0; tar[at]; ) {
    const field = (/** @type {number} */ start, /** @type {number} */ length) =>
      decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
    const size = Number.parseInt(field(124, 12), 8);
    files.push([
      `${LIBRARY}/${field(0, 100)}`,
      tar.subarray(at + TAR_BLOCK, at + TAR_BLOCK + size),
    ]);
    at += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
  return files;
}

/**
 * Let the messages that are waiting be handled. A browser would delay a timer, the more so in a
 * tab that is hidden.
 * @returns {Promise<unknown>}
 */
export function nextTurn() {
  return new Promise((resolve) => {
    if (isNode) return setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
