// @ts-check
// Both engines' scores over a game: as text, and as a line each. Up is good for South.

/** @import { Report, Side } from "../types.js" */

import { fill, html, svg } from "../dom.js";
import { scoreText } from "../parts/wording.js";

/** @type {Side[]} */
export const SIDES = ["south", "north"];

const [WIDTH, HEIGHT, INSET] = [380, 64, 5];
/** A lead of this many centipawns is drawn half way to the edge. */
const HALF_WAY_CP = 200;
const FEWEST_PLIES = 20;

/**
 * A side's latest report among these, as "+0.41 · depth 5".
 * @param {Report[]} reports
 * @param {Side} side
 */
export function latestReport(reports, side) {
  const { score, depth } = reports.filter((report) => report.side === side).at(-1) ?? {};
  return [score && scoreText(score), depth && `depth ${depth}`].filter(Boolean).join(" · ");
}

/** @param {NonNullable<Report["score"]>} score */
function height({ cp = 0, winner }) {
  const lead = winner ? (winner === "south" ? 1 : -1) : cp / (Math.abs(cp) + HALF_WAY_CP);
  return HEIGHT / 2 - lead * (HEIGHT / 2 - INSET);
}

export class ScoreChart {
  #plot = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" });
  #legend = html("div.legend");
  element = html("div.scores", this.#legend, this.#plot);

  /**
   * @param {Record<Side, string>} names
   * @param {Report[]} reports
   * @param {number} ply
   */
  draw(names, reports, ply) {
    const step = (WIDTH - 2 * INSET) / Math.max(reports.length, FEWEST_PLIES);
    /** @param {Side} side */
    const line = (side) => {
      const points = reports.flatMap(({ side: mover, score }, index) =>
        mover === side && score ? [`${INSET + step * (index + 1)},${height(score)}`] : [],
      );
      // The first point comes twice, so that a line of one point is a dot.
      return svg("polyline", { class: side, points: [...points.slice(0, 1), ...points].join(" ") });
    };
    fill(
      this.#plot,
      svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      svg("path", { d: `M${INSET + step * ply} 0V${HEIGHT}` }),
      SIDES.map(line),
    );
    /** @param {Side} side */
    const key = (side) =>
      html(
        `p.${side}`,
        html("b", names[side]),
        html("span", latestReport(reports.slice(0, ply), side) || "no score"),
      );
    fill(this.#legend, SIDES.map(key));
  }
}
