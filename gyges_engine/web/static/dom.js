// @ts-check
// Making elements. Strings always become text nodes, so nothing that a record says is ever markup.

import { afterPress } from "./taps.js";

/** @typedef {Node | string | false | 0 | null | undefined | {[index: number]: Child}} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {string} Tag
 * @typedef {Tag extends `${infer Name}.${string}` ? Named<Name> : Named<Tag>} ElementOf
 */
/**
 * @template {string} Name
 * @typedef {Name extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Name] : never} Named
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * An HTML element. `tag` may carry classes, as in "p.quiet". The attributes may be left out.
 * @template {string} Tag
 * @param {Tag} tag
 * @param {[Attributes, ...Child[]] | Child[]} content
 */
export function html(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  const hasAttributes = content[0] && Object.getPrototypeOf(content[0]) === Object.prototype;
  const attributes = /** @type {Attributes} */ (hasAttributes ? content.shift() : {});
  const children = /** @type {Child[]} */ (content);
  const all = { class: classes.join(" ") || null, ...attributes };
  return /** @type {ElementOf<Tag>} */ (build(document.createElement(name), all, children));
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replace an element's children. Lists are flattened, and whatever is false is left out.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const flat = /** @type {unknown[]} */ (children).flat(Infinity).filter(Boolean);
  afterPress(element, () => element.replaceChildren(.../** @type {Node[]} */ (flat)));
  return element;
}

/**
 * The page's one element that matches a selector.
 * @param {string} selector
 */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(one: unknown, other: unknown) => boolean} Whether two pieces of JSON are equal. */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
