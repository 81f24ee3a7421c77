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
    const registering = workers.register("service-worker.js");
    // Offline, the look for a new version fails, and the one that is kept goes on.
    if (workers.controller) registering.catch(() => {});
    else await installed(await registering, onProgress);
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
