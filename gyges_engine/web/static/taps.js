// @ts-check
// A control may be replaced during a tap, or between two taps. These guards let a tap reach the
// control that it was aimed at, and no other.

const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 32;
const CLICK_FOLLOWS_MS = 600;
/** The time that a person needs to notice a change. */
const NOTICE_MS = 600;
const CONTROLS = "button, a, label, input, select, textarea, .board > svg";
const PARTS_OF_A_TAP = ["touchstart", "mousedown", "pointerup", "mouseup", "click", "dblclick"];

/** @type {{control: Element | null, x: number, y: number, time: number} | null} */
let lastTap = null;
let taps = 0;
let swallowing = false;
let isDown = false;
let hold = 0;
/** @type {Element | null} */
let pressed = null;
/** @type {Map<Element, () => void>} */
const postponed = new Map();

/**
 * Redraw an element now or, if a button inside it is held down, when that is let go. A button
 * that is replaced between the two would never get its click.
 * @param {Element} element
 * @param {() => void} redraw
 */
export function afterPress(element, redraw) {
  if (pressed && element.contains(pressed)) postponed.set(element, redraw);
  else redraw();
}

export const isInDialog = () => document.querySelector("dialog[open]") !== null;

/**
 * The page has changed by itself, as when a window that was behind catches up. The tap that is
 * under way, and taps and keys of the next moment, were aimed at what it showed before.
 */
export function holdInput() {
  swallowing = isDown;
  document.body.ariaBusy = "true";
  clearTimeout(hold);
  hold = setTimeout(() => {
    hold = 0;
    document.body.ariaBusy = null;
  }, NOTICE_MS);
}

function release() {
  pressed = null;
  for (const redraw of postponed.values()) redraw();
  postponed.clear();
}

/** @param {Event} event */
function swallow(event) {
  event.stopImmediatePropagation();
  if (event.cancelable) event.preventDefault();
}

/**
 * The second tap of a double tap counts only if it hits the same control as the first.
 * @param {PointerEvent} event
 */
function onPointerDown(event) {
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const control = /** @type {Element} */ (event.target).closest(CONTROLS);
  taps++;
  isDown = true;
  release();
  const isStray =
    lastTap?.control != null &&
    lastTap.control !== control &&
    time - lastTap.time < DOUBLE_TAP_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_PIXELS &&
    // A neighbour is a fair target while the first control is still in its place.
    !isUncovered(lastTap.control, lastTap.x, lastTap.y);
  swallowing = isStray || hold !== 0;
  if (swallowing) return swallow(event);
  lastTap = { control, x, y, time };
  pressed = control?.matches("button, a") ? control : null;
}

/** Not every tap ends in a click, and a screen reader's click begins with no tap. */
function onPointerUp() {
  const tap = taps;
  isDown = false;
  setTimeout(() => {
    if (tap !== taps) return;
    swallowing = false;
    release();
  }, CLICK_FOLLOWS_MS);
}

/** @type {(control: Element, x: number, y: number) => boolean} */
const isUncovered = (control, x, y) =>
  document.elementFromPoint(x, y)?.closest(CONTROLS) === control;

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  swallowing = false;
  if (hold && !(event.ctrlKey || event.metaKey || event.altKey)) return swallow(event);
  // The focus passes to the button that replaces another, and a held Enter would press that too.
  const typing = /** @type {Element} */ (event.target).matches("textarea");
  if (event.repeat && event.key === "Enter" && !typing) swallow(event);
}

export function guardTaps() {
  const early = { capture: true, passive: false };
  addEventListener("pointerdown", onPointerDown, early);
  addEventListener("pointerup", onPointerUp, early);
  addEventListener("pointercancel", onPointerUp, early);
  addEventListener("keydown", onKeyDown, early);
  for (const name of PARTS_OF_A_TAP)
    addEventListener(name, (event) => swallowing && event.isTrusted && swallow(event), early);
  for (const name of ["click", "pointercancel", "contextmenu"])
    addEventListener(name, release, early);
}
