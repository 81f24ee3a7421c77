// @ts-check
// The page's side of the service worker, which keeps the board for use offline.

import { announce } from "../notices.js";

/**
 * Resolves when the board can start: at once if it is kept, and else after its download.
 * @param {(loaded: number, total: number) => void} onProgress In bytes.
 */
export async function keepOffline(onProgress) {
  try {
    const workers = navigator.serviceWorker;
    const script = new URL("service-worker.js", location.href).href;
    // The site that holds the board may have a service worker of its own.
    const isKept = () => workers.controller?.scriptURL === script;
    const registering = workers.register(script);
    // Offline, the look for a new version fails, and the one that is kept goes on.
    if (isKept()) registering.catch(() => {});
    else await installed(await registering, onProgress);
    if (isKept())
      workers.oncontrollerchange = () => announce("A new version is ready. Reload to use it.");
  } catch {
    const cause = isSecureContext ? "the browser did not keep it" : "its address is not https";
    announce(`This board will not work offline, because ${cause}.`);
  }
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {(loaded: number, total: number) => void} onProgress
 */
async function installed({ installing, active }, onProgress) {
  // After a forced reload the page has no controller, and takes its files from the network.
  if (active || !installing) return;
  const listening = new AbortController();
  const { signal } = listening;
  navigator.serviceWorker.addEventListener(
    "message",
    ({ data }) => onProgress(data.loaded, data.total),
    { signal },
  );
  navigator.serviceWorker.startMessages();
  await new Promise((resolve, reject) => {
    navigator.serviceWorker.addEventListener("controllerchange", resolve, { signal });
    installing.onstatechange = () => installing.state === "redundant" && reject();
  }).finally(() => listening.abort());
}
