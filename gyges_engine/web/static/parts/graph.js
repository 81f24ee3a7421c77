// @ts-check
// South's winning chance through a game, with a dot on each error. What is not settled is faint.

/** @import { Verdict } from "../types.js" */

import { fill, svg } from "../dom.js";
import { isSettled } from "../study/reviewing.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 96, 8];

export class Graph {
  #plies = 1;
  #curve = svg("g");
  #needle = svg("line", { class: "needle", y2: HEIGHT });
  element = svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "South's winning chance at each ply",
    },
    this.#curve,
    svg("line", { class: "level", x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    this.#needle,
  );

  /** @param {(ply: number) => unknown} onPick */
  constructor(onPick) {
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const share = (((clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      onPick(Math.round(Math.min(Math.max(share, 0), 1) * this.#plies));
    });
  }

  /** @param {(Verdict | undefined)[]} verdicts One for each ply. */
  draw(verdicts) {
    this.#plies = Math.max(verdicts.length, 1);
    const chances = [verdicts[0]?.before, ...verdicts.map((verdict) => verdict?.score)];
    const heights = chances.map(
      (score) => MARGIN + (1 - (score?.chance ?? 0.5)) * (HEIGHT - 2 * MARGIN),
    );
    const curve = heights.map((y, ply) => [this.#x(ply), y]);
    const outline = [[0, HEIGHT], [0, heights[0]], curve, [WIDTH, heights.at(-1)], [WIDTH, HEIGHT]];
    const veils = verdicts.map((verdict, index) => {
      const from = index ? this.#x(index) : 0;
      const to = index + 1 < verdicts.length ? this.#x(index + 1) : WIDTH;
      const area = { x: from, width: to - from, height: HEIGHT };
      return !isSettled(verdict) && svg("rect", { class: verdict ? "veil" : "unknown", ...area });
    });
    const dots = verdicts.map((verdict, index) => {
      if (!(verdict?.isError || verdict?.lostTheGame)) return null;
      const [cx, cy] = curve[index + 1];
      const looks = { class: !isSettled(verdict) && "unsettled", "data-kind": verdict.judgement };
      return svg("circle", { ...looks, cx, cy, r: verdict.lostTheGame ? 7 : 4.5 });
    });
    fill(
      this.#curve,
      verdicts.length > 0 && [
        svg("rect", { class: "north", width: WIDTH, height: HEIGHT }),
        svg("polygon", { class: "south", points: outline.join(" ") }),
      ],
      veils,
      dots,
    );
  }

  /** @param {number} ply */
  select(ply) {
    this.#needle.setAttribute("transform", `translate(${this.#x(ply)})`);
  }

  /** @param {number} ply */
  #x(ply) {
    return MARGIN + (ply / this.#plies) * (WIDTH - 2 * MARGIN);
  }
}
