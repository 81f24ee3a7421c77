// Where things are. Squares go from 0 (a1) to 35 (f6), and then come the two goals.

export const WIDTH = 680;
export const HEIGHT = 840;
export const PITCH = 100;

export const NORTH_GOAL = 36;
export const SOUTH_GOAL = 37;
export const SQUARES = [...Array(36).keys()];
export const PLACES = [...SQUARES, NORTH_GOAL, SOUTH_GOAL];

/** @type {(side: import("../types.js").Side) => import("../types.js").Side} */
export const opponent = (side) => (side === "south" ? "north" : "south");

export function nameOf(square) {
  if (square >= NORTH_GOAL) return square === NORTH_GOAL ? "North's goal" : "South's goal";
  return "abcdef"[square % 6] + (Math.floor(square / 6) + 1);
}

/** The middle of a square, as [x, y], when `bottom` is the side nearest to the viewer. */
export function centre(square, bottom) {
  const goal = square === NORTH_GOAL ? 3.6 : -3.6;
  const [right, up] =
    square < NORTH_GOAL ? [(square % 6) - 2.5, Math.floor(square / 6) - 2.5] : [0, goal];
  const scale = bottom === "south" ? PITCH : -PITCH;
  return [WIDTH / 2 + right * scale, HEIGHT / 2 - up * scale];
}

/** The square or goal under a point, or undefined. */
export function squareAt([x, y], bottom) {
  return PLACES.find((square) => {
    const [cx, cy] = centre(square, bottom);
    return Math.max(Math.abs(x - cx), Math.abs(y - cy)) <= PITCH / 2;
  });
}

/** One step right and up from a square, as South sees it. A goal touches its whole row. */
export function neighbour(square, right, up) {
  if (square === NORTH_GOAL) return up < 0 ? 32 : square;
  if (square === SOUTH_GOAL) return up > 0 ? 2 : square;
  const [file, row] = [(square % 6) + right, Math.floor(square / 6) + up];
  if (row < 0 || row > 5) return row < 0 ? SOUTH_GOAL : NORTH_GOAL;
  return file < 0 || file > 5 ? square : row * 6 + file;
}

/**
 * The corners of a path. No step is diagonal, so that into a goal goes straight ahead to the
 * board's rim, and along it.
 * @type {(path: number[], bottom: import("../types.js").Side) => number[][]}
 */
export const pointsOf = (path, bottom) =>
  path.flatMap((square, index) => {
    const [x, y] = centre(square, bottom);
    if (square < NORTH_GOAL || !index) return [[x, y]];
    const [fromX, fromY] = centre(path[index - 1], bottom);
    const rim = fromY + (y - fromY) * 0.55;
    return [
      [fromX, rim],
      [x, rim],
      [x, y],
    ];
  });

/** Every square of a route, from its start to its last landing. */
export const pathOf = (route) => [route.start, ...route.legs.flat()];
