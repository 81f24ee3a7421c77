// @ts-check
// The way into a review: import a record, or click in a game that was played elsewhere.

/** @import { TreeNode } from "../study/tree.js" */
/** @import { Game } from "../types.js" */

import { actions, button, primary, tool } from "../controls.js";
import { capital, counted } from "../dom.js";
import { engine } from "../engine.js";
import { announce } from "../notices.js";
import { ending, fitting } from "../parts/wording.js";
import { splitRules } from "../rule-sets.js";
import { ask } from "../server.js";
import { StudyTable, stepsOf } from "../study/study-table.js";

export class Enter {
  /** @type {StudyTable} */
  table = new StudyTable(this, "review", { anyRules: true });
  element = this.table.layout({
    tools: [
      tool("Analyse", "chart", () => this.table.openIn("analyse")),
      Object.values(this.table.tools),
    ],
  });

  /** @param {URLSearchParams} fields */
  open(fields) {
    return this.table.open(fields, { start: "startpos", rules: "classic", moves: [] });
  }

  onReturn = () => this.table.catchUp();

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    const { table } = this;
    return table.inTurn(async () => {
      const game = await table.checkMove(text);
      const known = table.node.children.find(({ move }) => move === game.frames.at(-1)?.move);
      await table.select(known ?? (await this.#enter(game)), seen);
    });
  }

  /**
   * A move in the middle of the game mends it: the later moves follow the new one, as far as they
   * can. If some cannot, the old line stays as a variation.
   * @param {Game} entered Up to the new move.
   */
  async #enter({ start, rules, moves }) {
    const { study, node } = this.table;
    const [replaced, ...later] = node.line().slice(node.ply + 1);
    const line = { start, rules, moves: [...moves, ...later.map(({ written }) => written)] };
    /** @type {Game} */
    const game = await ask("game", { ...line, anyRules: true, salvage: true });
    const steps = stepsOf(game).slice(node.ply);
    const lost = later.length - (steps.length - 1);
    if (game.rules !== study.rules) await this.#checkRules(game.rules);
    const first = study.edit(node, () => {
      const result = lost ? null : (later.at(-1) ?? replaced ?? node).ending;
      let last = node;
      for (const [index, step] of steps.entries())
        last = study.add(last, { ...later[index - 1]?.fields(), ...step });
      // A result that the moves gave is worked out anew. One that was typed in goes along.
      if (!last.ending && result && !this.table.game.outcome) last.ending = result;
      const added = last.line()[node.ply + 1];
      node.ending = null;
      added.promote();
      if (replaced && !lost && !hasNotes(replaced, study.tree.walk(replaced)))
        study.tree.remove(replaced);
      study.setRules(game.rules);
      return added;
    });
    if (lost) {
      const count = counted(lost, "later move no longer fits", "later moves no longer fit");
      announce(`${count}, and the old line is kept as a variation: ${game.fault}`, "trouble");
    }
    return first;
  }

  /**
   * Throws if any line of the study is illegal under these rules.
   * @param {string} rules
   */
  async #checkRules(rules) {
    try {
      await ask("check study", { ...this.table.study.fields(), rules });
    } catch (refusal) {
      this.table.show();
      throw refusal;
    }
  }

  onShow() {
    const { table } = this;
    const { moves, fits, outcome, frames } = table.game;
    if (!moves.length) {
      const text =
        "Import a record, or click in a game from Board Game Arena or a wooden board. Whoever moved first is South.";
      const importer = primary("Import a record", () => table.offerImport());
      return table.say("calm", "Review a game", text, actions(importer));
    }
    if (!table.atEnd) {
      const back = button("Back to the latest move", () => table.step(Infinity));
      const text = "Another move here takes the place of the next one, and the rest follow it.";
      return table.say("calm", "Looking back", text, actions(back), table.notes());
    }
    const playable = fits.filter((name) => engine.rules.includes(name));
    const choices = (playable.length ? playable : fits).map((rules, index) => {
      const { base } = splitRules(rules);
      const start = () => this.#review(rules);
      return index ? button(capital(base), start) : primary(`Review as ${base}`, start);
    });
    table.say(
      "calm",
      outcome ? ending(outcome)[0] : `Enter ${capital(table.frame.turn)}'s move`,
      fitting(fits),
      frames.at(-1)?.route && actions(choices),
      table.notes(),
    );
  }

  /** @param {string} rules */
  async #review(rules) {
    const { table } = this;
    await table.inTurn(() => table.changeRules(rules));
    await table.openIn("report", table.study.tree.root);
  }
}

/**
 * Whether a line has more than the moves and comments that a mended game takes over from it.
 * @param {TreeNode} first
 * @param {TreeNode[]} nodes
 */
const hasNotes = (first, nodes) =>
  Boolean(first.comment || first.marks.length) || nodes.some(({ children }) => children.length > 1);
