// The engine that searches on the caller's thread.

import { fetchFiles, filesFor } from "./files.js";
import { Core, crash, instantiate, isCrash } from "./instance.js";
import * as requests from "./requests.js";
import { rules } from "./rules.js";
import { watched } from "./watch.js";

/** @import { Game } from "./game.js" */
/** @import { BookMove, GameReview, Hint, MoveReview } from "./types.js" */
/** @import { CallOptions, DownloadProgress, EngineOptions } from "./types.js" */

/**
 * The names of all levels.
 * @returns {string[]}
 */
export function levels() {
  return rules("levels");
}

/**
 * Fetches what a level needs to play, or without a level all that any call needs. An `Engine` in a
 * page cannot wait for that itself. After a failure, it can be called again.
 * @param {string} [level]
 * @param {CallOptions<DownloadProgress>} [options]
 * @returns {Promise<void>}
 */
export function download(level, options = {}) {
  return watched(options, async (signal, tell) => {
    await fetchFiles("rules", signal, tell);
    await fetchFiles(level == null ? "people" : requests.levelNamed(level).needs, signal, tell);
  });
}

/**
 * Runs the searches of `montano bench`.
 * @returns {{ nodes: number, seconds: number }}
 */
export function bench() {
  const exports = instantiate(filesFor("weights"));
  const start = performance.now();
  return { nodes: Number(exports.bench()), seconds: (performance.now() - start) / 1000 };
}

/** Chooses, scores and reviews moves at one level. Each call blocks until it has its answer. */
export class Engine {
  #settings;
  /** @type {Core | undefined} */
  #core;
  /** The files that the core has. @type {Set<string>} */
  #known = new Set();

  /** @param {EngineOptions | string} [options] The options, or only the level. */
  constructor(options = {}) {
    this.#settings = requests.settingsOf(options);
    this.#prepare(this.#settings.need);
  }

  get level() {
    return this.#settings.level;
  }

  /**
   * The move that this level plays: a square, "pass", or null if the game is over.
   * @param {Game | string} game
   * @returns {string | null}
   */
  bestMove(game) {
    return this.chooseMove(game).move;
  }

  /**
   * Like `bestMove`, with the move's score and the play that the level expects.
   * @param {Game | string} game
   * @returns {Hint}
   */
  chooseMove(game) {
    return this.#ask(requests.chooseMove(game));
  }

  /**
   * The `count` best moves, best first; by default all. A finished game has none.
   * @param {Game | string} game
   * @param {number} [count]
   * @returns {Hint[]}
   */
  hints(game, count) {
    return this.#ask(requests.hints(game, count));
  }

  /**
   * The result of perfect play, whatever the level and limits, and however long that takes.
   * @param {Game | string} game
   * @returns {Hint}
   */
  solve(game) {
    return this.#ask(requests.solve(game));
  }

  /**
   * Like `solve`, but proves only a win, draw or loss, which is quicker. The score is +1, 0 or -1.
   * @param {Game | string} game
   * @returns {Hint}
   */
  solveOutcome(game) {
    return this.#ask(requests.solveOutcome(game));
  }

  /**
   * Master's static evaluation, without any search.
   * @param {Game | string} game
   * @returns {number}
   */
  evaluate(game) {
    return this.#ask(requests.evaluate(game));
  }

  /**
   * The moves that the book knows, best first. A position outside the book has none.
   * @param {Game | string} game
   * @returns {BookMove[]}
   */
  bookMoves(game) {
    return this.#ask(requests.bookMoves(game));
  }

  /**
   * Judges each disc that was placed. Without limits, a game takes several seconds.
   * @param {Game | string} game
   * @returns {MoveReview[]}
   */
  review(game) {
    return this.#ask(requests.review(game));
  }

  /**
   * Like `review`, with the worst moves, the deciding move, and people's verdicts and traps.
   * @param {Game | string} game
   * @param {number} [given] The first moves that were dealt; by default those that its file names.
   * @returns {GameReview}
   */
  reviewGame(game, given) {
    return this.#ask(requests.reviewGame(this.#settings.need, game, given));
  }

  /**
   * The chance that a tournament player chooses each legal move, the likeliest first. The player
   * is this engine's level if that is a human one, and otherwise human-50.
   * @param {Game | string} game
   * @returns {Record<string, number>}
   */
  probabilities(game) {
    return Object.fromEntries(this.#ask(requests.probabilities(game)));
  }

  /**
   * The best move and score of each position, in order. With `exact`, each is solved.
   * @param {Iterable<Game | string>} games
   * @param {{ exact?: boolean }} [options]
   * @returns {Hint[]}
   */
  scoreBatch(games, options = {}) {
    return this.#ask(requests.scoreBatch(games, options));
  }

  /** Forgets all earlier searches, and restarts the clock of `gameTime`. */
  newGame() {
    this.#ask(requests.newGame());
  }

  /** @param {import("./files.js").Need} need */
  #prepare(need) {
    const files = filesFor(requests.greaterNeed(this.#settings.need, need), this.#known);
    const core = (this.#core ??= new Core(this.#settings.args));
    this.#guarded(() => core.prepare(files));
    files.forEach(([name]) => this.#known.add(name));
    return core;
  }

  /** @param {requests.Request} request */
  #ask({ name, args, need }) {
    const core = this.#prepare(need);
    return JSON.parse(this.#guarded(() => core.call(name, args)));
  }

  /**
   * After a crash, the next call starts the engine anew.
   * @template T
   * @param {() => T} work
   */
  #guarded(work) {
    try {
      return work();
    } catch (error) {
      if (!isCrash(error)) throw error;
      this.#core = undefined;
      this.#known.clear();
      throw crash(error);
    }
  }
}
