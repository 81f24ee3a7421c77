// @ts-check
// Watch: a match as it is played. The board follows the games under way, until one is picked.

/** @import { Match, MatchGame } from "../types.js" */

import { tool } from "../controls.js";
import { capital, html } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { Table } from "../parts/table.js";
import { whoWon } from "../parts/wording.js";
import { ask, reasonOf } from "../server.js";
import { Overview } from "../watch/overview.js";
import { ScoreChart } from "../watch/scores.js";

const POLL_MS = 500;
/** How long a game that has ended stays on the board before the next is followed. */
const LINGER_MS = 2000;

export class Watch {
  #table = new Table(this);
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
    this.#table.layout({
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
    this.#table.board.setPieces([]);
    do {
      if (!document.hidden) await this.#refresh();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } while (this.element.isConnected);
  }

  onShow() {
    const [table, game] = [this.#table, this.#game];
    if (!game) return;
    const { number, names, reports, ending } = game;
    table.setPlayers(names, {}, ending && { ...ending, winner: null });
    this.#chart.draw(names, reports, table.ply);
    this.#follow.disabled = this.#picked === null && table.atEnd;
    if (!ending) return table.say("busy", `Game ${number}`, `${names.south} – ${names.north}`);
    const { result, termination, reason } = ending;
    const why = reason ? `${capital(termination)}: ${reason}.` : `It ended by ${termination}.`;
    table.say("calm", `Game ${number}: ${whoWon(result)}`, why);
  }

  /** @param {number | null} number */
  #choose(number) {
    this.#picked = number;
    this.#seenAt = 0;
    showAddress(number ? `#/watch?game=${number}` : "#/watch");
    this.#table.goTo(Infinity);
    scrollTo({ top: 0 });
    return this.#refresh();
  }

  /** @param {string} view */
  #openIn(view) {
    if (!this.#game) return;
    const { number, names, line, ending } = this.#game;
    const tags = { Round: String(number), White: names.south, Black: names.north };
    const end = ending && { Result: ending.result, Termination: ending.termination };
    visit(gameLink(view, line, this.#table.ply), { tags: { ...tags, ...end } });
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
      this.#table.say("bad", "There is nothing to show", `${capital(reasonOf(refusal))}.`);
    }
  }

  /**
   * The game to go on to, if it is time to leave the one on the board.
   * @param {Match} match
   */
  #toFollow({ game, live, finished }) {
    if (this.#picked !== null) return undefined;
    const isHeld = game && !(game.ending && this.#game?.ending && this.#table.atEnd);
    if (isHeld || (game && performance.now() - this.#seenAt < LINGER_MS)) return undefined;
    return (live[0] ?? (this.#page ? game : finished[0]))?.number;
  }

  /** @param {Match | null} match */
  async #show(match) {
    const [table, before] = [this.#table, this.#game];
    const game = match?.game ?? null;
    if (match) this.#overview.show(match, game?.number ?? null, this.#page);
    else this.#overview.element.hidden = true;
    if (!game) {
      this.#game = null;
      const awaited = match ? (this.#picked ? `game ${this.#picked}` : "a game") : "the match";
      return table.say("busy", `Waiting for ${awaited}`, "It will appear here by itself.");
    }
    const isSame = game.number === before?.number;
    if (
      isSame &&
      JSON.stringify([game.line, game.ending]) === JSON.stringify([before.line, before.ending])
    ) {
      this.#follow.disabled = this.#picked === null && table.atEnd;
      return;
    }
    const described = await table.fetch(game.line);
    if (!described) return;
    // The referee knows of endings that the rules do not, such as a forfeit.
    const outcome = game.ending ? { winner: null, ...described.outcome, ...game.ending } : null;
    const isLookingBack = isSame && !table.atEnd;
    const hasMoved = isSame && !isLookingBack && described.moves.length > table.ply;
    [this.#game, this.#seenAt] = [game, performance.now()];
    table.display(
      { ...described, outcome },
      isLookingBack ? table.ply : Infinity,
      hasMoved ? 0 : undefined,
    );
  }
}
