// The board on the screen. It draws what it is told, and knows no rules.

import { fill, html, svg } from "../dom.js";
import { HEIGHT, WIDTH, centre, opponent, pathOf } from "./geometry.js";
import { listenToKeys } from "./keys.js";
import { listenToPointer } from "./pointer.js";
import { arrow, baseLine, hollows, piece, spot, trail, wood } from "./shapes.js";

const STEP_MS = 130;
const LONGEST_GLIDE_MS = 1500;
const MARK_RADII = { landing: 15, "landing far": 10, "landing drop": 13 };
const LAYERS = ["baseLines", "hollows", "trail", "preview", "pieces", "marks", "arrows", "cursor"];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const translation = ([x, y]) => `translate(${x}px, ${y}px)`;

export class Board {
  /** The side nearest to the viewer. */
  bottom = "south";
  /** What presses and drags mean now: a Mover, an Arranger, an Editor, or null. */
  tool = null;

  #layers = Object.fromEntries(LAYERS.map((name) => [name, svg("g", { class: name })]));
  #painters = new Map();
  #pieces = new Map();
  #cells = [];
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
      {},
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

  /** Draw a layer, and keep the way to draw it again when the board is turned. */
  #paint(layer, painter) {
    this.#painters.set(layer, painter);
    fill(this.#layers[layer], painter());
  }

  turnTo(side) {
    this.bottom = this.element.dataset.bottom = side;
    this.#painters.forEach((painter, layer) => this.#paint(layer, painter));
    this.#placeOverlay();
  }

  flip() {
    this.turnTo(opponent(this.bottom));
  }

  use(tool) {
    this.tool = tool;
    this.element.classList.toggle("live", Boolean(tool));
    this.mark([]);
    this.preview(null);
    this.offer(null);
    tool?.draw();
  }

  sizeOn(square) {
    return this.#cells[square] ?? 0;
  }

  /** `cells` has each square's size or 0. `held` is a piece in the air, as {size, square}. */
  setPieces(cells, held = null) {
    this.#cells = cells;
    this.#paint("pieces", () => {
      this.#pieces.clear();
      const put = (size, square) => {
        const element = piece(size);
        element.style.transform = translation(centre(square, this.bottom));
        element.dataset.square = square;
        element.classList.toggle("movable", Boolean(this.tool?.canLift(square)));
        this.#pieces.set(square, element);
        return element;
      };
      const standing = cells.map((size, square) => size && put(size, square));
      if (held) put(held.size, held.square).classList.add("held");
      return [standing, held && this.pieceOn(held.square)];
    });
  }

  /** The topmost piece of a square. */
  pieceOn(square) {
    return this.#pieces.get(square);
  }

  /** Show a position as the server describes it, with the move that led to it. */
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

  /** Each mark is [square, kind]. */
  mark(marks) {
    this.#paint("marks", () =>
      marks.map(([square, kind]) => spot(square, this.bottom, kind, MARK_RADII[kind] ?? 44)),
    );
  }

  /** Each arrow is [route, kind]. The first is drawn on top. */
  point(arrows) {
    this.#paint("arrows", () =>
      arrows.map(([route, kind]) => route && arrow(route, this.bottom, kind)).reverse(),
    );
  }

  preview(route) {
    this.#paint("preview", () => route && arrow(route, this.bottom, "plan"));
  }

  setCursor(square) {
    this.#paint("cursor", () => spot(square, this.bottom, "", 48));
  }

  /** Write who plays each side beside its goal. */
  setPlayers(players, turn) {
    for (const [side, plate] of Object.entries(this.#plates)) {
      plate.className = `plate ${side} ${side === turn ? "active" : ""}`;
      fill(plate, html("b", {}, players[side].name), html("small", {}, players[side].detail));
    }
  }

  /** Float buttons by a square, or in the middle of the board. */
  offer(content, square = null) {
    if (
      this.#overlay.contains(document.activeElement) &&
      document.activeElement.matches(":focus-visible")
    ) {
      this.surface.focus();
    }
    fill(this.#overlay, content).dataset.square = square ?? "";
    this.#placeOverlay();
  }

  #placeOverlay() {
    const { square } = this.#overlay.dataset;
    const [x, y] = square ? centre(Number(square), this.bottom) : [WIDTH / 2, HEIGHT / 2];
    const clear = square ? (y > HEIGHT / 2 ? -105 : 105) : 0;
    this.#overlay.style.setProperty("--x", x / WIDTH);
    this.#overlay.style.setProperty("--y", (y + clear) / HEIGHT);
  }

  /** Tell a screen reader. */
  speak(text) {
    this.#voice.textContent = text;
  }

  /**
   * Let the piece that already stands at the end of a path be seen to arrive along it, and return
   * how long that takes. The board is never in between states, so an animation may be cut short.
   */
  glide(path, delay = 0) {
    const element = this.pieceOn(path.at(-1));
    if (!element || path.length < 2 || stillness.matches) return 0;
    const duration = Math.min(STEP_MS * path.length, LONGEST_GLIDE_MS);
    const steps = path.map((square) => ({ transform: translation(centre(square, this.bottom)) }));
    element.parentNode.append(element);
    element.animate(steps, { duration, delay, easing: "ease-in-out", fill: "backwards" });
    return duration;
  }

  /** Animate the move just shown, less the steps that its player has already seen. */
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
