// @ts-check
// Which study an address means: a stored one, or a new one from the game in a link.

/** @import { Game, Line, StudyFields } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { readLink, visit } from "../link.js";
import { announce } from "../notices.js";
import { ask, reasonOf } from "../server.js";
import { Stored } from "../stored.js";
import { Study } from "./study.js";
import { nodesOf } from "./tree.js";

/**
 * What may go along with a link: a game's `tags`, or else a game that was `played` and its `key`.
 * Its study has the same key, so that a game has one study however often it is opened.
 * @typedef {{tags?: Record<string, string>, played?: object, key?: string}} Origin
 */

/** @type {(view: string, study: Study, node?: TreeNode) => string} */
export const studyLink = (view, { key }, node) =>
  `#/${view}?study=${encodeURIComponent(key)}${node?.id ? `&node=${node.id}` : ""}`;

/**
 * Store a new study, and open it.
 * @param {string} view
 * @param {StudyFields} fields
 */
export function visitNew(view, fields) {
  const study = new Study(fields);
  study.save();
  visit(studyLink(view, study, view === "report" ? study.tree.root : study.tree.end));
}

/**
 * `faulty` says that the address holds more than could be opened, and so must be left as it is.
 * @param {URLSearchParams} fields
 * @param {Line} usual For an address that names no game.
 * @returns {Promise<{study: Study, node: TreeNode, faulty: boolean}>}
 */
export async function openStudy(fields, usual) {
  try {
    const key = fields.get("study");
    if (key === null) return await fromLink(readLink(fields) ?? { game: usual, ply: 0 });
    const study = await Study.open(key);
    if (study) {
      const node = study.tree.get(Number(fields.get("node"))) ?? study.tree.root;
      return { study, node, faulty: false };
    }
    announce("That study has been deleted, or is kept on another machine.", "trouble");
    return fromLine(usual, 0, {});
  } catch (refusal) {
    announce(reasonOf(refusal), "trouble");
    return { ...(await fromLine(usual, 0, {})), faulty: true };
  }
}

/** @param {{game: Line, ply: number}} link */
async function fromLink({ game, ply }) {
  /** @type {Origin} */
  const { key, played, tags = {} } = history.state ?? {};
  if (!key || !played) return fromLine(game, ply, tags);
  const study =
    (await Study.open(key)) ??
    new Study(await ask("game as study", played), new Stored("study", key));
  return { study, node: nodeAt(study, ply), faulty: false };
}

/**
 * @param {Line} line
 * @param {number} ply
 * @param {Record<string, string>} givenTags
 */
async function fromLine(line, ply, givenTags) {
  /** @type {Game} */
  const game = await ask("game", { ...line, salvage: true });
  const { Result: result = "*", Termination: termination = "", ...tags } = givenTags;
  const ending = result === "*" ? game.outcome : { result, termination };
  const fields = { start: game.start, rules: game.rules, tags, nodes: nodesOf(game, ending) };
  const study = new Study(fields);
  if (game.fault) announce(`The link's game stops early: ${game.fault}`, "trouble");
  return { study, node: nodeAt(study, ply), faulty: Boolean(game.fault) };
}

/** @type {(study: Study, ply: number) => TreeNode} */
const nodeAt = ({ tree }, ply) => tree.root.line()[Math.max(ply, 0)] ?? tree.end;
