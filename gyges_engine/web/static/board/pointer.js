// Turns a mouse or a finger into presses and drags for the board's tool.

import { squareAt } from "./geometry.js";

const DRAG_THRESHOLD = 14;

export function listenToPointer(board) {
  const { surface } = board;
  let grip = null;

  function locate({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      surface.getScreenCTM().inverse(),
    );
    return { x, y, square: squareAt([x, y], board.bottom) };
  }

  // Without the focus, the board leaves the arrow keys to step through the game.
  surface.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement?.blur();
  });

  // A finger scrolls the page, unless it is on a piece that it may drag.
  surface.addEventListener(
    "touchstart",
    (event) => board.tool?.canLift(locate(event.touches[0]).square) && event.preventDefault(),
    { passive: false },
  );

  surface.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0 || !board.tool) return;
    grip = { ...locate(event), tool: board.tool, dragging: false };
    surface.setPointerCapture(event.pointerId);
  });

  surface.addEventListener("pointermove", (event) => {
    const { x, y, square } = locate(event);
    board.tool?.hover?.(square);
    if (!grip || grip.tool !== board.tool) return;
    if (
      !grip.dragging &&
      Math.hypot(x - grip.x, y - grip.y) > DRAG_THRESHOLD &&
      grip.tool.canLift(grip.square)
    ) {
      grip.dragging = true;
      grip.tool.lift(grip.square);
    }
    const piece = grip.dragging && board.pieceOn(grip.square);
    if (!piece) return;
    piece.classList.add("dragged");
    piece.style.transform = `translate(${x}px, ${y}px)`;
    if (piece.nextSibling) piece.parentNode.append(piece);
  });

  surface.addEventListener("pointerup", (event) => {
    const { square } = locate(event);
    const ended = grip;
    grip = null;
    if (!ended || ended.tool !== board.tool) return;
    if (ended.dragging) ended.tool.release(square);
    else ended.tool.press(square);
  });

  surface.addEventListener("pointercancel", () => {
    if (grip?.dragging) board.tool?.cancel();
    grip = null;
  });

  surface.addEventListener("pointerleave", () => board.tool?.hover?.());
}
