// @ts-check
// The static board's worker, which runs `web/worker.py`. Its first message names the files to start
// with, and each further one is a question. Replies are texts, and its own news are objects.

import { Files, isFull } from "./files.js";
import { startQuickly } from "./snapshot.js";

const NO_STORAGE =
  "The browser's storage cannot be used, so new games last only until this tab is closed. " +
  "Under Games, you can download them all.";
const FULL = "the browser's storage is full. Under Games, download them all and delete some";

/** @typedef {{receive: (text: string) => boolean, step: () => boolean}} Python */

const files = new Files();
/** @type {string[]} */
const questions = [];
/** @type {string[]} Those that Python has made, and that have yet to be posted. */
const replies = [];
let wake = () => {};

self.onmessage = ({ data }) => {
  if (typeof data !== "string") return void run(data).catch(fail);
  questions.push(data);
  wake();
};

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  postMessage({ event: "failure", text: String(error).trim().split("\n").at(-1) });
}

/** @param {{python: string, archive: string}} urls */
async function run(urls) {
  const opened = files.open().catch(() => postMessage({ event: "no storage", text: NO_STORAGE }));
  const { startPython, nextTurn } = await import(urls.python);
  const start = (/** @type {object} */ options) => startPython([urls.archive], options);
  const pyodide = await startQuickly(start, `${urls.archive}?${urls.python}`);
  const send = (/** @type {string} */ reply) => void replies.push(reply);
  // Imports leave little garbage, and what they make need never be looked at again.
  pyodide.runPython("import gc; gc.disable()");
  /** @type {Python} */
  const python = pyodide.pyimport("gyges_engine.web.worker").Worker(files, send);
  pyodide.runPython("gc.freeze(); gc.enable()");
  await opened;
  postMessage({ event: "ready" });
  for (;;) {
    const waiting = questions.splice(0);
    for (const question of waiting) await answer(python, question);
    // An answer often brings the next question, which should not wait behind a step of a search.
    const isBusy = waiting.length > 0 || python.step();
    post();
    if (isBusy || questions.length) await nextTurn();
    else await new Promise((resolve) => (wake = () => resolve(null)));
  }
}

function post() {
  for (const reply of replies.splice(0)) postMessage(reply);
}

/**
 * A reply goes out only when what it says is stored. One that rests on outdated files is dropped,
 * and its question is asked again.
 * @param {Python} python
 * @param {string} question
 */
async function answer(python, question) {
  for (;;) {
    files.begin();
    const isQuick = python.receive(question);
    const { isUsed, hasChanges } = files;
    // A long question reads the files later, so their copy catches up now.
    if (!isQuick) {
      post();
      return void (await files.commit().catch(() => {}));
    }
    try {
      if (isUsed && !(await files.commit())) {
        replies.length = 0;
        continue;
      }
      if (hasChanges) postMessage({ event: "stored" });
    } catch (error) {
      const cause = isFull(error) ? FULL : `the browser's storage has failed: ${error}`;
      replies.splice(0, Infinity, JSON.stringify({ id: JSON.parse(question).id, error: cause }));
    }
    return post();
  }
}
