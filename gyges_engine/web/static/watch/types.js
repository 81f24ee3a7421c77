// @ts-check
// The shapes of the server's account of a match. This module holds types only.

/** @import { Frame, Line, Score, Side } from "../types.js" */

/**
 * What an engine said of its move. The score is South's.
 * @typedef {object} Report
 * @property {Side} side
 * @property {Score | null} score
 * @property {number | null} depth
 * @property {number} seconds
 */

/**
 * @typedef {object} MatchGame
 * @property {number} number
 * @property {Record<Side, string>} names
 * @property {Line} line
 * @property {Report[]} reports One for each move.
 * @property {{result: string, termination: string, reason: string}} [ending]
 */

/** @typedef {MatchGame & {frame: Frame}} LiveGame */

/** @typedef {{number: number, names: Record<Side, string>, result: string, termination: string, plies: number}} Heading */

/** @typedef {{name: string, wins: number, draws: number, losses: number, rating: string | null}} Standing */

/**
 * @typedef {object} Match
 * @property {string} rules
 * @property {number} played
 * @property {number | null} planned
 * @property {Standing[]} engines The best first.
 * @property {[string, string][]} facts The statistics of a match between two engines.
 * @property {LiveGame[]} live
 * @property {Heading[]} finished One page of them, the latest first.
 * @property {boolean} hasOlder
 * @property {MatchGame | null} game The one that was asked for.
 */

export {};
