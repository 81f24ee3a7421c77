// @ts-check
// Choosing among a collection's exercises, and keeping count of those that are solved.

/** @import { Collection, Exercise } from "./collections.js" */

import { menu } from "../controls.js";
import { fill, html } from "../dom.js";
import { announce } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { ask, reasonOf } from "../server.js";

export class Picker {
  /** @type {Collection} */
  collection = { exercises: [], filters: [] };
  /** @type {Record<string, string>} The value of each filter, or "" for any. */
  chosen = {};
  /** @type {Exercise | undefined} */
  current;
  /** @type {Set<string>} */
  #solved = new Set();
  #onPick;
  /** @type {HTMLInputElement} */
  #number = html("input", {
    type: "number",
    min: 1,
    "aria-label": "Puzzle number",
    onchange: () => this.#goToNumber(),
  });
  #tick = html("b.tick", { title: "Solved", hidden: true }, "✓");
  #filters = html("div.filters");
  #progress = html("div.progress");

  /**
   * @param {HTMLElement} source The menu of collections.
   * @param {(exercise: Exercise | undefined) => unknown} onPick
   */
  constructor(source, onPick) {
    this.#onPick = onPick;
    const number = html("label", html("b", "Puzzle"), this.#number, this.#tick);
    this.element = html("div.picker", number, source, this.#filters, this.#progress);
  }

  /**
   * Offer a collection. Returns the exercise that an address names, if there is one.
   * @param {Collection} collection
   * @param {URLSearchParams} fields
   */
  offer(collection, fields) {
    this.collection = collection;
    const menus = collection.filters.map(({ name, label, options, usual = "" }) => {
      const values = ["", ...options.map(([value]) => value)];
      this.chosen[name] = values.find((value) => value === fields.get(name)) ?? usual;
      /** @type {[string, string][]} */
      const all = [["", `Any ${label.toLowerCase()}`], ...options];
      return menu(
        label,
        (value) => {
          this.chosen[name] = value;
          this.#onPick(this.firstOpen());
        },
        all.map(([value, text]) =>
          html("option", { value, selected: value === this.chosen[name] }, text),
        ),
      );
    });
    fill(this.#filters, menus);
    return this.#offered[Number.parseInt(fields.get("number") ?? "", 10) - 1];
  }

  /** The fields of an address that leads to the current exercise. */
  get fields() {
    const filters = this.collection.filters.filter(({ name, usual }) => this.chosen[name] || usual);
    const chosen = Object.fromEntries(filters.map(({ name }) => [name, this.chosen[name]]));
    return { ...chosen, number: `${this.#index + 1}` };
  }

  get #offered() {
    const wanted = Object.entries(this.chosen).filter(([, value]) => value);
    return this.collection.exercises.filter(({ facets }) =>
      wanted.every(([name, value]) => facets[name] === value),
    );
  }

  get #index() {
    return this.current ? this.#offered.indexOf(this.current) : -1;
  }

  /** @returns {Exercise | undefined} The first that is unsolved, or else the first. */
  firstOpen() {
    const offered = this.#offered;
    return offered.find(({ key }) => !this.#solved.has(key)) ?? offered[0];
  }

  /** @param {1 | -1} step */
  go(step) {
    const offered = this.#offered;
    return this.#onPick(offered.at((this.#index + step) % offered.length));
  }

  /**
   * The store keeps the progress. The browser keeps only what the store has yet to take.
   * @param {string[]} solved
   */
  async record(...solved) {
    const unsent = [...recall("solved", /** @type {string[]} */ ([])), ...solved];
    remember("solved", unsent);
    try {
      this.#solved = new Set(await ask("solved", { puzzles: unsent }));
      remember("solved", null);
    } catch (refusal) {
      this.#solved = new Set([...this.#solved, ...unsent]);
      announce(reasonOf(refusal), "trouble");
    }
    this.draw();
  }

  draw() {
    const offered = this.#offered;
    const { length } = offered;
    const solved = offered.filter(({ key }) => this.#solved.has(key)).length;
    Object.assign(this.#number, { max: length, value: this.#index + 1 || "", disabled: !length });
    this.#tick.hidden = !this.#solved.has(this.current?.key ?? "");
    fill(
      this.#progress,
      html("progress", { max: length || 1, value: solved, "aria-label": "Solved" }),
      html("small.quiet.whole", `${solved} of ${length} solved`),
    );
  }

  #goToNumber() {
    const exercise = this.#offered[this.#number.valueAsNumber - 1];
    if (exercise) return this.#onPick(exercise);
    announce(`The puzzles go from 1 to ${this.#offered.length}.`, "trouble");
    return this.draw();
  }
}
