// @ts-check
// Buttons, form fields and dialogs.

/** @import { Child } from "./dom.js" */

import { fill, html, svg } from "./dom.js";

/** @typedef {keyof typeof ICONS} Icon */

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 000 11h3",
  promote: "M5 4h14M12 20V9M7 13l5-5 5 5",
  comment: "M4 5h16v11h-9l-5 4v-4H4z",
  tag: "M12 4a4 4 0 100 8 4 4 0 000-8M4 20c1-6 15-6 16 0",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  plus: "M12 5v14M5 12h14",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  share: "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
  open: "M12 4v11M8 11l4 4 4-4M5 15v5h14v-5",
  search: "M15 15l6 6M10 3a7 7 0 100 14 7 7 0 000-14",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  play: "M7 4l12 8-12 8z",
  close: "M6 6l12 12M18 6L6 18",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  moon: "M20 14A8.5 8.5 0 1110 4a7 7 0 0010 10z",
  keys: "M3 6h18v12H3zM7 10h.5M12 10h.5M16.5 10h.5M8 14h8",
};

/**
 * A button. `key` is its shortcut while it is on the page, and `kind` its look.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{icon?: Icon, key?: string, kind?: "plain" | "primary" | "tool" | "icon"}} looks
 */
export function button(label, onclick, { icon, key, kind = "plain" } = {}) {
  const bare = kind === "icon";
  return html(
    `button.${kind}`,
    {
      type: "button",
      onclick: () => onclick(),
      title: key ? `${label} (${key.replace("Arrow", "")})` : bare && label,
      "aria-label": bare && label,
      "aria-keyshortcuts": key,
    },
    icon &&
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })),
    !bare && label,
  );
}

/**
 * A button of a toolbar, with its label under its icon.
 * @type {(label: string, icon: Icon, onclick: () => unknown, key?: string) => HTMLButtonElement}
 */
export const tool = (label, icon, onclick, key) =>
  button(label, onclick, { icon, key, kind: "tool" });

/** @type {typeof tool} A button that shows its icon alone. */
export const iconButton = (label, icon, onclick, key) =>
  button(label, onclick, { icon, key, kind: "icon" });

/** @type {(label: string, onclick: () => unknown, key?: string) => HTMLButtonElement} */
export const primary = (label, onclick, key) => button(label, onclick, { key, kind: "primary" });

/** @param {Child[]} buttons The choices that follow a status message. */
export const actions = (...buttons) => html("div.row.actions", buttons);

/**
 * Radio buttons side by side.
 * @template {string | number} Value
 * @param {string} legend
 * @param {string} name
 * @param {[Value, Child][]} options Each with its label.
 * @param {Value} chosen
 * @param {(value: Value) => unknown} onchange
 */
export function choice(legend, name, options, chosen, onchange = () => {}) {
  /** @param {[Value, Child]} option */
  const radio = ([value, label]) =>
    html(
      "label",
      html("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        onchange: () => onchange(value),
      }),
      html("span", label),
    );
  return html("fieldset", html("legend", legend), html("div.choice", options.map(radio)));
}

/** @type {(label: string, checked: boolean, onchange: (on: boolean) => void, name?: string) => HTMLElement} */
export function toggle(label, checked, onchange, name) {
  const input = html("input", { type: "checkbox", role: "switch", name, checked });
  input.addEventListener("change", () => onchange(input.checked));
  return html("label.toggle", input, label);
}

/**
 * A drop-down menu.
 * @param {string} label
 * @param {(value: string) => unknown} onPick
 * @param {Child[]} options
 */
export function menu(label, onPick, ...options) {
  const select = html("select", { "aria-label": label }, options);
  select.addEventListener("change", () => onPick(select.value));
  return select;
}

/** @type {(label: Child, ...controls: Child[]) => HTMLElement} */
export const field = (label, ...controls) => html("label.field", html("span", label), controls);

/**
 * A place for what the server has yet to send. A dialog opens at once with this in it, so that
 * its button is not pressed again and again.
 * @template T
 * @param {Promise<T>} answer
 * @param {(answer: T) => Child} draw
 */
export function whenReady(answer, draw) {
  const place = html("div.stack", html("p.quiet", "Waiting for an answer…"));
  answer.then(
    (value) => fill(place, draw(value)),
    (refusal) => fill(place, html("p.error", refusal.message)),
  );
  return place;
}

/**
 * Open a modal dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {Child[]} content
 */
export function dialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const element = html(
    "dialog",
    {
      "aria-label": title,
      onclose: () => element.remove(),
      onmousedown: (event) => event.target === element && element.close(),
    },
    html(
      "div.stack",
      html("h2", title),
      content,
      iconButton("Close", "close", () => element.close()),
    ),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Ask before doing what cannot be undone.
 * @type {(question: string, verb: string, action: () => unknown) => void}
 */
export function confirmThen(question, verb, action) {
  /** @param {boolean} agreed */
  const answer = (agreed) => () => {
    box.close();
    if (agreed) action();
  };
  const box = dialog(
    question,
    html("div.row", button("Cancel", answer(false)), primary(verb, answer(true))),
  );
}
