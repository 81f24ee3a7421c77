// @ts-check
// The engine's report on a study's main line: a graph, each error with what it allowed, and a
// second try. The verdicts are stored with the study, so a review goes on where it was left.

/** @import { TreeNode } from "../study/tree.js" */
/** @import { Frame, Side, Verdict } from "../types.js" */

import { actions, button, primary, tool } from "../controls.js";
import { fill, html } from "../dom.js";
import { Gauge } from "../parts/gauge.js";
import { Graph } from "../parts/graph.js";
import { consequence, ERRORS, tally, title } from "../parts/verdicts.js";
import { fitting, resultText, scoreText } from "../parts/wording.js";
import { rulesText } from "../rule-sets.js";
import { reasonOf, search, stopSearch } from "../server.js";
import { StudyTable } from "../study/study-table.js";

const SECONDS = { quick: 0.25, deep: 2 };

export class Review {
  /** @type {StudyTable} */
  table = new StudyTable(this, "report");
  /** The length of a search, once Deeper has been pressed. */
  #wanted = 0;
  /** The main line that is being reviewed, or whose review has failed. */
  #underWay = "";
  #failure = "";
  /** @type {TreeNode | null} The error that is being tried again. */
  #retried = null;
  #gauge = new Gauge();
  #graph = new Graph((/** @type {number} */ ply) => this.table.pick(this.#mainLine[ply]?.id));
  #tally = html("div.tally");
  #next = tool("Next error", "forward", () => this.#nextError(), "N");
  #deeper = tool("Deeper", "search", () => this.#restart(SECONDS.deep));
  element = this.table.layout({
    gauge: this.#gauge.element,
    above: html("div.report", this.#graph.element, this.#tally),
    tools: [
      this.#next,
      this.#deeper,
      tool("Analyse", "chart", () => this.table.openIn("analyse")),
      this.table.tools.import,
      tool("Share", "share", () => this.#share()),
      this.table.tools.games,
      this.table.tools.new,
    ],
  });

  /** @param {URLSearchParams} fields */
  open(fields) {
    if (!fields.has("ply")) fields.set("ply", "0");
    return this.table.open(fields, { start: "startpos", rules: "classic", moves: [] });
  }

  onReturn = () => this.table.catchUp();

  get #mainLine() {
    return this.table.study.tree.root.line();
  }

  /** @param {TreeNode} node */
  #verdictOn({ id }) {
    return this.table.study.verdicts.get(id);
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
    const { study } = this.table;
    const [nodes, seconds, [first]] = [this.#mainLine, this.#seconds, this.#due];
    const subject = JSON.stringify([study.rules, seconds, nodes.map(({ id, move }) => [id, move])]);
    if (subject === this.#underWay) return;
    stopSearch();
    this.#underWay = first ? subject : "";
    this.#failure = "";
    if (!first) return;
    /** @param {{ply: number, verdict: Verdict}} report */
    const take = ({ ply, verdict }) => {
      study.judge(nodes[ply], verdict);
      this.table.refresh();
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
    this.table.show();
  }

  #summarise() {
    const { table } = this;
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
      const parity = table.game.frames[0].turn === side ? 0 : 1;
      return tally(
        side,
        judged.filter((_, index) => index % 2 === parity),
      );
    };
    this.#graph.draw(nodes.length, judged.map(point));
    this.#graph.select(table.node.branches()[0]?.parent?.ply ?? table.node.ply);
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

  #share() {
    const [all, left] = [this.#mainLine.length - 1, this.#due.length];
    const warning = `The review is not finished: it has covered ${all - left} of ${all} plies.`;
    this.table.share(left ? warning : undefined);
  }

  #nextError() {
    const errors = this.#mainLine.filter((node) => this.#verdictOn(node)?.isError);
    const { node, sideLine } = this.table;
    const from = this.#retried?.ply ?? node.ply + (sideLine ? 1 : 0);
    return this.table.pick((errors.find(({ ply }) => ply > from) ?? errors[0]).id);
  }

  onShow() {
    const { table } = this;
    const { node, game } = table;
    const verdict = this.#verdictOn(node);
    if (this.#retried?.parent !== node || table.sideLine) this.#retried = null;
    this.#review();
    this.#summarise();
    this.#gauge.set(table.sideLine ? null : (verdict?.score.chance ?? null));
    if (this.#retried) return this.#inviteRetry(this.#retried);
    if (table.sideLine) {
      table.board.point([[game.frames[table.ply + 1]?.route, "other"]]);
      return table.say("calm", "The engine's line", "", table.notes());
    }
    if (verdict) return this.#explain(node, verdict);
    if (node.branches().length)
      return table.say("calm", node.move, "Only the main line is reviewed.", table.notes());
    if (!game.moves.length) {
      const importer = primary("Import a record", () => table.offerImport());
      return table.say("calm", "No moves to review yet", "", actions(importer));
    }
    const { ending } = table.study.tree.end;
    const result = ending ? `${resultText(ending)}. ` : "";
    const ready = !this.#due.length;
    table.say(
      ready ? "calm" : "busy",
      ready ? "The review is ready" : "Reviewing…",
      `${result}Rules: ${rulesText(game.rules)}. ${fitting(game.fits)}`,
      table.notes(),
    );
  }

  /**
   * @param {TreeNode} node
   * @param {Verdict} verdict
   */
  #explain(node, verdict) {
    const { table } = this;
    const { isError, judgement, refutation, held } = verdict;
    const before = node.parent ?? node;
    const retry = primary("Retry", () => this.#retry(node), "T");
    retry.disabled = this.#due.length > 0; // It would stop the review.
    const better = held.map(({ moves, score }) =>
      html(
        "button.chip",
        { title: score && scoreText(score), onclick: () => table.explore(before, moves, 1) },
        moves[0],
      ),
    );
    table.board.point([[refutation?.route, "threat"]]);
    table.say(
      isError ? ERRORS[judgement].tone : judgement === "best" ? "good" : "calm",
      title(node.move, verdict),
      consequence(verdict),
      refutation && chips("Reply:", table.lineChips(node, refutation.moves)),
      isError && chips(judgement === "missed win" ? "Winning:" : "Better:", better),
      isError && actions(retry),
      table.notes(),
    );
  }

  /** @param {TreeNode} node */
  #retry(node) {
    this.#retried = node;
    return this.table.pick((node.parent ?? node).id);
  }

  /** @param {TreeNode} node */
  #inviteRetry({ id, move }) {
    const giveUp = button("Show the answer", () => this.table.pick(id));
    const text = `The game went on with ${move}.`;
    this.table.say("calm", "Find a better move", text, actions(giveUp));
  }

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return this.#retried ? this.#tryAgain(this.#retried, text, seen) : this.table.play(text, seen);
  }

  /**
   * A second try is reviewed like any move, unless the review has already judged its board.
   * @param {TreeNode} error
   * @param {string} text
   * @param {number} [seen]
   */
  async #tryAgain(error, text, seen) {
    const { table } = this;
    const { board, frame } = table;
    const marked = this.#verdictOn(error);
    const { frames, start, rules, moves } = await table.checkMove(text);
    const [played, after] = [table.game.frames[error.ply], frames[error.ply]];
    if (table.frame !== frame) return;
    board.use(null);
    board.show(after);
    if (after.route) board.animate(after.route, seen);
    if (marked && after.position === played?.position) return this.#tellRetry(after, marked);
    const held = marked?.held.find(({ moves }) => moves[0] === after.move);
    if (marked && held?.score?.chance !== undefined) {
      const score = { ...held.score, chance: held.score.chance };
      const good = { isError: false, allowsWin: false, refutation: null, score };
      return this.#tellRetry(after, { ...marked, ...good });
    }
    table.say("busy", `Checking ${after.move}…`);
    const question = { start, rules, moves, seconds: this.#seconds, first: error.ply };
    try {
      await search("review", question, ({ verdict }) => this.#tellRetry(after, verdict));
    } catch (refusal) {
      table.show();
      throw refusal;
    }
  }

  /**
   * @param {Frame} after
   * @param {Verdict} verdict
   */
  #tellRetry({ move }, verdict) {
    const { table } = this;
    const failed = verdict.isError || verdict.allowsWin;
    const again = button("Try again", () => table.show(), {
      key: "T",
      kind: failed ? "primary" : "plain",
    });
    const onward = button("Next error", () => this.#nextError(), {
      kind: failed ? "plain" : "primary",
    });
    table.board.point([[verdict.refutation?.route, "threat"]]);
    this.#gauge.set(verdict.score.chance);
    table.say(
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
