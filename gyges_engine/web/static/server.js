// @ts-check
// The socket to the server. Every question may safely be asked twice, so those that a lost
// connection leaves unanswered are sent again, and no view needs to know of a restart.

import { announce, pin } from "./notices.js";

const RETRY_MS = 1000;
const TOO_BIG = 1009;

/** The server's "no", with a reason for the user. */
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

/** @type {Map<number, Question>} */
const pending = new Map();
/** @type {WebSocket} */
let socket;
let lastId = 0;
let searchId = 0;
/** @type {{text: string, unpin: () => void} | null} */
let outage = null;

function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => {
    for (const { text } of pending.values()) socket.send(text);
    // A server with too many tabs opens the socket and closes it, so only an answer ends an outage.
    if (outage) ask("hello");
  };
  socket.onmessage = ({ data }) => {
    reportOutage(null);
    receive(JSON.parse(data));
  };
  socket.onclose = ({ code, reason }) => {
    if (code === TOO_BIG)
      for (const id of pending.keys()) receive({ id, error: "that is too large to send" });
    reportOutage(reason || "The server is not answering. Your games are safe; trying again…");
    setTimeout(connect, RETRY_MS);
  };
}

export const isConnected = () => socket.readyState === WebSocket.OPEN;

/** @param {string | null} text */
function reportOutage(text) {
  if (outage?.text === text) return;
  outage?.unpin();
  outage = text ? { text, unpin: pin(text) } : null;
}

/** @param {{id: number, notice?: string, progress?: unknown, error?: string, answer?: unknown}} message */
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
  if (isConnected()) socket.send(text);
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
  if (pending.delete(searchId)) ask("stop");
}

connect();
