// @ts-check
// Puzzles: win by force against the longest defence, or do better than in a stored game.

/** @import { Exercise } from "../puzzles/collections.js" */

import { actions, button, menu, primary, tool } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce, during } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { loadErrors, loadPuzzles, playerName } from "../puzzles/collections.js";
import { fileTitle, manageFiles, reviewAll } from "../puzzles/dialogs.js";
import { Picker } from "../puzzles/picker.js";
import { ask, reasonOf, stopSearch } from "../server.js";
import { layout } from "../table/layout.js";
import { loadGame } from "../table/navigation.js";
import { State } from "../table/state.js";
import { offerReturn, say } from "../table/status.js";

/** A collection's name is the field of an address that leads to it. */
const [CLASSIC, OWN_ERRORS] = ["rules=classic", "from=games"];
const EMPTY_TABLE = { start: "standard", rules: "classic", moves: [] };

/** @param {string} file */
const fileSource = (file) => `${new URLSearchParams({ file })}`;

export class Puzzles {
  /** @type {State} */
  state = new State(this);
  #source = CLASSIC;
  /** @type {string[]} */
  #files = [];
  #hints = 0;
  #sources = menu("Collection", (source) => visit(`#/puzzles?${source}`));
  /** @type {Picker} */
  #picker = new Picker(this.#sources, (exercise) => this.#begin(exercise));
  #hint = tool("Hint", "hint", () => this.#giveHint(), "H");
  #tools = [
    tool("Restart", "undo", () => this.#begin(this.#picker.current), "U"),
    tool("Analyse", "chart", () => visit(gameLink("analyse", this.state.line(), this.state.ply))),
    tool("Previous", "back", () => this.#picker.go(-1)),
    tool("Next", "forward", () => this.#picker.go(1), "N"),
  ];
  element = layout(this.state, {
    above: this.#picker.element,
    tools: [this.#hint, this.#tools, tool("Files", "open", () => this.#manageFiles())],
  });

  /** @param {URLSearchParams} fields */
  async open(fields) {
    const picker = this.#picker;
    this.#files = await ask("puzzle files");
    this.#chooseSource(fields);
    const [collection] = await Promise.all([this.#load(), picker.record()]);
    if (!this.state.isOpen) return;
    const asked = picker.offer(collection, fields);
    const moves = (fields.get("moves") ?? "").split(",").filter(Boolean);
    await (asked ? this.#begin(asked, moves) : this.#begin(picker.firstOpen()));
    during(ask("solver"), "Preparing the solver. The first time, this takes a while.");
  }

  onReturn = () => this.#picker.record();

  /** @param {URLSearchParams} fields */
  #chooseSource(fields) {
    const titles = new Map([
      [CLASSIC, "Classic"],
      ["rules=modern", "Modern"],
      [OWN_ERRORS, "Errors in my games"],
      ...this.#files.map((file) => /** @type {const} */ ([fileSource(file), fileTitle(file)])),
    ]);
    const named = [...fields].map((field) => `${new URLSearchParams([field])}`);
    const wishes = [...named, recall("puzzleSource", `rules=${recall("puzzleRules", "")}`)];
    this.#source = wishes.find((wish) => titles.has(wish)) ?? CLASSIC;
    remember("puzzleSource", this.#source);
    const options = [...titles].map(([value, title]) =>
      html("option", { value, selected: value === this.#source }, title),
    );
    fill(this.#sources, options);
  }

  async #load() {
    const [[name, value]] = new URLSearchParams(this.#source);
    try {
      if (this.#source === OWN_ERRORS) return await loadErrors();
      return await loadPuzzles(name === "file" ? { file: value } : { rules: value });
    } catch (refusal) {
      announce(reasonOf(refusal), "trouble");
      return { exercises: [], filters: [] };
    }
  }

  #manageFiles() {
    manageFiles(this.#files, (file) =>
      visit(`#/puzzles?${file ? fileSource(file) : this.#source}`),
    );
  }

  /**
   * @param {Exercise | undefined} exercise
   * @param {string[]} tried The moves of an attempt that is taken up again.
   */
  async #begin(exercise, tried = []) {
    const { state } = this;
    const line = exercise?.line ?? EMPTY_TABLE;
    stopSearch();
    this.#picker.current = exercise;
    this.#picker.draw();
    await loadGame(state, { ...line, moves: [...line.moves, ...tried] }, { salvage: true });
    if (!state.isBusy) state.set({ bottom: state.game.frames[line.moves.length].turn });
  }

  /** The moves since the exercise began. */
  get #tried() {
    return this.state.game.moves.slice(this.#picker.current?.line.moves.length);
  }

  mayMove() {
    return Boolean(this.#picker.current) && this.state.atEnd && this.#tried.length % 2 === 0;
  }

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return loadGame(this.state, this.state.line(Infinity, text), { seen });
  }

  onShow() {
    const { state } = this;
    const [exercise, tried] = [this.#picker.current, this.#tried];
    const attempt = tried.length ? `&moves=${tried.join(",")}` : "";
    stopSearch();
    showAddress(`#/puzzles?${this.#source}&${new URLSearchParams(this.#picker.fields)}${attempt}`);
    this.#hints = 0;
    this.#hint.disabled = !this.mayMove();
    for (const each of this.#tools) each.disabled = !exercise;
    const solver = exercise && state.game.frames[exercise.line.moves.length].turn;
    state.set({ players: solver ? { [solver]: { name: "You" } } : {} });
    if (!exercise || !solver) this.#sayThereIsNone();
    else if (!state.atEnd) offerReturn(state);
    else if (!this.mayMove()) this.#judge(exercise);
    else {
      const [title, text] = exercise.task(solver, tried.length);
      say(state, tried.length ? "good" : "calm", title, text, this.#offerReview());
    }
  }

  #sayThereIsNone() {
    const offer = this.#offerReview();
    if (this.#source !== OWN_ERRORS || (this.#picker.collection.exercises.length && !offer))
      return say(this.state, "calm", "No puzzle is of this kind", "Choose another below.");
    const text = offer
      ? "They come from the reviews of your games."
      : "Finish a game, or import some in Review. Their errors then come here.";
    say(this.state, "calm", "No errors to train yet", text, offer);
  }

  /** A button for the chosen player's games that have no review. */
  #offerReview() {
    const { collection, chosen } = this.#picker;
    const { unreviewed = [], seconds = 0 } = collection;
    const games = unreviewed.filter(
      ({ players }) => !chosen.player || players.map(playerName).includes(chosen.player),
    );
    const again = `#/puzzles?${OWN_ERRORS}&${new URLSearchParams(chosen)}`;
    const start = () => reviewAll(games, seconds, () => visit(again));
    return (
      games.length > 0 && actions(button(`Review ${counted(games.length, "new game")}`, start))
    );
  }

  /** @param {Exercise} exercise */
  async #judge(exercise) {
    const { state } = this;
    const { frame } = state;
    const { game } = exercise;
    const again = primary("Try again", () => loadGame(state, state.line(-1)), "T");
    const review = game && button("See the review", () => visit(game));
    say(state, "busy", "Checking…");
    const judgement = await exercise.judge(state.line()).catch(reasonOf);
    if (typeof judgement === "string")
      return say(state, "bad", "No verdict", judgement, actions(again));
    const { isRight, defence, text, threat } = judgement;
    if (defence) {
      await state.motion;
      if (state.frame === frame && !state.isBusy)
        await loadGame(state, state.line(Infinity, defence), { seen: 0 });
    } else if (isRight) {
      const next = primary("Next puzzle", () => this.#picker.go(1));
      say(state, "good", "Solved", text, actions(next, review));
      await this.#picker.record(exercise.key);
    } else {
      const fault = frame.win ? `${capital(frame.turn)} would score with ${frame.win.move}.` : text;
      state.set({ arrows: [[frame.win ?? threat, "threat"]] });
      say(state, "bad", `${frame.move} is not the move`, fault, actions(again, review));
    }
  }

  /** First the piece, and when asked again, its move. */
  async #giveHint() {
    const { state } = this;
    const route = await this.#picker.current?.hint(state.line());
    if (!route) return;
    if (this.#hints++) {
      state.set({ arrows: [[route, "best"]] });
      say(state, "calm", "Hint", `Play ${route.move}.`);
    } else {
      state.set({ marks: [[route.start, "hinted"]] });
      const advice = `Move the piece on ${route.move.slice(0, 2)}. Ask again to see the move.`;
      say(state, "calm", "Hint", advice);
    }
  }
}
