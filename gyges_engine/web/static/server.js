// The socket to the server. Every question may safely be asked twice, so those that a lost
// connection leaves unanswered are sent again, and no view needs to know of a restart.

import { announce, pin } from "./notices.js";

const RETRY_MS = 1000;
const TOO_BIG = 1009;

/** The server's "no", with a reason for the user. */
export class Refusal extends Error {}

const pending = new Map();
let socket;
let lastId = 0;
let searchId = null;
let outage = null;

function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => pending.forEach(({ text }) => socket.send(text));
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

function reportOutage(text) {
  if (outage?.text === text) return;
  outage?.unpin();
  outage = text && { text, unpin: pin(text) };
}

function receive(message) {
  if (message.notice) announce(message.notice, "trouble");
  const question = pending.get(message.id);
  if (!question) return;
  if ("progress" in message) return question.onProgress(message.progress);
  pending.delete(message.id);
  if ("error" in message) question.reject(new Refusal(message.error));
  else question.resolve(message.answer);
}

export function ask(name, details = {}, onProgress = () => {}) {
  const id = ++lastId;
  const text = JSON.stringify({ ...details, id, ask: name });
  if (socket.readyState === WebSocket.OPEN) socket.send(text);
  return new Promise((resolve, reject) => pending.set(id, { text, resolve, reject, onProgress }));
}

/** Ask what takes thought. It ends the search before it, whose promise then never settles. */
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
