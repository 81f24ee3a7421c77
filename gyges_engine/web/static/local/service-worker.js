// @ts-check
// Keeps one version of the static board, whole, for use offline. `make web` puts this file beside
// index.html, with BUILD defined before it, so a new version has a new service worker.

/**
 * @type {{version: string, files: {path: string, size: number, sha256: string}[]}}
 * Each file lies in a folder that is named by its content, and index.html holds the version.
 */
// @ts-expect-error
const { version, files } = BUILD;

/** @type {any} TypeScript cannot have the types of a page and of a service worker together. */
const scope = self;
/** Boards under other paths of this origin have caches of their own. */
const PREFIX = `gyges ${scope.registration.scope} `;
const CACHE = PREFIX + version;
const INDEX = new URL("./", location.href).href;

scope.oninstall = (/** @type {any} */ event) =>
  event.waitUntil(download().then(() => scope.skipWaiting()));

scope.onactivate = (/** @type {any} */ event) => event.waitUntil(scope.clients.claim());

scope.onfetch = (/** @type {any} */ event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (event.request.method !== "GET") return;
  if (url === INDEX || url === `${INDEX}index.html`) {
    event.respondWith(index(event));
  } else if (/-[0-9a-f]{8,}\//.test(url.slice(INDEX.length)) && url.startsWith(INDEX)) {
    // Any cache will do, so a tab that began with the version before ends its start with that.
    event.respondWith(kept(url).then((response) => response ?? fetch(event.request)));
  }
};

/** @param {string} url */
const kept = (url) => caches.match(url, { ignoreVary: true });

/** @param {any} event */
async function index(event) {
  const page = await caches.match(INDEX, { cacheName: CACHE, ignoreVary: true });
  event.waitUntil(page ? deleteOlder() : download());
  return page ?? fetch(event.request);
}

/** Caches are listed in the order of their making. A later one is a version still downloading. */
async function deleteOlder() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, names.indexOf(CACHE)).map((name) => caches.delete(name)));
}

/** The page is stored last, so a cache that has it is whole. */
async function download() {
  const cache = await caches.open(CACHE);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const pages = await scope.clients.matchAll({ includeUncontrolled: true });
  let loaded = 0;
  /** @param {number} bytes */
  const count = (bytes) => {
    loaded += bytes;
    for (const page of pages) if (page.url.startsWith(INDEX)) page.postMessage({ loaded, total });
  };
  await Promise.all(
    files.map(async ({ path, sha256 }) => {
      const url = new URL(path, INDEX).href;
      await cache.put(url, await verified(url, sha256, count));
    }),
  );
  const page = await fetch(INDEX, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(version))
    throw new Error("index.html is of another version");
  await cache.put(INDEX, typed(await page.blob(), "text/html"));
}

/**
 * The site's own response will not do: if it was redirected, it cannot answer a navigation.
 * @type {(blob: Blob, type: string | null) => Response}
 */
const typed = (blob, type) => new Response(blob, { headers: { "Content-Type": type ?? "" } });

/** @param {Blob} blob */
async function digest(blob) {
  const content = await blob.arrayBuffer();
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  structuredClone(null, { transfer: [content] }); // Frees it before Python needs the room.
  return btoa(String.fromCharCode(...bytes));
}

/**
 * A file from an earlier version, the browser's cache or the site: the first that has it right.
 * @param {string} url
 * @param {string} sha256
 * @param {(bytes: number) => void} count
 */
async function verified(url, sha256, count) {
  for (const source of [() => kept(url), () => fetch(url), () => fetch(url, { cache: "reload" })]) {
    const response = await source();
    if (!response?.ok) continue;
    const counter = new TransformStream({
      transform(chunk, stream) {
        count(chunk.length);
        stream.enqueue(chunk);
      },
    });
    const blob = await new Response(response.body?.pipeThrough(counter)).blob();
    if ((await digest(blob)) === sha256) return typed(blob, response.headers.get("Content-Type"));
    count(-blob.size);
  }
  throw new Error(`${url} is missing or damaged`);
}
