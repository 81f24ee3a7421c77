// @ts-check
// What can be trained: the shipped puzzles, a file of more, or the errors in the stored games.

/** @import { Line, Route, Side, Verdict } from "../types.js" */

import { capital, counted } from "../dom.js";
import { consequence } from "../parts/verdicts.js";
import { ask, search } from "../server.js";
import { retry } from "../study/reviewing.js";

/**
 * What follows a person's move. With a `defence`, the exercise goes on.
 * @typedef {{isRight: boolean, defence?: string, text?: string, threat?: Route | null}} Judgement
 */

/**
 * @typedef {object} Exercise
 * @property {string} key Its name among those that are solved, since its number may change.
 * @property {Line} line The moves before the person's first.
 * @property {Record<string, string>} facets Its value for each filter.
 * @property {(side: Side, plies: number) => [string, string]} task After so many plies of a try.
 * @property {(line: Line) => Promise<Judgement>} judge
 * @property {(line: Line) => Promise<Route>} hint
 * @property {string} [game] The link to the review that it comes from.
 */

/**
 * `options` are values with their labels. `usual` is chosen at first, or else any value will do.
 * @typedef {{name: string, label: string, options: [string, string][], usual?: string}} Filter
 * @typedef {{kind: "game" | "study", key: string, players: string[]}} Unreviewed
 * @typedef {{exercises: Exercise[], filters: Filter[], unreviewed?: Unreviewed[], seconds?: number}} Collection
 */

const GRADES = ["Easy", "Fair", "Tricky", "Hard", "Very hard"];
const DIFFICULTIES = ["obvious", "easy", "hard", "very hard", "engine only"];

/** @param {string} player An unnamed one is whoever plays the engine here. */
export const playerName = (player) => player || "You";

/**
 * @param {{rules: string} | {file: string}} source
 * @returns {Promise<Collection>}
 */
export async function loadPuzzles(source) {
  /** @type {{start: string, rules: string, plies: number, grade: number}[]} */
  const puzzles = await ask("puzzles", source);
  /** @type {(name: "plies" | "grade", label: (value: number) => string) => [string, string][]} */
  const options = (name, label) =>
    [...new Set(puzzles.map((puzzle) => puzzle[name]))]
      .sort((one, other) => one - other)
      .map((value) => [`${value}`, label(value)]);
  /** @param {number} plies */
  const moves = (plies) => counted((plies + 1) / 2, "move");
  return {
    filters: [
      {
        name: "grade",
        label: "Difficulty",
        options: options("grade", (grade) => GRADES[grade - 1]),
      },
      { name: "plies", label: "Length", options: options("plies", moves) },
    ],
    exercises: puzzles.map(({ start, rules, plies, grade }) => ({
      key: `${rules} ${start}`,
      line: { start, rules, moves: [] },
      facets: { grade: `${grade}`, plies: `${plies}` },
      task: (side, played) =>
        played
          ? ["Right. Keep going", `Reach the goal within ${moves(plies - played)}.`]
          : [
              `${capital(side)} to play and win`,
              `Reach the goal in ${moves(plies)}, whatever the defence.`,
            ],
      async judge(line) {
        const { wins, defence } = await search("judge", { ...source, ...line });
        return { isRight: wins, defence, text: wins ? "" : "It does not force a win in time." };
      },
      hint: (line) => search("hint", { ...source, ...line }),
    })),
  };
}

/**
 * @typedef {Line & {player: string, position: string, error: string, verdict: Verdict, study: string, node: number}} OwnError
 * @returns {Promise<Collection>} Easiest first.
 */
export async function loadErrors() {
  /** @type {{errors: OwnError[], unreviewed: Unreviewed[], seconds: number}} */
  const { errors, unreviewed, seconds } = await ask("own errors");
  /** @param {OwnError} error */
  const rank = ({ verdict }) => DIFFICULTIES.indexOf(verdict.difficulty?.name ?? "hard");
  const games = new Map(errors.map(({ player, study }) => [`${player} ${study}`, player]));
  const appearances = [...games.values(), ...unreviewed.flatMap(({ players }) => players)].map(
    playerName,
  );
  /** @param {string} name */
  const count = (name) => appearances.filter((each) => each === name).length;
  const players = [...new Set(appearances)].sort((one, other) => count(other) - count(one));
  return {
    unreviewed,
    seconds,
    filters: [
      {
        name: "player",
        label: "Player",
        options: players.map((name) => [name, name]),
        usual: players[0],
      },
      {
        name: "difficulty",
        label: "Difficulty",
        options: DIFFICULTIES.map((name) => [name, capital(name)]),
      },
    ],
    exercises: errors.toSorted((one, other) => rank(one) - rank(other)).map(exerciseOf),
  };
}

/**
 * @param {OwnError} own
 * @returns {Exercise}
 */
function exerciseOf({ start, rules, moves, position, player, error, verdict, study, node }) {
  return {
    key: `${rules} ${position} ${error}`,
    line: { start, rules, moves },
    facets: { player: playerName(player), difficulty: verdict.difficulty?.name ?? "" },
    game: `#/report?study=${encodeURIComponent(study)}&node=${node}`,
    task: (side) => [
      `${capital(side)} to play and ${verdict.judgement === "missed win" ? "win" : "do better"}`,
      `The game went on with ${error}. ${verdict.difficulty?.sentence ?? ""}`,
    ],
    async judge(line) {
      const tried = await retry(line, error, verdict);
      return { isRight: tried.holds, text: consequence(tried), threat: tried.refutation?.route };
    },
    hint: async () => /** @type {Route} */ (verdict.held[0].route),
  };
}
