// @ts-check
// The engine's best lines for the position on the board, kept up to date while it thinks.

/** @import { Arrow } from "../board/board.js" */
/** @import { EngineLine, Line, Score } from "../types.js" */
/** @import { Gauge } from "./gauge.js" */

import { fill, html } from "../dom.js";
import { reasonOf, search, stopSearch } from "../server.js";
import { percent, scoreText } from "./wording.js";

const COUNT = new Intl.NumberFormat("en", { notation: "compact" });

/** @typedef {{lines: EngineLine[], chance?: number | null, depth?: number, nodes?: number}} Report */

/** @param {Score | null} score It has the colour of the side that leads. */
function badge(score) {
  const leader = score?.winner ?? ((score?.cp ?? 0) < 0 ? "north" : "south");
  return html(`span.score.${leader}`, score ? scoreText(score) : "–");
}

export class EngineLines {
  #lines = html("div.lines");
  #effort = html("p.effort");
  element = html("div", this.#lines, this.#effort);
  /** @type {Arrow[]} */
  arrows = [];

  /**
   * @param {Gauge} gauge
   * @param {(arrows: Arrow[]) => void} onPoint
   */
  constructor(gauge, onPoint) {
    this.gauge = gauge;
    this.onPoint = onPoint;
  }

  stop() {
    stopSearch();
    this.element.hidden = true;
    this.#draw([], () => {});
  }

  /**
   * @param {Line} game
   * @param {(moves: string[], count: number) => unknown} onPick For a click on a line's nth move.
   */
  async analyse(game, onPick) {
    /** @type {(report: Report, done?: boolean) => void} */
    const report = ({ lines, chance = null, depth, nodes }, done) => {
      const facts = [
        chance !== null && `South ${percent(chance)}`,
        depth && `depth ${depth}`,
        nodes && `${COUNT.format(nodes)} positions`,
        done ? "finished" : "thinking…",
      ];
      if (lines.length) this.gauge.set(chance);
      this.#draw(lines, onPick);
      this.#effort.textContent = facts.filter(Boolean).join(" · ");
    };
    this.element.hidden = false;
    report({ lines: [] });
    try {
      report(await search("analyse", game, report), true);
    } catch (refusal) {
      this.gauge.set(null);
      this.#effort.textContent = reasonOf(refusal);
    }
  }

  /**
   * @param {EngineLine[]} lines
   * @param {(moves: string[], count: number) => unknown} onPick
   */
  #draw(lines, onPick) {
    /** @param {EngineLine} line */
    const row = ({ score, moves, route }) =>
      html(
        "div.line",
        {
          onpointerenter: () => this.onPoint([[route, "best"]]),
          onpointerleave: () => this.onPoint(this.arrows),
        },
        badge(score),
        moves.map((move, index) =>
          html(
            "button",
            { tabindex: index ? -1 : 0, onclick: () => onPick(moves, index + 1) },
            move,
          ),
        ),
      );
    const focused = [...this.#lines.children].findIndex((line) =>
      line.querySelector(":focus-visible"),
    );
    fill(this.#lines, lines.map(row));
    this.#lines.children[focused]?.querySelector("button")?.focus();
    this.arrows = lines.map(({ route }, index) => [route, index ? "other" : "best"]);
    this.onPoint(this.arrows);
  }
}
