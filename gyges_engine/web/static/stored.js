// @ts-check
// A game or a study in the store. Each save gets a random revision, and the store takes it only in
// place of a revision that this page knows. So a stale tab overwrites nothing, and a save that is
// sent twice does no harm. Until a save is confirmed, the tab keeps a draft and goes on trying.

import { announce, pin } from "./notices.js";
import { thisTab } from "./preferences.js";
import { ask, reasonOf } from "./server.js";

const RETRY_MS = 3000;
const DRAFT = "unsaved.";

/** @typedef {"game" | "study"} Kind */
/** @typedef {"changed" | "deleted"} Conflict What another writer has done. */

/** @type {Map<string, Stored>} Those with a draft, by its name. */
const unsaved = new Map();
/** @type {Map<Stored, string>} Those whose last save was refused, with the reason. */
const refused = new Map();
let warning = { text: "", unpin() {} };

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** One notice stands for as long as anything cannot be stored. */
function warn() {
  const [reason] = refused.values();
  const text = reason ? `Not saved, and kept only in this tab: ${reason}. Trying again…` : "";
  if (text === warning.text) return;
  warning.unpin();
  warning = { text, unpin: text ? pin(text, "trouble") : () => {} };
}

export class Stored {
  /** @type {any} The content that the store is known to have held. */
  saved = null;
  /** @type {any} The content that it has yet to take. */
  draft = null;
  /**
   * Settles a conflict, and returns true to have the draft sent again.
   * @type {((conflict: Conflict) => boolean | Promise<boolean>) | null}
   */
  onConflict = null;

  /** @type {Promise<void> | null} */
  #sending = null;
  #retry = 0;

  /**
   * @param {Kind} kind
   * @param {string} key
   * @param {{revision: string | null, sent: string[]}} known The revision of `saved`, and those
   *   that have been sent since.
   */
  constructor(kind, key = newKey(), known = { revision: null, sent: [] }) {
    this.kind = kind;
    this.key = key;
    this.known = known;
  }

  /**
   * Null if neither the store nor this tab has it.
   * @param {Kind} kind
   * @param {string} key
   */
  static async open(kind, key) {
    const stored = unsaved.get(`${DRAFT}${kind}.${key}`) ?? new Stored(kind, key);
    if (!stored.draft) stored.adopt(await stored.fetch());
    return stored.content ? stored : null;
  }

  /** Send the drafts that a reload has cut off. */
  static resume() {
    for (const name of thisTab.names(DRAFT)) {
      const draft = thisTab.recall(name, /** @type {any} */ ({}));
      const { kind = "study", key = name.slice(DRAFT.length), known, fields } = draft;
      thisTab.remember(name, null);
      if (fields) new Stored(kind, key, known).save(fields);
    }
  }

  get content() {
    return this.draft ?? this.saved;
  }

  /** The content as the store has it now, or null if it has none. */
  fetch() {
    return ask("load", { kind: this.kind, key: this.key });
  }

  /** What another writer has stored, or null if it is deleted. Undefined if there is no news. */
  async news() {
    const { known } = this;
    if (this.draft) return undefined;
    const content = await this.fetch();
    const isSettled = known === this.known && !this.draft;
    return isSettled && (content?.revision ?? null) !== known.revision ? content : undefined;
  }

  /** @param {any} content It came from the store, and the page now shows it. */
  adopt(content, revision = content?.revision ?? null) {
    this.saved = content;
    this.known = { revision, sent: [] };
  }

  /**
   * Resolves when the content is stored, or when the first attempt has failed.
   * @param {object} content
   */
  save(content) {
    this.#keep(content);
    this.#sending ??= this.#send();
    return this.#sending;
  }

  /** @param {object | null} draft */
  #keep(draft) {
    const { kind, key, known } = this;
    const name = `${DRAFT}${kind}.${key}`;
    this.draft = draft;
    thisTab.remember(name, draft && { kind, key, known, fields: draft });
    if (draft) unsaved.set(name, this);
    else unsaved.delete(name);
  }

  async #send() {
    clearTimeout(this.#retry);
    try {
      while (this.draft) await this.#attempt();
      refused.delete(this);
    } catch (refusal) {
      refused.set(this, reasonOf(refusal));
      this.known.sent.pop();
      this.#retry = setTimeout(() => this.save(this.draft), RETRY_MS);
    } finally {
      this.#sending = null;
      warn();
    }
  }

  async #attempt() {
    const { kind, key, known, draft } = this;
    const revision = newKey();
    const replaces = [known.revision ?? "", ...known.sent];
    known.sent.push(revision);
    this.#keep(draft);
    const answer = await ask(`save ${kind}`, { ...draft, key, revision, replaces });
    if (answer === "saved") {
      this.adopt(draft, revision);
      if (this.draft === draft) this.#keep(null);
    } else if (this.onConflict) {
      if (!(await this.onConflict(answer))) this.#keep(null);
    } else {
      this.copy(answer);
      this.#keep(null);
    }
  }

  /**
   * Store the draft under a new key.
   * @param {Conflict} conflict
   */
  copy(conflict) {
    const copy = new Stored(this.kind);
    copy.save(this.draft);
    announce(`This ${this.kind} was ${conflict} in another tab, so yours is saved as a copy.`);
    return copy;
  }
}
