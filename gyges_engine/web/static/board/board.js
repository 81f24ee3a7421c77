// @ts-check
// The board on the screen. It draws what it is told, and knows no rules.

/** @import { Child } from "../dom.js" */
/** @import { Frame, Route, Side } from "../types.js" */

import { fill, html, svg } from "../dom.js";
import { centre, HEIGHT, opponent, pathOf, pointsOf, WIDTH } from "./geometry.js";
import { listenToKeys } from "./keys.js";
import { listenToPointer } from "./pointer.js";
import { arrow, baseLine, hollows, piece, pill, spot, trail, wood } from "./shapes.js";

/** @typedef {number | undefined} Place A square, a goal, or nowhere. */
/** @typedef {[square: number, kind: string]} Mark */
/** @typedef {[route: Route | null | undefined, kind: string]} Arrow */
/** @typedef {{square: number, text: string, kind: string, spoken: string}} Label */

/**
 * What presses and drags mean: a Mover, an Arranger or an Editor.
 * @typedef {object} Tool
 * @property {(square: Place) => boolean} canLift
 * @property {(square: number) => void} lift A drag begins.
 * @property {(square: Place) => void} release A drag ends.
 * @property {(square: Place) => void} press
 * @property {() => boolean} cancel True if anything was under way.
 * @property {() => void} draw
 * @property {(square: Place) => void} [hover]
 * @property {(square: number) => string | false} [describe] For a screen reader.
 * @property {(key: string, square: number) => boolean} [type] True if the key was used.
 */

const STEP_MS = 130;
const LONGEST_GLIDE_MS = 1500;
/** @type {Record<string, number>} */
const MARK_RADII = { landing: 15, "landing far": 10, "landing drop": 13 };
const LAYERS = [
  "baseLines",
  "hollows",
  "trail",
  "preview",
  "pieces",
  "marks",
  "arrows",
  "worths",
  "cursor",
];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number[]} point */
const translation = ([x, y]) => `translate(${x}px, ${y}px)`;

export class Board {
  /** @type {Side} The side nearest to the viewer. */
  bottom = "south";
  /** @type {Tool | null} */
  tool = null;

  #layers = Object.fromEntries(LAYERS.map((name) => [name, svg("g", { class: name })]));
  /** @type {Map<string, () => Child>} */
  #painters = new Map();
  /** @type {Map<number, SVGElement>} */
  #pieces = new Map();
  /** @type {number[]} */
  #cells = [];
  /** @type {Label[]} */
  #labels = [];
  #plates = { south: html("div.plate"), north: html("div.plate") };
  #overlay = html("div.overlay");
  #voice = html("div.unseen", { "aria-live": "polite" });

  constructor({ interactive = true } = {}) {
    this.surface = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
      wood(),
      Object.values(this.#layers),
    );
    this.element = html(
      "div.board",
      this.surface,
      Object.values(this.#plates),
      this.#overlay,
      this.#voice,
    );
    this.#paint("hollows", () => hollows(this.bottom));
    if (interactive) {
      listenToPointer(this);
      listenToKeys(this);
    }
  }

  /**
   * Draw a layer, and keep the way to draw it again when the board is turned.
   * @param {string} layer
   * @param {() => Child} painter
   */
  #paint(layer, painter) {
    this.#painters.set(layer, painter);
    fill(this.#layers[layer], painter());
  }

  /** @param {Side} side */
  turnTo(side) {
    this.bottom = side;
    this.element.dataset.bottom = side;
    for (const [layer, painter] of this.#painters) this.#paint(layer, painter);
    this.#placeOverlay();
  }

  flip() {
    this.turnTo(opponent(this.bottom));
  }

  /** @param {Tool | null} tool */
  use(tool) {
    this.tool = tool;
    this.element.classList.toggle("live", Boolean(tool));
    this.element.ariaBusy = null;
    this.mark([]);
    this.preview(null);
    this.offer(null);
    tool?.draw();
  }

  /** @param {number} square */
  sizeOn(square) {
    return this.#cells[square] ?? 0;
  }

  /**
   * `cells` has each square's size or 0. `held` is a piece in the air.
   * @param {number[]} cells
   * @param {{size: number, square: number} | null} held
   */
  setPieces(cells, held = null) {
    this.#cells = cells;
    this.#paint("pieces", () => {
      this.#pieces.clear();
      /** @type {(size: number, square: number) => SVGElement} */
      const put = (size, square) => {
        const element = piece(size);
        element.style.transform = translation(centre(square, this.bottom));
        element.dataset.square = String(square);
        element.classList.toggle("movable", Boolean(this.tool?.canLift(square)));
        this.#pieces.set(square, element);
        return element;
      };
      const standing = cells.map((size, square) => size && put(size, square));
      if (held) put(held.size, held.square).classList.add("held");
      return [standing, held && this.pieceOn(held.square)];
    });
  }

  /**
   * The topmost piece of a square.
   * @param {number} square
   */
  pieceOn(square) {
    return this.#pieces.get(square);
  }

  /**
   * Show a position with the move that led to it.
   * @param {Frame} frame
   */
  show({ cells, route, scorer, baseLines, turn }) {
    const all = [...cells];
    if (scorer && route) all[pathOf(route).at(-1)] = scorer;
    this.setPieces(all);
    this.#paint("trail", () => route && trail(route, this.bottom));
    this.#paint("baseLines", () =>
      Object.entries(baseLines ?? {}).map(([side, row]) =>
        baseLine(row, this.bottom, side, side === turn),
      ),
    );
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    this.#paint("marks", () =>
      marks.map(([square, kind]) => spot(square, this.bottom, kind, MARK_RADII[kind] ?? 44)),
    );
  }

  /**
   * The first is drawn on top.
   * @param {Arrow[]} arrows
   */
  point(arrows) {
    this.#paint("arrows", () =>
      arrows.map(([route, kind]) => route && arrow(route, this.bottom, kind)).reverse(),
    );
  }

  /** @param {Label[]} labels */
  label(labels) {
    this.#labels = labels;
    this.#paint("worths", () => labels.map((each) => pill(each, this.bottom)));
  }

  /**
   * A square's labels, for a screen reader.
   * @param {number} square
   */
  spokenLabels(square) {
    return this.#labels.filter((each) => each.square === square).map(({ spoken }) => spoken);
  }

  /** @param {Route | null | undefined} route */
  preview(route) {
    this.#paint("preview", () => route && arrow(route, this.bottom, "plan"));
  }

  /** @param {number} square */
  setCursor(square) {
    this.#paint("cursor", () => spot(square, this.bottom, "", 48));
  }

  /**
   * Write who plays each side beside its goal.
   * @param {Record<string, {name: string, detail: string}>} players By side.
   * @param {Side | null} turn
   */
  setPlayers(players, turn) {
    for (const [side, plate] of Object.entries(this.#plates)) {
      plate.className = `plate ${side} ${side === turn ? "active" : ""}`;
      fill(plate, html("b", players[side].name), html("small", players[side].detail));
    }
  }

  /**
   * Float buttons by a square, or in the middle of the board.
   * @param {Child} content
   * @param {number | null} square
   */
  offer(content, square = null) {
    if (this.#overlay.querySelector(":focus-visible")) this.surface.focus();
    fill(this.#overlay, content).dataset.square = String(square ?? "");
    this.#placeOverlay();
  }

  #placeOverlay() {
    const { square } = this.#overlay.dataset;
    const [x, y] = square ? centre(Number(square), this.bottom) : [WIDTH / 2, HEIGHT / 2];
    const clear = square ? (y > HEIGHT / 2 ? -105 : 105) : 0;
    this.#overlay.style.setProperty("--x", String(x / WIDTH));
    this.#overlay.style.setProperty("--y", String((y + clear) / HEIGHT));
  }

  /**
   * Tell a screen reader.
   * @param {string} text
   */
  speak(text) {
    this.#voice.textContent = text;
  }

  /**
   * Let the piece that already stands at the end of a path be seen to arrive along it, and return
   * how long that takes. The board is never in between states, so an animation may be cut short.
   * @param {number[]} path
   */
  glide(path, delay = 0) {
    const element = this.pieceOn(path[path.length - 1]);
    if (!element || path.length < 2 || stillness.matches) return 0;
    const duration = Math.min(STEP_MS * path.length, LONGEST_GLIDE_MS);
    const steps = pointsOf(path, this.bottom).map((point) => ({ transform: translation(point) }));
    element.parentNode?.append(element);
    element.animate(steps, { duration, delay, easing: "ease-in-out", fill: "backwards" });
    return duration;
  }

  /**
   * Animate the move just shown, less the steps that its player has already seen.
   * @param {Route} route
   */
  animate(route, seen = 0) {
    const path = pathOf(route);
    const travel = this.glide(path.slice(seen));
    if (route.drop != null && seen !== Infinity) this.glide([path.at(-1), route.drop], travel);
  }

  /** Resolves when no piece is moving. */
  settled() {
    return Promise.allSettled(
      this.#layers.pieces.getAnimations({ subtree: true }).map((each) => each.finished),
    );
  }
}
