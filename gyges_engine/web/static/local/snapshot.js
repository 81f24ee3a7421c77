// @ts-check
// Starting Python from a copy of its memory, which the first visit takes. That saves a third of
// the start. Pyodide's snapshots are provisional, and can hold neither a shared library nor more
// than its first memory, so this one is taken before the kernel and pydantic are loaded.

/** The service worker deletes this cache with the version that made it. */
const CACHE = `gyges ${new URL("../../", import.meta.url)} snapshot`;
/** A snapshot is kept only where the games have room to spare. */
const ROOM_BYTES = 500e6;

/** @param {ArrayBuffer} buffer */
const free = (buffer) => structuredClone(null, { transfer: [buffer] });

/**
 * @param {(options: object) => Promise<any>} start Loads Pyodide with these options.
 * @param {string} key A URL that changes whenever the Python does.
 */
export async function startQuickly(start, key) {
  try {
    const kept = await caches.match(key, { cacheName: CACHE });
    if (kept) {
      const snapshot = kept.arrayBuffer();
      const pyodide = await start({ _loadSnapshot: snapshot });
      free(await snapshot); // Pyodide would hold on to it.
      return pyodide;
    }
  } catch {
    // Without a snapshot that can be read, Python starts the slow way.
  }
  const pyodide = await start({ _makeSnapshot: true });
  const size = pyodide._module.HEAP8.length;
  pyodide.runPython("import gyges_engine.web.preload");
  const { HEAP8, LDSO } = pyodide._module;
  if (HEAP8.length === size && Object.keys(LDSO.loadedLibsByName).length === 1)
    keep(key, pyodide.makeMemorySnapshot()).catch(() => {});
  return pyodide;
}

/** @type {(key: string, snapshot: Uint8Array<ArrayBuffer>) => Promise<void>} */
async function keep(key, snapshot) {
  const copy = new Blob([snapshot]);
  free(snapshot.buffer);
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  await caches.delete(CACHE);
  if (quota - usage > ROOM_BYTES) await (await caches.open(CACHE)).put(key, new Response(copy));
}
