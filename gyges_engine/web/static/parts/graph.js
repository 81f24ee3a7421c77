// South's winning chance through a game, with a dot on each error.

import { fill, svg } from "../dom.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 96, 7];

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

  constructor(onPick) {
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const share = (((clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      onPick(Math.round(Math.min(Math.max(share, 0), 1) * this.#plies));
    });
  }

  /** `points` has {chance, kind} for each ply judged so far; only an error has a kind. */
  draw(plies, points) {
    this.#plies = Math.max(plies, 1);
    const placed = [{ chance: 0.5 }, ...points].map(({ chance, kind }, ply) => ({
      kind,
      x: this.#x(ply),
      y: MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN),
    }));
    const { x, y } = placed.at(-1);
    const edge = points.length === plies ? WIDTH : x;
    const outline = [[0, HEIGHT / 2], ...placed.map((point) => [point.x, point.y]), [edge, y]];
    fill(
      this.#curve,
      svg("rect", { class: "north", width: edge, height: HEIGHT }),
      svg("polygon", {
        class: "south",
        points: [[0, HEIGHT], ...outline, [edge, HEIGHT]].join(" "),
      }),
      placed.map(
        (point) =>
          point.kind &&
          svg("circle", { "data-kind": point.kind, cx: point.x, cy: point.y, r: 4.5 }),
      ),
    );
  }

  select(ply) {
    this.#needle.setAttribute("transform", `translate(${this.#x(ply)})`);
  }

  #x(ply) {
    return MARGIN + (ply / this.#plies) * (WIDTH - 2 * MARGIN);
  }
}
