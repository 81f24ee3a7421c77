// @ts-check
// What the book thinks of each set-up, and how each move has fared in the user's own games.

/** @import { BookMove } from "../types.js" */

import { counted, fill, html } from "../dom.js";
import { ask } from "../server.js";
import { percent } from "./wording.js";

/** @typedef {{move: string, games: number, south: number, draws: number, north: number}} Tally */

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
    /** @type {{book: BookMove[], played: Tally[]}} */
    const { book, played } = await ask("explore", line);
    if (asked !== this.#asked) return;
    this.element.inert = false;
    this.element.scrollTop = 0;
    fill(
      this.element,
      html("h2", "Your games", played.length > 0 && html("small", "South · drawn · North")),
      played.map((tally) => this.#row(tally.move, counted(tally.games, "game"), results(tally))),
      !played.length && html("p.quiet", "None of them goes on from here."),
      html("h2", "The book", book.length > 0 && html("small", "South's chance")),
      !book.length && html("p.quiet", whyNoBook(line)),
      book.map(({ move, rank, of, chance, proven }) => {
        const title = proven ? `Proven: ${proven}.` : "";
        const figure = `${proven ? "proven, " : ""}${percent(chance)}`;
        return this.#row(move, `${rank} of ${of}`, html("span.chance", { title }, figure));
      }),
    );
  }

  /**
   * @param {string} move
   * @param {string} detail
   * @param {HTMLElement} figure
   */
  #row(move, detail, figure) {
    const parts = [html("b", move), html("span.quiet", detail), figure];
    return html("button", { onclick: () => this.#onPick(move) }, parts);
  }
}

/** @param {{rules: string}} line */
const whyNoBook = ({ rules }) =>
  rules.includes("+")
    ? "It does not cover these rules."
    : "It covers the set-ups, and has nothing for this position.";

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
