// @ts-check
// The shapes of what the server sends. This module holds types only, and no page loads it.

/** @typedef {"south" | "north"} Side */

/**
 * A move as it is drawn.
 * @typedef {object} Route
 * @property {string} move
 * @property {number} start
 * @property {number[][]} legs The squares stepped on, up to each landing.
 * @property {number | null} drop
 */

/**
 * A route as far as one landing. On a piece, `drops` has the squares that it may be put on.
 * @typedef {Route & {drops: number[]}} Landing
 */

/**
 * A position, with the move that led to it.
 * @typedef {object} Frame
 * @property {string} position
 * @property {number[]} cells The size on each square, or 0.
 * @property {Side} turn
 * @property {boolean} inSetup
 * @property {number[]} setupSquares Where the side to move may set up.
 * @property {Partial<Record<Side, number>>} baseLines
 * @property {number[]} starts The pieces that can move.
 * @property {Route | null} win A goal move for the side to move.
 * @property {Route[]} threats Goal moves for the other side, if it were to move.
 * @property {string} [move]
 * @property {Route | null} [route] A set-up has none.
 * @property {number | null} [scorer] The size of the piece in the goal.
 */

/** @typedef {{start: string, rules: string, moves: string[]}} Line */

/** @typedef {{winner: Side | null, termination: string, result: string}} Outcome */

/**
 * A line, described ply by ply. `fits` has the rule sets that allow it, and `fault` says why it
 * was cut short.
 * @typedef {Line & {frames: Frame[], outcome: Outcome | null, fits: string[], fault: string | null}} Game
 */

/**
 * South's score: `cp`, or else a proven `winner`, who needs at most so many `plies`. With `exact`,
 * no fewer will do. A score that is only a `bound` has no `chance`.
 * @typedef {object} Score
 * @property {number} [cp]
 * @property {Side} [winner]
 * @property {number} [plies]
 * @property {boolean} [exact]
 * @property {"lower" | "upper"} [bound]
 * @property {number} [chance]
 */

/**
 * @typedef {object} EngineLine
 * @property {string[]} moves
 * @property {Route | null} route Of the first move.
 * @property {Score | null} score
 * @property {number[]} passes The indices of the moves that leave the board as it was.
 * @property {boolean} repeats It ends in a repetition.
 */

/**
 * `proven` is a proven result in words.
 * @typedef {{move: string, rank: number, of: number, chance: number, tier: string, nodes: number, proven: string | null}} BookMove
 */

/**
 * The engine's opinion of a move. Only `text` and `seconds` are stored; the rest follows from them.
 * @typedef {object} Verdict
 * @property {string} text
 * @property {number | null} seconds For a move, in its latest pass, unless it was imported.
 * @property {string} judgement
 * @property {boolean} isError
 * @property {Score & {chance: number}} score
 * @property {(Score & {chance: number}) | null} before What the best move was worth.
 * @property {boolean} isProven No search can change the judgement.
 * @property {boolean} lostTheGame
 * @property {{name: string, sentence: string} | null} difficulty
 * @property {boolean} allowsWin
 * @property {EngineLine | null} refutation
 * @property {EngineLine[]} held
 * @property {BookMove | null} book
 * @property {BookMove | null} bookBest
 * @property {string | null} proven What is proven of a set-up, in words.
 */

/** @typedef {{result: string, termination: string}} Ending */

/**
 * A node of a study. They come as a list: the root first, and each one after its parent and its
 * elder siblings.
 * @typedef {object} NodeFields
 * @property {number} id
 * @property {number | null} [parent]
 * @property {string} [move]
 * @property {string} [written] The move with the bounces that its player chose, if it has any.
 * @property {string} [comment]
 * @property {string} [startingComment]
 * @property {number[]} [marks] PGN's numbers.
 * @property {Ending | null} [ending] The result of the game that ends here. That of the root is
 *   the study's result wherever its main line ends, unless it ends in a goal or has its own.
 * @property {Verdict} [verdict]
 * @property {boolean} [isPass] It is not stored.
 */

/** @typedef {{start: string, rules: string, tags: Record<string, string>, nodes: NodeFields[]}} StudyFields */

/** @typedef {{engineSide: Side | null, level: number, seconds: number, rules: string}} Settings */

/**
 * What an engine said of its move. The score is South's.
 * @typedef {object} Report
 * @property {Side} side
 * @property {Score | null} score
 * @property {number | null} depth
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

/**
 * A part of the page that an address opens.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {import("./table/state.js").State} [state]
 * @property {(fields: URLSearchParams) => unknown} open Once that has resolved, a move can be made.
 * @property {() => unknown} [onReturn] The person is back from another tab or window.
 * @property {(event: KeyboardEvent) => void} [onKey] A key that no control has taken.
 */

export {};
