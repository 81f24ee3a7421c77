// @ts-check
// What the book thinks of each move, and how each move has fared in the user's own games.

import { capital, counted, fill, html } from "../dom.js";
import { ask } from "../server.js";
import { percent } from "./wording.js";

/** @typedef {{move: string, games: number, south: number, draws: number, north: number}} Tally */
/**
 * @typedef {object} Entry
 * @property {string} move
 * @property {boolean} isPass
 * @property {string} tier For the mover.
 * @property {number} nodes
 * @property {string | null} trap
 * @property {string | null} risk
 * @property {string | null} proven
 */
/** @typedef {{book: Entry[], turn: string, inSetup: boolean, listsAll: boolean}} Advice */

const KEY = "Trap: how easily the opponent goes wrong next. Risk: how easily you do after that.";
const TRUSTED_NODES = 1_000_000;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });

export class Explorer {
  element = html(
    "div.explorer",
    { role: "group", "aria-label": "Explorer" },
    html("p.quiet", "Reading your games…"),
  );
  #asked = 0;
  #onPick;

  /** @param {(move: string) => unknown} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** @param {{start: string, rules: string, moves: string[]}} line */
  async show(line) {
    const asked = ++this.#asked;
    this.element.inert = true; // Its moves are those of the position before.
    /** @type {Advice & {played: Tally[]}} */
    const { played, ...advice } = await ask("explore", line);
    if (asked !== this.#asked) return;
    this.element.inert = false;
    this.element.scrollTop = 0;
    const isPartial = advice.book.length > 0 && !advice.listsAll;
    fill(
      this.element,
      html("h2", "Your games", played.length > 0 && html("small", "South · drawn · North")),
      played.map((tally) =>
        this.#row(tally.move, {}, [
          html("b", tally.move),
          html("span.quiet", counted(tally.games, "game")),
          results(tally),
        ]),
      ),
      !played.length && html("p.quiet", "None of them goes on from here."),
      html("h2", "The book", isPartial && html("small", "only what it has studied")),
      advice.book.length ? this.#book(advice) : html("p.quiet", whyNoBook(advice)),
    );
  }

  /** @param {Advice} advice */
  #book({ book, turn, inSetup }) {
    const titles = [inSetup ? "Set-up" : "Move", `${capital(turn)} is`, "Nodes", "Trap", "Risk"];
    return html(
      "div.book",
      html(
        "div.titles",
        { title: KEY },
        titles.map((title) => html("small", title)),
      ),
      book.map((entry) => this.#entry(entry)),
      html("p.key", KEY),
    );
  }

  /** @param {Entry} entry */
  #entry({ move, isPass, tier, nodes, trap, risk, proven }) {
    const isProven = tier === "won" || tier === "lost";
    const isChecked = isProven || nodes >= TRUSTED_NODES;
    const title = proven ? `Proven: ${proven}.` : isChecked ? "" : "Only a short search says so.";
    const rows = move.split("/").map((row, at) => [at > 0 && ["/", html("wbr")], row]);
    return this.#row(move, { title, class: isChecked ? "" : "unchecked" }, [
      html("b", rows, isPass && html("small", " pass")),
      html("span", { class: tier }, tier),
      html("small", isProven ? "proof" : COMPACT.format(nodes)),
      [trap, risk].map((grade) => html("small", grade ?? "–")),
    ]);
  }

  /**
   * @param {string} move
   * @param {Record<string, string>} attributes
   * @param {(HTMLElement | HTMLElement[])[]} parts
   */
  #row(move, attributes, parts) {
    return html("button", { ...attributes, onclick: () => this.#onPick(move) }, parts);
  }
}

/** @param {Advice} advice */
const whyNoBook = ({ inSetup }) =>
  `It has nothing for this position, since it holds only ${
    inSetup ? "the set-ups that it has studied" : "the first moves after the best set-ups"
  }. The engine can search any other.`;

/**
 * A bar of the wins and draws. Unfinished games leave their part of it empty.
 * @param {Tally} tally
 */
function results({ games, south, draws, north }) {
  const parts = Object.entries({ south, draws, north }).map(([kind, count]) => {
    const part = html("span", { class: kind }, String(count));
    part.style.width = percent(count / games);
    return count && part;
  });
  const title = `South won ${south}, North won ${north}, and ${draws} drawn`;
  return html("span.results", { role: "img", title }, parts);
}
