// @ts-check
// Which study an address means, and which address a study has.

/** @import { State } from "../table/state.js" */
/** @import { Line, StudyFields } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { gameLink, readLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { remember } from "../preferences.js";
import { ask, reasonOf } from "../server.js";
import { Stored } from "../stored.js";
import { describe } from "../table/fetching.js";
import { select, takeSeat } from "../table/navigation.js";
import { holdInput, isInDialog } from "../taps.js";
import { Study } from "./study.js";

/** @typedef {"analyse" | "report" | "review"} StudyView A view's name in an address. */

/**
 * What may go along with a link: a game's `tags`, or else a game that was `played`. The study has
 * this `key` if it is ever stored, so that a game has one study however often it is opened.
 * @typedef {{tags?: Record<string, string>, played?: object, key?: string}} Origin
 */

/**
 * A stored study's address names its key, and that of any other holds its moves.
 * @type {(view: StudyView, study: Study, node: TreeNode) => string}
 */
function studyLink(view, study, node) {
  if (!study.isStored) return gameLink(view, study.line(study.tree.root.line()), node.ply);
  return `#/${view}?study=${encodeURIComponent(study.key)}${node.id ? `&node=${node.id}` : ""}`;
}

/**
 * Show the same study in another view.
 * @param {State} state
 * @param {StudyView} view
 */
export function openIn({ study, node: selected }, view, node = selected) {
  visit(studyLink(view, study, node), history.state);
}

/**
 * Store a new study, and open it.
 * @param {StudyView} view
 * @param {StudyFields} fields
 */
export function visitNew(view, fields) {
  const study = new Study(fields);
  study.save();
  visit(studyLink(view, study, view === "report" ? study.tree.root : study.tree.end));
}

/**
 * Show the study that an address means, and from then on keep the address up to date.
 * @param {State} state
 * @param {StudyView} view
 * @param {URLSearchParams} fields
 * @param {Line} usual For an address that names no game.
 */
export async function openStudy(state, view, fields, usual) {
  takeSeat(state, "study");
  const { study, node, faulty } = await findStudy(view, fields, usual);
  if (!state.isOpen) return;
  study.onNews = () => state.set({ study });
  const keepAddress = () =>
    state.watch(["node", "study"], () => {
      if (!state.isOpen) return;
      showAddress(studyLink(view, study, state.node), { ...history.state, key: study.key });
      if (study.isStored) remember(`clickingIn.${study.key}`, view === "review" || null);
    });
  state.set({ study });
  if (!faulty) keepAddress();
  await select(state, node);
  if (faulty) keepAddress();
}

/**
 * Take over what another tab has stored. That waits while a dialog is open, since what is typed
 * there is meant for the study as it was.
 * @param {State} state
 */
export async function catchUp(state) {
  const { study } = state;
  if ((await study.catchUp(() => !state.pending && !isInDialog())) !== "changed") return;
  holdInput();
  announce("This study was changed in another tab, and is shown as it stands.");
  await select(state, study.tree.nearest(state.node));
}

/**
 * `faulty` says that the address holds more than could be opened, and so must be left as it is.
 * @param {StudyView} view
 * @param {URLSearchParams} fields
 * @param {Line} usual
 * @returns {Promise<{study: Study, node: TreeNode, faulty?: boolean}>}
 */
async function findStudy(view, fields, usual) {
  try {
    const [link, key] = [readLink(fields), fields.get("study")];
    if (key === null) return await fromLink(view, link ?? { game: usual, ply: 0 });
    const study = await Study.open(key);
    if (study)
      return { study, node: study.tree.get(Number(fields.get("node"))) ?? study.tree.root };
    announce("That study has been deleted, or is kept elsewhere.", "trouble");
    return fromLine(usual, 0, {});
  } catch (refusal) {
    announce(reasonOf(refusal), "trouble");
    return { ...(await fromLine(usual, 0, {})), faulty: true };
  }
}

/**
 * @param {StudyView} view
 * @param {{game: Line, ply: number}} link
 */
async function fromLink(view, { game, ply }) {
  /** @type {Origin} */
  const { key, played, tags } = history.state ?? {};
  if (!key && game.moves.length && (tags || view === "report")) return findAgain(game, ply, tags);
  let study = key ? await Study.open(key) : null;
  if (played) study ??= new Study(await ask("game as study", played), new Stored("study", key));
  return study ? { study, node: study.tree.at(ply) } : fromLine(game, ply, { tags, key });
}

/**
 * The key comes from the game, so the same link or match game leads to the same study, unless its
 * moves have been changed. A match game is known by its names and first moves, since it may grow.
 * @param {Line} line
 * @param {number} ply
 * @param {Origin["tags"]} tags
 */
async function findAgain(line, ply, tags) {
  const { Result, Termination, ...names } = tags ?? {};
  const beginning = tags ? [[names, line.start, line.rules, line.moves.slice(0, 2)]] : [];
  for (const key of [...beginning, [line, tags]].map(digest)) {
    const [study, fresh] = await Promise.all([Study.open(key), fromLine(line, ply, { tags, key })]);
    if (!study) return fresh;
    const [known, all] = [study.tree.root.line(), fresh.study.tree.root.line()];
    if (known.some(({ move }, index) => move !== all[index]?.move)) continue;
    const more = all.slice(known.length);
    const { ending } = fresh.study.tree;
    if (more.length || (ending && !study.tree.ending))
      study.edit(study.tree.end, () => {
        for (const node of more) study.add(study.tree.end, node.fields());
        study.tree.end.ending ??= ending;
      });
    return { ...fresh, study, node: study.tree.at(ply) };
  }
  return fromLine(line, ply, { tags });
}

/**
 * @param {Line} line
 * @param {number} ply
 * @param {Origin} origin
 */
async function fromLine(line, ply, { key, tags: given = {} }) {
  const game = await describe(line, { salvage: true });
  const { Result: result = "*", Termination: termination = "", ...tags } = given;
  const study = Study.of(game, result === "*" ? game.outcome : { result, termination }, tags, key);
  if (game.fault) announce(`The link's game stops early: ${game.fault}`, "trouble");
  return { study, node: study.tree.at(ply), faulty: Boolean(game.fault) };
}

/**
 * FNV-1a, since a page that is opened over a home network has no `crypto.subtle`.
 * @param {unknown} value
 */
function digest(value) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(value)))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
