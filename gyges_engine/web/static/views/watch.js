// @ts-check
// Watch: a match as it is played. The board follows the games under way, until one is picked.

/** @import { Match, MatchGame } from "../types.js" */

import { tool } from "../controls.js";
import { capital, html, same } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { whoWon } from "../parts/wording.js";
import { ask, reasonOf } from "../server.js";
import { describe } from "../table/fetching.js";
import { layout } from "../table/layout.js";
import { showGame, step } from "../table/navigation.js";
import { State } from "../table/state.js";
import { say } from "../table/status.js";
import { Overview } from "../watch/overview.js";
import { ScoreChart } from "../watch/scores.js";

const POLL_MS = 500;
/** How long a game that has ended stays on the board before the next is followed. */
const LINGER_MS = 2000;

export class Watch {
  /** @type {State} */
  state = new State(this);
  #chart = new ScoreChart();
  #overview = new Overview({
    choose: (number) => this.#choose(number),
    turnTo: (page) => {
      this.#page = page;
      this.#refresh();
    },
  });
  #follow = tool("Follow live", "play", () => this.#choose(null), "L");
  element = html(
    "div.watch",
    layout(this.state, {
      above: this.#chart.element,
      tools: [
        this.#follow,
        tool("Analyse", "search", () => this.#openIn("analyse")),
        tool("Review", "chart", () => this.#openIn("report")),
      ],
    }),
    this.#overview.element,
  );

  /** @type {number | null} The game that was picked. With none, the board follows the match. */
  #picked = null;
  /** @type {MatchGame | null} The game on the board. */
  #game = null;
  #seenAt = 0;
  #page = 0;
  #refreshes = 0;

  /** @param {URLSearchParams} fields */
  async open(fields) {
    this.#picked = Number.parseInt(fields.get("game") ?? "", 10) || null;
    do {
      if (!document.hidden) await this.#refresh();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } while (this.element.isConnected);
  }

  onShow() {
    const [state, game] = [this.state, this.#game];
    if (!game) return;
    const { number, names, reports, ending } = game;
    const { score } = this.#overview;
    state.set({ players: { south: { name: names.south }, north: { name: names.north } } });
    this.#chart.draw(names, reports, state.ply);
    this.#follow.disabled = this.#picked === null && state.atEnd;
    if (!ending)
      return say(state, "busy", `Game ${number}`, `${names.south} – ${names.north}`, score);
    const { result, termination, reason } = ending;
    const why = reason ? `${capital(termination)}: ${reason}.` : `It ended by ${termination}.`;
    say(state, "calm", `Game ${number}: ${whoWon(result)}`, why, score);
  }

  /** @param {number | null} number */
  #choose(number) {
    this.#picked = number;
    this.#seenAt = 0;
    showAddress(number ? `#/watch?game=${number}` : "#/watch");
    if (this.state.isSet) step(this.state, Infinity);
    scrollTo({ top: 0 });
    return this.#refresh();
  }

  /** @param {string} view */
  #openIn(view) {
    if (!this.#game) return;
    const { number, names, line, ending } = this.#game;
    const tags = { Round: String(number), White: names.south, Black: names.north };
    const end = ending && { Result: ending.result, Termination: ending.termination };
    visit(gameLink(view, line, this.state.ply), { tags: { ...tags, ...end } });
  }

  async #refresh() {
    const refresh = ++this.#refreshes;
    /** @type {(game?: number) => Promise<Match | null>} */
    const askFor = (game) => ask("match", { game, page: this.#page });
    try {
      const asked = this.#picked ?? this.#game?.number;
      let match = await askFor(asked);
      const next = match && this.#toFollow(match);
      if (next && next !== asked) match = await askFor(next);
      if (refresh === this.#refreshes && this.element.isConnected) await this.#show(match);
    } catch (refusal) {
      this.#game = null;
      say(this.state, "bad", "There is nothing to show", `${capital(reasonOf(refusal))}.`);
    }
  }

  /**
   * The game to go on to, if it is time to leave the one on the board.
   * @param {Match} match
   */
  #toFollow({ game, live, finished }) {
    if (this.#picked !== null) return undefined;
    const isHeld = game && !(game.ending && this.#game?.ending && this.state.atEnd);
    if (isHeld || (game && performance.now() - this.#seenAt < LINGER_MS)) return undefined;
    return (live[0] ?? (this.#page ? game : finished[0]))?.number;
  }

  /** @param {Match | null} match */
  async #show(match) {
    const [state, before] = [this.state, this.#game];
    const game = match?.game ?? null;
    if (match) this.#overview.show(match, game?.number ?? null, this.#page);
    else this.#overview.element.hidden = true;
    if (!game) {
      this.#game = null;
      const awaited = match ? (this.#picked ? `game ${this.#picked}` : "a game") : "the match";
      return say(state, "busy", `Waiting for ${awaited}`, "It will appear here by itself.");
    }
    const isSame = game.number === before?.number;
    if (isSame && same([game.line, game.ending], [before.line, before.ending])) {
      this.#follow.disabled = this.#picked === null && state.atEnd;
      return;
    }
    const refresh = this.#refreshes;
    const described = await describe(game.line);
    if (refresh !== this.#refreshes) return;
    // The referee knows of endings that the rules do not, such as a forfeit.
    const outcome = game.ending ? { winner: null, ...described.outcome, ...game.ending } : null;
    const isLookingBack = isSame && !state.atEnd;
    const hasMoved = isSame && !isLookingBack && described.moves.length > state.ply;
    [this.#game, this.#seenAt] = [game, performance.now()];
    const ply = isLookingBack ? state.ply : Infinity;
    showGame(state, { ...described, outcome }, { ply, seen: hasMoved ? 0 : undefined });
  }
}
