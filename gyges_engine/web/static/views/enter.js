// @ts-check
// The way into a review: import a record, or click in a game that was played elsewhere.

import { actions, button, primary, tool } from "../controls.js";
import { capital } from "../dom.js";
import { engine } from "../engine.js";
import { ending, fitting } from "../parts/wording.js";
import { splitRules } from "../rule-sets.js";
import { changeRules } from "../study/editing.js";
import { enter } from "../study/mending.js";
import { catchUp, openIn, openStudy } from "../study/opening.js";
import { notes, offerImport, studyLayout } from "../study/panel.js";
import { State } from "../table/state.js";
import { offerReturn, say } from "../table/status.js";

export class Enter {
  /** @type {State} */
  state = new State(this, { anyRules: true });
  element = studyLayout(this.state, "review", {
    tools: tool("Analyse", "chart", () => openIn(this.state, "analyse")),
  });

  /** @param {URLSearchParams} fields */
  open(fields) {
    const usual = { start: "startpos", rules: "classic", moves: [] };
    return openStudy(this.state, "review", fields, usual);
  }

  onReturn = () => catchUp(this.state);

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return enter(this.state, text, seen);
  }

  onShow() {
    const { state } = this;
    const { moves, fits, outcome, frames } = state.game;
    if (!moves.length) {
      const text =
        "Import a record, or click in a game from Board Game Arena or a wooden board. Whoever moved first is South.";
      const importer = primary("Import a record", () => offerImport("review"));
      return say(state, "calm", "Review a game", text, actions(importer));
    }
    if (!state.atEnd) {
      const text = "Another move here takes the place of the next one, and the rest follow it.";
      return offerReturn(state, text, notes(state));
    }
    const playable = fits.filter((name) => engine.rules.includes(name));
    const choices = (playable.length ? playable : fits).map((rules, index) => {
      const { base } = splitRules(rules);
      const start = () => state.whenIdle(() => this.#review(rules));
      return index ? button(capital(base), start) : primary(`Review as ${base}`, start);
    });
    say(
      state,
      "calm",
      outcome ? ending(outcome)[0] : `Enter ${capital(state.frame.turn)}'s move`,
      fitting(fits),
      frames.at(-1)?.route && actions(choices),
      notes(state),
    );
  }

  /**
   * The line on the board is the game. It may have changed since the review was asked for.
   * @param {string} rules
   */
  async #review(rules) {
    const { state } = this;
    const { study, node } = state;
    if (!state.atEnd || !state.game.fits.includes(rules)) return;
    if (node.branches().length) study.edit(node, () => node.makeMain());
    await changeRules(state, rules, true);
    if (state.isOpen) openIn(state, "report", study.tree.root);
  }
}
