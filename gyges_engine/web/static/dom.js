// Making elements. Strings always become text nodes, so nothing that a record says is ever markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** An HTML element. `tag` may carry classes, as in "p.quiet". */
export function html(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const all = { class: classes.join(" ") || null, ...attributes };
  return build(document.createElement(name), all, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's children. Lists are flattened, and whatever is false is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
