// A cursor that the arrow keys move, so that the keyboard can do all that a pointer does.

import { isForThePage } from "../shortcuts.js";
import { nameOf, neighbour } from "./geometry.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

let latest = null;

// A piece that a pointer has picked up leaves the focus off the board.
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isForThePage(event) && latest?.surface.isConnected)
    latest.tool?.cancel();
});

export function listenToKeys(board) {
  const { surface } = board;
  let cursor = null;
  latest = board;

  function moveTo(square) {
    cursor = square;
    board.setCursor(square);
    board.tool?.hover?.(square);
    const size = board.sizeOn(square);
    const facts = [nameOf(square), size ? `size ${size}` : "empty", board.tool?.describe?.(square)];
    board.speak(facts.filter(Boolean).join(", "));
  }

  surface.setAttribute("tabindex", 0);
  surface.setAttribute("role", "application");
  surface.setAttribute("aria-keyshortcuts", "G");
  surface.setAttribute(
    "aria-label",
    "Board. Arrows move the cursor, and Enter picks up or puts down.",
  );
  surface.addEventListener("focus", () => moveTo(cursor ?? (board.bottom === "south" ? 0 : 35)));

  surface.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DIRECTIONS) {
      const sign = board.bottom === "south" ? 1 : -1;
      moveTo(neighbour(cursor, ...DIRECTIONS[key].map((step) => step * sign)));
    } else if (key === "Enter" || key === " ") {
      board.tool?.press(cursor);
    } else if (key === "Escape") {
      if (!board.tool?.cancel()) surface.blur();
    } else if (!board.tool?.type?.(key, cursor)) {
      return;
    }
    event.preventDefault();
  });
}
