// Messages that float over the page.

import { html } from "./dom.js";

const READING_MS = 7000;
const area = document.getElementById("notices");

/** Show a message until the returned function is called. */
export function pin(text, kind = "waiting") {
  const notice = html(`p.notice.${kind}`, {}, text);
  area.append(notice);
  return () => notice.remove();
}

export function announce(text, kind = "news") {
  if ([...area.children].some((notice) => notice.textContent === text)) return;
  setTimeout(pin(text, kind), READING_MS);
}

/** Show a message while a promise is pending, unless that is over in a moment. */
export async function during(promise, text) {
  let unpin;
  const timer = setTimeout(() => (unpin = pin(text)), 400);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    unpin?.();
  }
}
