// @ts-check
// The transport of `gyges serve`. Every question may safely be asked twice, so those that a lost
// connection leaves unanswered are sent again, and no view needs to know of a restart.

/** @import { Reply, Transport } from "./server.js" */

import { pin } from "./notices.js";

const RETRY_MS = 1000;
const TOO_BIG = 1009;

/**
 * @param {(reply: Reply) => void} receive
 * @param {Map<number, {text: string}>} pending The questions that have no answer yet.
 * @param {() => void} greet Asks any question.
 * @returns {Transport}
 */
export function connectSocket(receive, pending, greet) {
  /** @type {WebSocket} */
  let socket;
  /** @type {{text: string, unpin: () => void} | null} */
  let outage = null;

  function connect() {
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.onopen = () => {
      for (const { text } of pending.values()) socket.send(text);
      // A server with too many tabs opens the socket and closes it, so only an answer ends an outage.
      if (outage) greet();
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

  /** @param {string | null} text */
  function reportOutage(text) {
    if (outage?.text === text) return;
    outage?.unpin();
    outage = text ? { text, unpin: pin(text) } : null;
  }

  connect();
  return { send: (text) => socket.send(text), isOpen: () => socket.readyState === WebSocket.OPEN };
}
