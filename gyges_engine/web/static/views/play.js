// @ts-check
// A game against the engine, or between two people. It is stored after every move.

/** @import { Game, Outcome, Settings, Side } from "../types.js" */

import { opponent } from "../board/geometry.js";
import { actions, button, confirmThen, primary, tool } from "../controls.js";
import { capital } from "../dom.js";
import { engine, engineReady, playable } from "../engine.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { askSettings, usualSettings } from "../parts/new-game.js";
import { PlayedGame } from "../parts/played-game.js";
import { showSaved } from "../parts/saved-games.js";
import { share } from "../parts/share.js";
import { ending } from "../parts/wording.js";
import { thisTab } from "../preferences.js";
import { rulesText } from "../rule-sets.js";
import { ask, reasonOf, search, stopSearch } from "../server.js";
import { checkMove } from "../table/fetching.js";
import { layout } from "../table/layout.js";
import { loadGame, redraw, showGame, takeSeat } from "../table/navigation.js";
import { State } from "../table/state.js";
import { offerReturn, say } from "../table/status.js";
import { holdInput, isInDialog } from "../taps.js";

const HINT_SECONDS = 1;

/** @param {Settings} settings */
export const startGame = (settings, start = "startpos", takeBack = true) =>
  visit(PlayedGame.begin(settings, start, takeBack).link);

export class Play {
  /** @type {State} */
  state = new State(this);
  #game = new PlayedGame(usualSettings());
  /** @type {number | null} The ply of a careless move that its player has let stand. */
  #letStand = null;
  /** @type {number | null} The ply at which the engine has taken a careless move back. */
  #secondThought = null;
  #tools = {
    hint: tool("Hint", "hint", () => this.#hint(), "H"),
    undo: tool("Undo", "undo", () => this.#undo(), "U"),
    redo: tool("Redo", "redo", () => this.#goBack(null), "O"),
    resign: tool("Resign", "flag", () => this.#offerResignation()),
    share: tool("Share", "share", () => share(this.state, ask("game as study", this.#game.fields))),
    games: tool("Games", "list", () =>
      showSaved(
        (kind, key) => kind === "game" && key === this.#game.key && startGame(usualSettings()),
      ),
    ),
    new: tool("New", "plus", () => askSettings(startGame), "N"),
  };
  element = layout(this.state, { tools: Object.values(this.#tools) });

  /** @param {URLSearchParams} fields */
  async open(fields) {
    await this.#take(await PlayedGame.open(fields));
    engineReady.then(() => this.#meetEngine());
  }

  async #meetEngine() {
    const game = this.#game;
    if (!this.state.isOpen || !this.state.isSet) return;
    this.#namePlayers();
    if (!game.engineSide || game.moves.length || this.state.isBusy) return;
    if (playable(game.rules) === game.rules) return;
    game.rules = playable(game.rules);
    await this.#show();
  }

  async onReturn() {
    const game = this.#game;
    if (!(await game.isStale()) || game !== this.#game || this.state.isBusy || isInDialog()) return;
    await this.#catchUp();
    holdInput();
  }

  /** @param {PlayedGame} game */
  #take(game) {
    this.#game = game;
    this.state.set({ manner: { takeBack: game.takeBack } });
    this.#letStand = this.#secondThought = null;
    takeSeat(this.state, game.key, game.engineSide === "south" ? "north" : "south");
    return this.#show();
  }

  async #show() {
    const { link, line, ending } = this.#game;
    if (this.state.isOpen) showAddress(link);
    await loadGame(this.state, line, { ending });
  }

  async #catchUp() {
    this.state.set({ pending: true });
    const game = await PlayedGame.load(this.#game.key).catch((refusal) => {
      redraw(this.state);
      throw refusal;
    });
    const change = game ? "changed elsewhere, and is shown as it stands" : "deleted";
    announce(`That game has been ${change}.`);
    await this.#take(game ?? PlayedGame.begin(usualSettings()));
  }

  /** @returns {Outcome | null} */
  get #outcome() {
    return this.#game.ending ?? this.state.game.outcome;
  }

  /** Whether the game has ended by a resignation, or otherwise than by its moves. */
  get #wasGivenUp() {
    return Boolean(this.#game.ending && !this.state.game.outcome);
  }

  /** @returns {Side | null} The side that has just left a win, if it may take that back. */
  get #carelessSide() {
    const { frames } = this.state.game;
    const { move, win, turn } = frames[frames.length - 1];
    return move && win && this.#game.takeBack ? opponent(turn) : null;
  }

  /** A person has just left a win, and has not yet said whether the move stands. */
  get #mayTakeBack() {
    const side = this.#carelessSide;
    const stands = this.#letStand === this.state.game.moves.length;
    return side !== null && side !== this.#game.engineSide && !stands;
  }

  /** The ply at which a person last had the move, or -1. */
  get #undoPly() {
    const earlier = this.state.game.frames.slice(0, -1);
    return earlier.findLastIndex(({ turn }) => turn !== this.#game.engineSide);
  }

  mayMove() {
    const { atEnd, frame } = this.state;
    return atEnd && !this.#outcome && !this.#mayTakeBack && frame.turn !== this.#game.engineSide;
  }

  /** @type {(text: string, seen?: number) => Promise<void>} */
  async onMove(text, seen) {
    await this.#store(await checkMove(this.state, text), null, seen);
  }

  undoneMove() {
    return this.#game.undoneMove(this.state.ply);
  }

  onShow() {
    const { state } = this;
    stopSearch();
    this.#namePlayers();
    this.#tools.hint.disabled = !this.mayMove() || state.frame.inSetup;
    this.#tools.undo.disabled = this.#undoPly < 0 && !this.#wasGivenUp;
    this.#tools.redo.disabled = !this.#game.isUndone;
    this.#tools.resign.disabled = Boolean(this.#outcome) || !state.game.moves.length;
    if (!state.atEnd) offerReturn(state);
    else if (this.#outcome) this.#showEnd(this.#outcome);
    else if (this.#mayTakeBack) this.#offerTakeBack();
    else if (!this.mayMove()) this.#letEngineMove();
    else if (this.#engineWasCareless) this.#offerMercy();
    else this.#prompt();
  }

  get #engineWasCareless() {
    return this.#carelessSide !== null && this.#carelessSide === this.#game.engineSide;
  }

  #namePlayers() {
    const { engineSide, level } = this.#game;
    const machine = { name: engine.name, detail: engine.levels && `level ${level}` };
    const players = engineSide && {
      [engineSide]: machine,
      [opponent(engineSide)]: { name: "You" },
    };
    this.state.set({ players: players ?? {} });
  }

  /** The button stays for as long as it is a person's turn, whatever else is said. */
  #choices() {
    const takeBack = () => {
      this.#secondThought = this.state.ply - 1;
      return this.#takeBack();
    };
    return this.#engineWasCareless && actions(button("Let it take back", takeBack, { key: "T" }));
  }

  #takeBack() {
    const { game, isBusy } = this.state;
    const [moves, frames] = [game.moves.slice(0, -1), game.frames.slice(0, -1)];
    if (!isBusy) return this.#store({ ...game, moves, frames, outcome: null }, null);
  }

  #prompt() {
    const { frame, game } = this.state;
    const mover = this.#game.engineSide ? "Your" : `${capital(frame.turn)}'s`;
    const rows = frame.setupSquares.length > 6 ? "any squares of two rows" : "the first row";
    const advice = frame.inSetup
      ? `Two pieces of each size go on ${rows}, in any order.`
      : "Move a piece from the marked base line.";
    const title = `${mover} ${frame.inSetup ? "set-up" : "move"}`;
    say(this.state, "calm", title, `${advice} Rules: ${rulesText(game.rules)}.`, this.#choices());
  }

  #offerTakeBack() {
    const { state } = this;
    const { win, turn } = state.frame;
    const playOn = () => {
      if (state.isBusy) return;
      this.#letStand = state.ply;
      redraw(state);
    };
    state.set({ arrows: [[win, "threat"]] });
    say(
      state,
      "warn",
      "That leaves a win",
      `${capital(turn)} would score with ${win?.move}. The rules allow the move to be taken back.`,
      actions(
        primary("Take it back", () => this.#takeBack(), "T"),
        button("Play on", playOn, { key: "P" }),
      ),
    );
  }

  /** The engine has left a win, and the person says whether it may take that move back. */
  #offerMercy() {
    const { state } = this;
    const { win } = state.frame;
    const text = `Score with ${win?.move}, or let it take the move back, as the rules allow.`;
    state.set({ arrows: [[win, "best"]] });
    say(state, "good", "The engine has left you a win", text, this.#choices());
  }

  /** @param {Outcome} outcome */
  #showEnd(outcome) {
    const { state } = this;
    const { winner, termination } = outcome;
    const { key, settings, start, takeBack, fields } = this.#game;
    const review = () => {
      thisTab.remember("seat.study", state.bottom);
      visit(gameLink("report", state.line()), { played: fields, key });
    };
    if (termination === "no defence") state.set({ arrows: [[state.frame.threats[0], "threat"]] });
    say(
      state,
      winner ? (winner === settings.engineSide ? "bad" : "good") : "calm",
      ...ending(outcome),
      actions(
        primary("Review the game", review),
        button("Play again", () => startGame(settings, start, takeBack)),
      ),
    );
  }

  async #letEngineMove() {
    const { state } = this;
    const { frame } = state;
    const { level, seconds } = this.#game;
    const careful = state.ply === this.#secondThought;
    say(state, "busy", "The engine is thinking…", `Rules: ${rulesText(state.game.rules)}.`);
    try {
      const { move } = await search("best", { ...state.line(), level, seconds, careful });
      await state.motion;
      const isAwaited = () => state.frame === frame && state.isOpen && !state.isBusy;
      const game = isAwaited() && (await checkMove(state, move));
      if (game && isAwaited() && !this.#outcome) await this.#store(game, null, 0);
    } catch (refusal) {
      const retry = actions(primary("Try again", () => redraw(state)));
      say(state, "bad", "The engine could not move", reasonOf(refusal), retry);
    }
  }

  async #hint() {
    const { state } = this;
    say(state, "busy", "Looking for a good move…", "", this.#choices());
    try {
      const { route } = await search("best", { ...state.line(), seconds: HINT_SECONDS });
      state.set({ arrows: [[route, "best"]] });
      say(state, "calm", "Hint", `The engine would play ${route.move}.`, this.#choices());
    } catch (refusal) {
      say(state, "bad", "There is no hint", reasonOf(refusal), this.#choices());
    }
  }

  /** Withdraw a resignation, or else go back to where a person last chose a move. */
  #undo() {
    return this.#goBack(this.#wasGivenUp ? this.#game.moves.length : this.#undoPly);
  }

  /** @param {number | null} ply */
  #goBack(ply) {
    if (this.state.isBusy) return;
    stopSearch();
    this.#letStand = this.#secondThought = null;
    this.#game.undoneTo = ply;
    return this.#show();
  }

  #offerResignation() {
    const { engineSide } = this.#game;
    const { frames } = this.state.game;
    const { turn } = frames[frames.length - 1];
    // After a careless move, its player resigns, though the other side is to move.
    const side = engineSide ? opponent(engineSide) : (this.#carelessSide ?? turn);
    const result = side === "north" ? "1-0" : "0-1";
    const outcome = { winner: opponent(side), termination: "resignation", result };
    const question = engineSide ? "Resign this game?" : `Resign for ${capital(side)}?`;
    confirmThen(question, "Resign", async () => {
      // The engine goes on while the question is open.
      if (this.state.isBusy) await this.state.next("game");
      if (this.#outcome) return announce("The game is over already.");
      await this.#store(this.state.game, outcome);
    });
  }

  /**
   * The game is stored before it is shown, so whatever has been seen is safe.
   * @param {Game} game
   * @param {Outcome | null} resignation
   * @param {number} [seen]
   */
  async #store(game, resignation, seen) {
    const [{ state }, played] = [this, this.#game];
    state.set({ pending: true });
    const isCurrent = played.change(game, resignation);
    if (state.isOpen) {
      stopSearch();
      showAddress(played.link);
    }
    if (await isCurrent) showGame(state, game, { seen, ending: resignation });
    else await this.#catchUp();
  }
}
