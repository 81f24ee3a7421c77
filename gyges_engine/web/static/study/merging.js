// @ts-check
// Carrying another tab's changes into the states that Undo and Redo lead to.

/** @import { StudyFields } from "../types.js" */

import { same } from "../dom.js";

/**
 * Mine, with each member that they have changed since the base.
 * @type {<T extends object>(mine: T, base: T, theirs: T) => T}
 */
function merged(mine, base, theirs) {
  const [was, now] = [base, theirs].map((each) => new Map(Object.entries(each)));
  const result = new Map(Object.entries(mine));
  for (const name of new Set([...was.keys(), ...now.keys()])) {
    if (!now.has(name)) result.delete(name);
    else if (!same(was.get(name), now.get(name))) result.set(name, now.get(name));
  }
  return /** @type {typeof mine} */ (Object.fromEntries(result));
}

/** @param {StudyFields} study */
const byId = ({ nodes }) => new Map(nodes.map((node) => [node.id, node]));

/**
 * A function that makes the change from `base` to `theirs` in another state of the study. Null if
 * they have changed the rules or the order of lines, which cannot be carried over.
 * @param {StudyFields} base
 * @param {StudyFields} theirs
 * @returns {((mine: StudyFields) => StudyFields) | null}
 */
export function changeBetween(base, theirs) {
  const [was, now] = [byId(base), byId(theirs)];
  const order = [...was.keys()].filter((id) => now.has(id));
  const newOrder = [...now.keys()].filter((id) => was.has(id));
  if (base.rules !== theirs.rules || !same(order, newOrder)) return null;
  return (mine) => {
    const nodes = new Map();
    for (const node of [...mine.nodes, ...theirs.nodes.filter(({ id }) => !was.has(id))]) {
      const [before, after] = [was.get(node.id), now.get(node.id)];
      if ((before && !after) || (nodes.size && !nodes.has(node.parent))) continue;
      nodes.set(node.id, before && after ? merged(node, before, after) : node);
    }
    return { ...mine, tags: merged(mine.tags, base.tags, theirs.tags), nodes: [...nodes.values()] };
  };
}
