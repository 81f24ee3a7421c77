// @ts-check
// The engine's report on a study's main line: a graph, each error with what it allowed, and a
// second try. It is refined for as long as it is open.

/** @import { TreeNode } from "../study/tree.js" */
/** @import { Side, Verdict } from "../types.js" */

import { actions, button, primary, tool } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { showAddress } from "../link.js";
import { Gauge } from "../parts/gauge.js";
import { Graph } from "../parts/graph.js";
import { consequence, ERRORS, tally, title } from "../parts/verdicts.js";
import { fitting, resultText, scoreText } from "../parts/wording.js";
import { rulesText } from "../rule-sets.js";
import { reasonOf, stopSearch } from "../server.js";
import { play } from "../study/editing.js";
import { catchUp, openIn, openStudy } from "../study/opening.js";
import { lineChips, notes, offerImport, studyLayout } from "../study/panel.js";
import {
  isDue,
  isSettled,
  progressOf,
  retry,
  review,
  SECONDS,
  secondsOf,
  verdictsOf,
} from "../study/reviewing.js";
import { checkMove } from "../table/fetching.js";
import { explore, pick, redraw } from "../table/navigation.js";
import { State } from "../table/state.js";
import { say } from "../table/status.js";

/** A reply that is no forced win is cut to so many plies, which leaves room for the moves. */
const REPLY_PLIES = 6;

export class Review {
  /** @type {State} */
  state = new State(this);
  #wanted = SECONDS.usual;
  /** The main line, and the seconds, of the review that was last begun. */
  #subject = "";
  #isRunning = false;
  #failure = "";
  /** The ply of the main line that was last on the board, or from which a variation left it. */
  #place = 0;
  /** @type {(Verdict & {holds: boolean}) | null} On the second try that is on the board. */
  #secondTry = null;
  #gauge = new Gauge();
  #graph = new Graph((ply) => pick(this.state, this.#mainLine[ply]?.id));
  #tally = html("div.tally");
  #progress = html("progress", { max: 1, "aria-label": "Reviewing" });
  #next = tool("Next error", "forward", () => this.#nextError(), "N");
  #deeper = tool("Deeper", "search", () => this.#restart(SECONDS.deep));
  element = studyLayout(this.state, "report", {
    gauge: this.#gauge.element,
    above: html("div.report", this.#graph.element, this.#progress, this.#tally),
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

  /** The error that is being tried again. The history keeps it, so that a reload does. */
  get #retried() {
    const { children } = this.state.node;
    return children.find(
      (node) => node.id === history.state?.retry && this.#verdictOn(node)?.isError,
    );
  }

  set #retried(node) {
    showAddress(location.hash, { ...history.state, retry: node?.id });
  }

  // The review

  /** A deeper review that was cut off is taken up again. */
  get #seconds() {
    return Math.max(this.#wanted, ...verdictsOf(this.state.study).map(secondsOf));
  }

  /** Start, change or stop the review, to suit the main line as it is now. It rests in a retry. */
  async #review() {
    const { state } = this;
    const line = this.#mainLine.map(({ id, move }) => [id, move]);
    const subject = this.#retried ? "" : JSON.stringify([state.study.rules, this.#seconds, line]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#failure = "";
    this.#isRunning = subject !== "" && isDue(state.study, this.#seconds);
    if (!this.#isRunning) return stopSearch();
    const refresh = () => state.set({ study: state.study });
    try {
      await review(state.study, this.#seconds, refresh);
    } catch (refusal) {
      this.#failure = reasonOf(refusal);
    }
    this.#isRunning = false;
    refresh();
  }

  /** @param {number} seconds */
  #restart(seconds) {
    this.#wanted = seconds;
    this.#subject = "";
    this.#retried = undefined;
    return this.state.sideLine ? pick(this.state, this.state.node.id) : redraw(this.state);
  }

  get #warning() {
    const { length } = verdictsOf(this.state.study).filter((verdict) => !isSettled(verdict));
    const warning = `The review is not finished: it has yet to settle ${counted(length, "move")}.`;
    return length ? warning : undefined;
  }

  #summarise() {
    const { study, game } = this.state;
    const verdicts = verdictsOf(study);
    /** @param {Side} side */
    const errorsOf = (side) => {
      const parity = game.frames[0].turn === side ? 0 : 1;
      return tally(
        side,
        verdicts.filter((_, index) => index % 2 === parity),
      );
    };
    this.#graph.draw(verdicts);
    this.#graph.select(this.#place);
    this.#next.disabled = !verdicts.some((verdict) => verdict?.isError);
    this.#deeper.disabled = !verdicts.length || this.#seconds >= SECONDS.deep;
    this.#progress.value = progressOf(study, this.#seconds);
    this.#progress.style.visibility = this.#isRunning ? "" : "hidden";
    if (this.#failure) {
      const again = button("Try again", () => this.#restart(this.#seconds));
      fill(this.#tally, html("p.error", this.#failure), again);
    } else fill(this.#tally, verdicts.some(Boolean) && [errorsOf("south"), errorsOf("north")]);
  }

  #nextError() {
    const errors = this.#mainLine.filter((node) => this.#verdictOn(node)?.isError);
    const from = this.#retried?.ply ?? this.#place;
    return pick(this.state, (errors.find(({ ply }) => ply > from) ?? errors[0]).id);
  }

  // What is said beside the board

  onShow() {
    const { state } = this;
    const { node, game, sideLine } = state;
    const [verdict, retried] = [this.#verdictOn(node), this.#retried];
    this.#retried = retried;
    if (!sideLine) this.#place = node.branches()[0]?.parent?.ply ?? node.ply;
    this.#review();
    this.#summarise();
    this.#gauge.set(sideLine ? null : (verdict?.score.chance ?? null));
    if (retried) return sideLine ? this.#tellRetry() : this.#inviteRetry(retried);
    if (sideLine) {
      state.set({ arrows: [[game.frames[state.ply + 1]?.route, "other"]] });
      return say(state, "calm", "The engine's line", "", notes(state));
    }
    if (verdict) return this.#explain(node, verdict);
    if (node.branches().length)
      return say(state, "calm", node.move, "Only the main line is reviewed.", notes(state));
    if (game.moves.length) return this.#introduce();
    const importer = primary("Import a record", () => offerImport("report"));
    say(state, "calm", "No moves to review yet", "", actions(importer));
  }

  #introduce() {
    const { state } = this;
    const { study, game } = state;
    const verdicts = verdictsOf(study);
    const losing = this.#mainLine.find((node) => this.#verdictOn(node)?.lostTheGame);
    const result = study.tree.ending ? `${resultText(study.tree.ending)}. ` : "";
    const facts = `${result}Rules: ${rulesText(game.rules)}. ${fitting(game.fits)}`;
    const loser = losing && capital(game.frames[losing.ply - 1].turn);
    const label = `${loser} ${verdicts.every(isSettled) ? "lost the game" : "seems to have lost"} with`;
    const extras = [
      losing &&
        chips(label, [html("button.chip", { onclick: () => pick(state, losing.id) }, losing.move)]),
      notes(state),
    ];
    if (this.#failure) say(state, "bad", "The review has stopped", facts, extras);
    else if (!this.#isRunning) say(state, "calm", "The review is ready", facts, extras);
    else if (!verdicts.every(Boolean)) say(state, "busy", "Reviewing…", facts, extras);
    else say(state, "busy", "Refining the review…", "What is faint may still change.", extras);
  }

  /**
   * @param {TreeNode} node
   * @param {Verdict} verdict
   */
  #explain(node, verdict) {
    const { state } = this;
    const { isError, judgement, refutation, held, lostTheGame } = verdict;
    const before = node.parent ?? node;
    const better = held.map(({ moves, score }) =>
      html(
        "button.chip",
        { title: score && scoreText(score), onclick: () => explore(state, before, moves, 1) },
        moves[0],
      ),
    );
    const reply = refutation?.moves.slice(0, verdict.allowsWin ? undefined : REPLY_PLIES);
    const usualTone = lostTheGame ? "bad" : judgement === "best" ? "good" : "calm";
    state.set({ arrows: [[refutation?.route, "threat"]] });
    say(
      state,
      isError ? ERRORS[judgement].tone : usualTone,
      title(node.move, verdict),
      consequence(verdict),
      !isSettled(verdict) && html("p.quiet", "Not settled yet: a longer search may change this."),
      reply && chips("Reply:", lineChips(state, node, reply)),
      chips(judgement === "missed win" ? "Winning:" : "Better:", better),
      isError && actions(primary("Retry", () => this.#retry(node), "T")),
      notes(state),
    );
  }

  // A second try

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

  /** A review opens before the set-ups, and should not seem to ask for one. */
  mayArrange() {
    return Boolean(this.#retried) || this.state.atEnd;
  }

  mayMove() {
    return !(this.#retried && this.state.sideLine);
  }

  /** @type {(text: string, seen?: number) => Promise<unknown>} */
  async onMove(text, seen) {
    const { state } = this;
    const error = this.#retried;
    const verdict = error && this.#verdictOn(error);
    if (!error || !verdict) return play(state, text, seen);
    const { start, rules, moves } = await checkMove(state, text);
    this.#secondTry = null;
    await explore(state, state.node, moves.slice(-1), 1, seen);
    if (!state.isOpen) return;
    try {
      this.#secondTry = await retry({ start, rules, moves }, error.move, verdict);
    } catch (refusal) {
      await pick(state, state.node.id);
      throw refusal;
    }
    state.set({ study: state.study });
  }

  #tellRetry() {
    const { state } = this;
    const [{ move }, verdict] = [state.frame, this.#secondTry];
    if (!verdict) return say(state, "busy", `Checking ${move}…`);
    const { holds } = verdict;
    const again = button("Try again", () => pick(state, state.node.id), {
      key: "T",
      kind: holds ? "plain" : "primary",
    });
    const onward = button("Next error", () => this.#nextError(), {
      kind: holds ? "primary" : "plain",
    });
    state.set({ arrows: [[verdict.refutation?.route, "threat"]] });
    this.#gauge.set(verdict.score.chance);
    const heading = `${move} ${holds ? "holds" : "does not hold"}`;
    say(state, holds ? "good" : "bad", heading, consequence(verdict), actions(again, onward));
  }
}

/** @type {(label: string, buttons: HTMLElement[]) => HTMLElement | false} */
const chips = (label, buttons) =>
  buttons.length > 0 && html("div.row.chips", html("span.quiet", label), buttons);
