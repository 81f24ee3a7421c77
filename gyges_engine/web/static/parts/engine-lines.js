// @ts-check
// The engine's best lines for the position on the board, kept up to date while it thinks. While a
// piece is in hand the lines stand still, and the engine values that piece's moves instead.

/** @import { Arrow } from "../board/board.js" */
/** @import { State } from "../table/state.js" */
/** @import { EngineLine, Line, Score, Verdict } from "../types.js" */
/** @import { Gauge } from "./gauge.js" */
/** @import { Worths } from "./worths.js" */

import { capital, fill, html } from "../dom.js";
import { reasonOf, search, stopSearch } from "../server.js";
import { passTag, repetitionTag, tag } from "./tags.js";
import { percent, scoreText } from "./wording.js";
import { labelsFor } from "./worths.js";

const COUNT = new Intl.NumberFormat("en", { notation: "compact" });
const ROWS = 3;

/**
 * @typedef {object} Report
 * @property {EngineLine[]} lines
 * @property {EngineLine | null} [playsOn] If the best line only repeats, the best that does not.
 * @property {number | null} [chance] South's.
 * @property {Verdict["difficulty"]} [difficulty] Of a clear lead.
 * @property {number} [depth]
 * @property {number} [nodes]
 * @property {boolean} [isFinal]
 */
/** @typedef {(moves: string[], count: number) => unknown} OnPick For a click on a line's nth move. */

/** @param {Score | null} score It has the colour of the side that leads. */
function badge(score) {
  const leader = score?.winner ?? ((score?.cp ?? 0) < 0 ? "north" : "south");
  return html(`span.score.${leader}`, score ? scoreText(score) : "–");
}

/** @param {string} name Of a difficulty. */
const howHard = (name) => (/easy|hard/.test(name) ? `${name} to see` : name);

/**
 * What playing on gives up against the draw.
 * @param {Score | null} score
 * @param {State} state
 */
function priceTag(score, { frame }) {
  const cost = (score?.cp ?? 0) * (frame.turn === "south" ? -1 : 1);
  const loses = score?.winner && score.winner !== frame.turn;
  const price = loses ? "loses" : cost > 0 ? `costs ${(cost / 100).toFixed(2)}` : "costs nothing";
  return tag(`playing on ${price}`, "The best line of a player who will not draw.");
}

export class EngineLines {
  #lines = html("div.lines");
  #effort = html("p.effort");
  element = html("div", { hidden: true }, this.#lines, this.#effort);
  /** @type {{game: Line, onPick: OnPick} | null} */
  #asked = null;
  /** @type {Report} */
  #report = { lines: [] };
  /** @type {{piece: number, worths: Worths} | null} */
  #valued = null;

  /**
   * @param {State} state
   * @param {Gauge} gauge
   * @param {(arrows: Arrow[]) => void} onPoint
   */
  constructor(state, gauge, onPoint) {
    this.state = state;
    this.gauge = gauge;
    this.onPoint = onPoint;
  }

  stop() {
    stopSearch();
    this.element.hidden = true;
    this.#begin(null);
  }

  /**
   * @param {Line} game
   * @param {OnPick} onPick
   */
  analyse(game, onPick) {
    this.element.hidden = false;
    this.#begin({ game, onPick });
    if (this.state.hand) this.follow();
    else this.#think(game);
  }

  /** Turn to the piece in hand, or back to the lines once it is put down. */
  follow() {
    const piece = this.state.hand?.route.start;
    if (this.#asked && piece !== this.#valued?.piece) {
      this.#valued = null;
      if (piece !== undefined) this.#value(this.#asked.game, piece);
      else if (this.#report.isFinal) stopSearch();
      else this.#think(this.#asked.game);
    }
    this.#draw();
  }

  /** @param {{game: Line, onPick: OnPick} | null} asked */
  #begin(asked) {
    [this.#asked, this.#report, this.#valued] = [asked, { lines: [] }, null];
    this.#drawLines();
    this.#draw();
  }

  /**
   * A search that was broken off begins again, and is shown once it is as deep as it was.
   * @param {Line} game
   */
  async #think(game) {
    const { depth: least = 0 } = this.#report;
    /** @param {Report} report */
    const show = (report) => {
      if ((report.depth ?? 0) < least && !report.isFinal) return;
      this.#report = report;
      this.gauge.set(report.chance ?? null);
      this.#drawLines();
      this.#draw();
    };
    try {
      show({ ...(await search("analyse", game, show)), isFinal: true });
    } catch (refusal) {
      this.gauge.set(null);
      this.#effort.textContent = reasonOf(refusal);
    }
  }

  /**
   * @param {Line} game
   * @param {number} piece
   */
  async #value(game, piece) {
    /** @param {Worths} worths */
    const show = (worths) => {
      this.#valued = { piece, worths };
      this.#draw();
    };
    show({ landings: {}, depth: 0 });
    try {
      show(await search("worths", { ...game, piece }, show));
    } catch (refusal) {
      this.#effort.textContent = reasonOf(refusal);
    }
  }

  /** The lines that have a row. The way to play on comes right after the line that repeats. */
  get #rows() {
    const { lines, playsOn } = this.#report;
    if (!playsOn) return lines;
    const others = lines.slice(1).filter(({ moves }) => String(moves) !== String(playsOn.moves));
    return [lines[0], playsOn, ...others].slice(0, ROWS);
  }

  /** @returns {Arrow[]} They would hide the worths. */
  get #arrows() {
    if (this.#valued) return [];
    return this.#rows.map(({ route }, index) => [route, index ? "other" : "best"]);
  }

  /** What is drawn on the board, and the words under the lines. */
  #draw() {
    const { hand, frame } = this.state;
    const worths = this.#valued?.worths;
    const { chance = null, difficulty, depth, nodes, isFinal } = this.#report;
    const facts = worths
      ? [
          `${capital(frame.turn)}'s chances`,
          "✕ loses at once",
          worths.depth && `depth ${worths.depth}`,
        ]
      : [
          chance !== null && `South ${percent(chance)}`,
          difficulty && howHard(difficulty.name),
          depth && `depth ${depth}`,
          nodes && !difficulty && `${COUNT.format(nodes)} positions`,
          isFinal ? "finished" : "thinking…",
        ];
    this.#effort.textContent = facts.filter(Boolean).join(" · ");
    this.#effort.title = difficulty?.sentence ?? "";
    this.state.set({ labels: hand && worths ? labelsFor(hand, worths, frame.turn) : [] });
    this.onPoint(this.#arrows);
  }

  #drawLines() {
    /** @param {EngineLine} line */
    const row = (line) =>
      html(
        "div.line",
        {
          onpointerenter: () => this.onPoint([[line.route, "best"]]),
          onpointerleave: () => this.onPoint(this.#arrows),
        },
        badge(line.score),
        line === this.#report.playsOn && priceTag(line.score, this.state),
        line.repeats && repetitionTag(), // The end of a long line is cut off.
        line.moves.map((move, index) =>
          html(
            "button",
            { tabindex: index ? -1 : 0, onclick: () => this.#asked?.onPick(line.moves, index + 1) },
            move,
            line.passes.includes(index) && passTag(),
          ),
        ),
      );
    const focused = [...this.#lines.children].findIndex((line) =>
      line.querySelector(":focus-visible"),
    );
    fill(this.#lines, this.#rows.map(row));
    this.#lines.children[focused]?.querySelector("button")?.focus();
  }
}
