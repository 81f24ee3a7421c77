// The drawings that a board is made of.

import { svg } from "../dom.js";
import { HEIGHT, NORTH_GOAL, PLACES, WIDTH, centre, pathOf, pointsOf } from "./geometry.js";

const RINGS = { 1: [17], 2: [25, 12], 3: [29, 18.5, 8] };
const HALF_OUTLINE = "v-300q0-26 26-26h204c44 0 30-92 108-92s64 92 108 92h204q26 0 26 26v300";
const ARROW_HEAD = 30;

/** A piece has as many rings as its size. */
export function piece(size) {
  const rings = RINGS[size].map((r) => svg("circle", { class: "ring", r }));
  const disc = [
    svg("circle", { class: "edge", r: 38, cy: 5 }),
    svg("circle", { class: "face", r: 38 }),
  ];
  return svg("g", { class: `piece size-${size}` }, svg("g", {}, disc, rings));
}

export const pieceIcon = (size) =>
  svg("svg", { class: "piece-icon", viewBox: "-45 -43 90 90", "aria-hidden": "true" }, piece(size));

export function spot(square, bottom, kind, r) {
  const [cx, cy] = centre(square, bottom);
  return svg("circle", { class: kind, cx, cy, r, "data-square": square });
}

/** A few characters in a pill, at the foot of a square. */
export function pill({ square, text, kind }, bottom) {
  const [x, y] = centre(square, bottom);
  const width = Math.min(14 + 19 * text.length, 94);
  return svg(
    "g",
    { class: kind, transform: `translate(${x} ${y + 32})`, "data-square": square },
    svg("rect", { x: -width / 2, y: -16, width, height: 32, rx: 16 }),
    svg("text", {}, text),
  );
}

export function wood() {
  const outline = `M2 ${HEIGHT / 2}${HALF_OUTLINE}`;
  const half = (transform) => svg("path", { class: "wood", d: `${outline}v1H2z`, transform });
  return [half(null), half(`rotate(180 ${WIDTH / 2} ${HEIGHT / 2})`)];
}

export function hollows(bottom) {
  const label = (x, y, text, kind = "label") => svg("text", { class: kind, x, y }, text);
  return [
    PLACES.map((square) =>
      spot(square, bottom, square < NORTH_GOAL ? "hollow" : "hollow goal", 40),
    ),
    PLACES.slice(NORTH_GOAL).map((goal) =>
      label(...centre(goal, bottom), goal === NORTH_GOAL ? "N" : "S", "label goal"),
    ),
    [..."abcdef"].map((file, index) => label(centre(index, bottom)[0], 731, file)),
    [..."123456"].map((row, index) => label(21, centre(index * 6, bottom)[1], row)),
  ];
}

export function baseLine(row, bottom, side, active) {
  const y = centre(row * 6, bottom)[1] - 48;
  const kind = `base-line ${side} ${active ? "active" : ""}`;
  return svg("rect", { class: kind, x: 40, y, width: 600, height: 96, rx: 48 });
}

/** A route as an arrow, with a dot at each bounce and a dotted line to the drop. */
export function arrow(route, bottom, kind) {
  const points = pointsOf(pathOf(route), bottom);
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const neck = [x - ARROW_HEAD * Math.cos(angle), y - ARROW_HEAD * Math.sin(angle)];
  const turned = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
  return svg(
    "g",
    { class: `arrow ${kind}` },
    svg("polyline", { points: [...points.slice(0, -1), neck].join(" ") }),
    svg("path", { d: `M4 0L${-ARROW_HEAD} -20v40z`, transform: turned }),
    route.legs.slice(0, -1).map((leg) => spot(leg.at(-1), bottom, "bounce", 13)),
    route.drop != null && [
      svg("polyline", { class: "to-drop", points: [[x, y], centre(route.drop, bottom)].join(" ") }),
      spot(route.drop, bottom, "drop", 22),
    ],
  );
}

/** What the last move leaves behind: its route, and a halo around each piece that it moved. */
export function trail(route, bottom) {
  const moved = [pathOf(route).at(-1), route.drop].filter((square) => square != null);
  return [arrow(route, bottom, "last"), moved.map((square) => spot(square, bottom, "halo", 47))];
}
