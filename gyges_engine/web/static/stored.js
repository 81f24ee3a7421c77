// @ts-check
// A game or a study as the server keeps it. Each save gets a random revision, and the server takes
// it only in place of a revision that this page knows. So a stale tab overwrites nothing, and a
// save that is sent twice does no harm.

import { ask } from "./server.js";

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Stored {
  /**
   * @param {"game" | "study"} kind
   * @param {string} key
   * @param {{revision: string | null, sent: string[]}} known The revision that the server is known
   *   to have held, and those that have been sent since.
   */
  constructor(kind, key = newKey(), known = { revision: null, sent: [] }) {
    this.kind = kind;
    this.key = key;
    this.known = known;
  }

  /** Whether the server has it, or has been sent it. */
  get exists() {
    return this.known.revision !== null || this.known.sent.length > 0;
  }

  /** The content as the server has it now, or null if it has none. */
  fetch() {
    return ask("load", { kind: this.kind, key: this.key });
  }

  /** @param {string} revision The page now shows this one. */
  adopt(revision) {
    this.known = { revision, sent: [] };
  }

  /**
   * @param {object} content
   * @returns {Promise<"saved" | "changed" | "deleted">} The last two say what another writer did.
   */
  async save(content) {
    const revision = newKey();
    this.known.sent.push(revision);
    const replaces = [this.known.revision ?? "", ...this.known.sent];
    const answer = await ask(`save ${this.kind}`, {
      ...content,
      key: this.key,
      revision,
      replaces,
    });
    const { sent } = this.known;
    if (answer === "saved" && sent.includes(revision))
      this.known = { revision, sent: sent.slice(sent.indexOf(revision) + 1) };
    return answer;
  }
}
