// @ts-check
// The engine's report on a study's main line: a graph, each error with what it allowed, and a
// second try. The verdicts are stored with the study, so a review goes on where it was left.

/** @import { TreeNode } from "../study/tree.js" */
/** @import { Side, Verdict } from "../types.js" */

import { actions, button, primary, tool } from "../controls.js";
import { fill, html } from "../dom.js";
import { Gauge } from "../parts/gauge.js";
import { Graph } from "../parts/graph.js";
import { consequence, ERRORS, tally, title } from "../parts/verdicts.js";
import { fitting, resultText, scoreText } from "../parts/wording.js";
import { rulesText } from "../rule-sets.js";
import { reasonOf, search, stopSearch } from "../server.js";
import { play } from "../study/editing.js";
import { catchUp, openIn, openStudy } from "../study/opening.js";
import { lineChips, notes, offerImport, studyLayout } from "../study/panel.js";
import { checkMove } from "../table/fetching.js";
import { explore, pick, redraw } from "../table/navigation.js";
import { State } from "../table/state.js";
import { say } from "../table/status.js";

const SECONDS = { quick: 0.25, deep: 2 };

export class Review {
  /** @type {State} */
  state = new State(this);
  /** The length of a search, once Deeper has been pressed. */
  #wanted = 0;
  /** The main line that is being reviewed, or whose review has failed. */
  #underWay = "";
  #failure = "";
  /** @type {TreeNode | null} The error that is being tried again. */
  #retried = null;
  /** @type {Verdict | null} On the second try that is on the board. */
  #secondTry = null;
  #gauge = new Gauge();
  #graph = new Graph((/** @type {number} */ ply) => pick(this.state, this.#mainLine[ply]?.id));
  #tally = html("div.tally");
  #next = tool("Next error", "forward", () => this.#nextError(), "N");
  #deeper = tool("Deeper", "search", () => this.#restart(SECONDS.deep));
  element = studyLayout(this.state, "report", {
    gauge: this.#gauge.element,
    above: html("div.report", this.#graph.element, this.#tally),
    tools: [
      this.#next,
      this.#deeper,
      tool("Analyse", "chart", () => openIn(this.state, "analyse")),
    ],
    warning: () => this.#warning,
  });

  /** @param {URLSearchParams} fields */
  open(fields) {
    if (!fields.has("ply")) fields.set("ply", "0");
    const usual = { start: "startpos", rules: "classic", moves: [] };
    return openStudy(this.state, "report", fields, usual);
  }

  onReturn = () => catchUp(this.state);

  get #mainLine() {
    return this.state.study.tree.root.line();
  }

  /** @param {TreeNode} node */
  #verdictOn({ id }) {
    return this.state.study.verdicts.get(id);
  }

  /** A deeper review that was cut off is taken up again. */
  get #seconds() {
    const spent = this.#mainLine.map((node) => this.#verdictOn(node)?.seconds ?? 0);
    return Math.max(SECONDS.quick, this.#wanted, ...spent);
  }

  /** The moves of the main line that have yet to be judged. */
  get #due() {
    const seconds = this.#seconds;
    return this.#mainLine.slice(1).filter((node) => {
      const verdict = this.#verdictOn(node);
      return !verdict || (verdict.seconds ?? SECONDS.quick) < seconds;
    });
  }

  /** Start, change or stop the review, to suit the main line as it is now. */
  async #review() {
    const { study } = this.state;
    const [nodes, seconds, [first]] = [this.#mainLine, this.#seconds, this.#due];
    const subject = JSON.stringify([study.rules, seconds, nodes.map(({ id, move }) => [id, move])]);
    if (subject === this.#underWay) return;
    stopSearch();
    this.#underWay = first ? subject : "";
    this.#failure = "";
    if (!first) return;
    /** @param {{ply: number, verdict: Verdict}} report */
    const take = ({ ply, verdict }) => {
      study.judge([[nodes[ply], verdict]]);
      this.state.set({ study });
    };
    try {
      await search("review", { ...study.line(nodes), seconds, first: first.ply }, take);
      this.#underWay = "";
    } catch (refusal) {
      this.#failure = reasonOf(refusal);
      this.#summarise();
    }
  }

  /** @param {number} seconds */
  #restart(seconds) {
    this.#wanted = seconds;
    this.#underWay = "";
    this.#retried = null;
    redraw(this.state);
  }

  #summarise() {
    const { state } = this;
    const [, ...nodes] = this.#mainLine;
    const verdicts = nodes.map((node) => this.#verdictOn(node));
    const gap = verdicts.indexOf(undefined);
    const judged = verdicts.slice(0, gap < 0 ? undefined : gap).flatMap((each) => each ?? []);
    const left = this.#due.length;
    /** @param {Verdict} verdict */
    const point = ({ score, isError, judgement }) => ({
      chance: score.chance,
      kind: isError && judgement,
    });
    /** @param {Side} side */
    const errorsOf = (side) => {
      const parity = state.game.frames[0].turn === side ? 0 : 1;
      return tally(
        side,
        judged.filter((_, index) => index % 2 === parity),
      );
    };
    this.#graph.draw(nodes.length, judged.map(point));
    this.#graph.select(state.node.branches()[0]?.parent?.ply ?? state.node.ply);
    this.#next.disabled = !verdicts.some((verdict) => verdict?.isError);
    this.#deeper.disabled = !nodes.length || this.#seconds >= SECONDS.deep;
    if (this.#failure) {
      const again = button("Try again", () => this.#restart(this.#seconds));
      fill(this.#tally, html("p.error", this.#failure), again);
    } else if (left) {
      const [max, value] = [nodes.length, nodes.length - left];
      fill(this.#tally, html("progress", { max, value, "aria-label": "Reviewing" }));
    } else fill(this.#tally, errorsOf("south"), errorsOf("north"));
  }

  get #warning() {
    const [all, left] = [this.#mainLine.length - 1, this.#due.length];
    const warning = `The review is not finished: it has covered ${all - left} of ${all} plies.`;
    return left ? warning : undefined;
  }

  #nextError() {
    const errors = this.#mainLine.filter((node) => this.#verdictOn(node)?.isError);
    const { node, sideLine } = this.state;
    const from = this.#retried?.ply ?? node.ply + (sideLine ? 1 : 0);
    return pick(this.state, (errors.find(({ ply }) => ply > from) ?? errors[0]).id);
  }

  onShow() {
    const { state } = this;
    const { node, game } = state;
    const verdict = this.#verdictOn(node);
    if (this.#retried?.parent?.id !== node.id) this.#retried = null;
    if (this.#retried && state.sideLine) return this.#tellRetry();
    this.#review();
    this.#summarise();
    this.#gauge.set(state.sideLine ? null : (verdict?.score.chance ?? null));
    if (this.#retried) return this.#inviteRetry(this.#retried);
    if (state.sideLine) {
      state.set({ arrows: [[game.frames[state.ply + 1]?.route, "other"]] });
      return say(state, "calm", "The engine's line", "", notes(state));
    }
    if (verdict) return this.#explain(node, verdict);
    if (node.branches().length)
      return say(state, "calm", node.move, "Only the main line is reviewed.", notes(state));
    if (!game.moves.length) {
      const importer = primary("Import a record", () => offerImport("report"));
      return say(state, "calm", "No moves to review yet", "", actions(importer));
    }
    const { ending } = state.study.tree;
    const result = ending ? `${resultText(ending)}. ` : "";
    const ready = !this.#due.length;
    say(
      state,
      ready ? "calm" : "busy",
      ready ? "The review is ready" : "Reviewing…",
      `${result}Rules: ${rulesText(game.rules)}. ${fitting(game.fits)}`,
      notes(state),
    );
  }

  /**
   * @param {TreeNode} node
   * @param {Verdict} verdict
   */
  #explain(node, verdict) {
    const { state } = this;
    const { isError, judgement, refutation, held } = verdict;
    const before = node.parent ?? node;
    const retry = primary("Retry", () => this.#retry(node), "T");
    retry.disabled = this.#due.length > 0; // It would stop the review.
    const better = held.map(({ moves, score }) =>
      html(
        "button.chip",
        { title: score && scoreText(score), onclick: () => explore(state, before, moves, 1) },
        moves[0],
      ),
    );
    state.set({ arrows: [[refutation?.route, "threat"]] });
    say(
      state,
      isError ? ERRORS[judgement].tone : judgement === "best" ? "good" : "calm",
      title(node.move, verdict),
      consequence(verdict),
      refutation && chips("Reply:", lineChips(state, node, refutation.moves)),
      isError && chips(judgement === "missed win" ? "Winning:" : "Better:", better),
      isError && actions(retry),
      notes(state),
    );
  }

  /** @param {TreeNode} node */
  #retry(node) {
    this.#retried = node;
    return pick(this.state, (node.parent ?? node).id);
  }

  /** @param {TreeNode} node */
  #inviteRetry({ id, move }) {
    const giveUp = button("Show the answer", () => pick(this.state, id));
    const text = `The game went on with ${move}.`;
    say(this.state, "calm", "Find a better move", text, actions(giveUp));
  }

  mayMove() {
    return !(this.#retried && this.state.sideLine);
  }

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return this.#retried ? this.#tryAgain(this.#retried, text, seen) : play(this.state, text, seen);
  }

  /**
   * A second try is reviewed like any move, unless the review has already judged its board.
   * @param {TreeNode} error
   * @param {string} text
   * @param {number} [seen]
   */
  async #tryAgain(error, text, seen) {
    const { state } = this;
    const marked = this.#verdictOn(error);
    const { frames, start, rules, moves } = await checkMove(state, text);
    const [played, after] = [state.game.frames[error.ply], frames[error.ply]];
    const held = marked?.held.find(({ moves }) => moves[0] === after.move);
    this.#secondTry = null;
    if (marked && after.position === played?.position) this.#secondTry = marked;
    else if (marked && held?.score?.chance !== undefined) {
      const score = { ...held.score, chance: held.score.chance };
      this.#secondTry = { ...marked, isError: false, allowsWin: false, refutation: null, score };
    }
    await explore(state, state.node, moves.slice(-1), 1, seen);
    if (this.#secondTry || !state.isOpen) return;
    const question = { start, rules, moves, seconds: this.#seconds, first: error.ply };
    try {
      await search("review", question, ({ verdict }) => {
        this.#secondTry = verdict;
        state.set({ study: state.study });
      });
    } catch (refusal) {
      pick(state, state.node.id);
      throw refusal;
    }
  }

  #tellRetry() {
    const { state } = this;
    const [{ move }, verdict] = [state.frame, this.#secondTry];
    if (!verdict) return say(state, "busy", `Checking ${move}…`);
    const failed = verdict.isError || verdict.allowsWin;
    const again = button("Try again", () => pick(state, state.node.id), {
      key: "T",
      kind: failed ? "primary" : "plain",
    });
    const onward = button("Next error", () => this.#nextError(), {
      kind: failed ? "plain" : "primary",
    });
    state.set({ arrows: [[verdict.refutation?.route, "threat"]] });
    this.#gauge.set(verdict.score.chance);
    say(
      state,
      failed ? "bad" : "good",
      `${move} ${failed ? "does not hold" : "holds"}`,
      consequence(verdict),
      actions(again, onward),
    );
  }
}

/** @type {(label: string, buttons: HTMLElement[]) => HTMLElement | false} */
const chips = (label, buttons) =>
  buttons.length > 0 && html("div.row.chips", html("span.quiet", label), buttons);
