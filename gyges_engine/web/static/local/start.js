// @ts-check
// The transport of the static board: a worker that runs the Python. That board's page loads this
// module first, so the worker starts while the other modules are still on their way.

/** @import { Reply, Transport } from "../server.js" */

import { html } from "../dom.js";
import { pin } from "../notices.js";
import { keepOffline } from "./offline.js";
import { askToPersist } from "./persistence.js";

/** `make web` puts this into the page. It names the files with which the worker starts. */
const build = document.querySelector('meta[name="gyges-build"]')?.getAttribute("content");

export const isLocal = Boolean(build);

/** @type {(reply: Reply) => void} */
let receive;
let hasFailed = false;
const started = build ? start(JSON.parse(build)) : null;

/** @type {(onReply: typeof receive) => Transport} */
export function connectWorker(onReply) {
  receive = onReply;
  return {
    send: (text) => void started?.then((worker) => worker.postMessage(text)),
    isOpen: () => !hasFailed,
  };
}

/** @param {{python: string, archive: string}} files */
async function start({ python, archive }) {
  const bar = html("progress", { "aria-label": "Loading" });
  const label = html("span", "Starting the board…");
  const unpin = pin(html("span.loading", label, bar), "news");

  await keepOffline((loaded, total) => {
    label.textContent = "Loading the board, once…";
    Object.assign(bar, { max: total, value: loaded });
  });
  label.textContent = "Starting the board…";
  bar.removeAttribute("value");

  /** @param {string} cause */
  function fail(cause) {
    unpin();
    if (!hasFailed) pin(`The board has stopped: ${cause}. Reload the page to go on.`, "trouble");
    hasFailed = true;
  }

  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = ({ message }) => fail(message ?? "one of its files could not be loaded");
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") receive(JSON.parse(data));
    else if (data.event === "ready") unpin();
    else if (data.event === "stored") askToPersist();
    else if (data.event === "no storage") pin(data.text, "trouble");
    else fail(data.text);
  };
  worker.postMessage({
    python: new URL(python, location.href).href,
    archive: new URL(archive, location.href).href,
  });
  return worker;
}
