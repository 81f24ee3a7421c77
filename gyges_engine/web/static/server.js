// @ts-check
// Questions to the Python behind the page, which is `gyges serve` or, in the static board, a worker.

import { connectWorker, isLocal } from "./local/start.js";
import { announce } from "./notices.js";
import { connectSocket } from "./socket.js";

/** A question's "no", with a reason for the user. */
export class Refusal extends Error {}

/** @param {unknown} error A caught refusal. Any other error is thrown again. */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * @typedef {object} Question
 * @property {string} text
 * @property {(answer: any) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 * @property {(progress: any) => void} onProgress
 */
/** @typedef {{id: number, notice?: string, progress?: unknown, error?: string, answer?: unknown}} Reply */
/** @typedef {{send: (text: string) => void, isOpen: () => boolean}} Transport */

/** @type {Map<number, Question>} */
const pending = new Map();
let lastId = 0;
let searchId = 0;

const transport = isLocal
  ? connectWorker(receive)
  : connectSocket(receive, pending, () => ask("hello"));

export const isConnected = transport.isOpen;

/** @param {Reply} message */
function receive(message) {
  if (message.notice) announce(message.notice, "trouble");
  const question = pending.get(message.id);
  if (!question) return;
  if ("progress" in message) return question.onProgress(message.progress);
  pending.delete(message.id);
  if ("error" in message) question.reject(new Refusal(message.error));
  else question.resolve(message.answer);
}

/** @type {(name: string, details?: object, onProgress?: Question["onProgress"]) => Promise<any>} */
export function ask(name, details = {}, onProgress = () => {}) {
  const id = ++lastId;
  const text = JSON.stringify({ ...details, id, ask: name });
  if (isConnected()) transport.send(text);
  return new Promise((resolve, reject) => pending.set(id, { text, resolve, reject, onProgress }));
}

/**
 * Ask a question that needs a search. It ends the search before it, whose promise then never settles.
 * @type {typeof ask}
 */
export function search(name, details, onProgress) {
  pending.delete(searchId);
  const answer = ask(name, details, onProgress);
  searchId = lastId;
  return answer;
}

export function stopSearch() {
  if (pending.delete(searchId)) ask("stop").catch(reasonOf); // The next search may overtake it.
}
