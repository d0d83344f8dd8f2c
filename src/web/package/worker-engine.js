// The engine that searches in a worker.
//
// A busy worker hears no message, and memory shared with it would need special HTTP headers. So an
// abort ends the worker, and a spare one takes over.

import * as check from "./check.js";
import { fetchFiles } from "./files.js";
import * as requests from "./requests.js";
import { Thread } from "./thread.js";
import { until, watched } from "./watch.js";

/** @import { Game } from "./game.js" */
/** @import { BookMove, GameReview, Hint, MoveReview } from "./types.js" */
/** @import { CallOptions, DownloadProgress, EngineOptions, SearchProgress } from "./types.js" */

/** @typedef {(progress: DownloadProgress | SearchProgress) => void} Tell */

/** An `Engine` whose calls return promises, and take turns in a worker. It fetches what it needs. */
export class WorkerEngine {
  #settings;
  #lifetime = new AbortController();
  /** Settles once all earlier calls have. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Thread | undefined} */
  #thread;
  /** It has its scripts already, which could take long on a slow network. @type {Thread | undefined} */
  #spare;

  /** @param {EngineOptions | string} [options] The options, or only the level. */
  constructor(options = {}) {
    this.#settings = requests.settingsOf(options);
  }

  get level() {
    return this.#settings.level;
  }

  /**
   * The move that this level plays: a square, "pass", or null if the game is over.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<string | null>}
   */
  async bestMove(game, options = {}) {
    return (await this.chooseMove(game, options)).move;
  }

  /**
   * Like `bestMove`, with the move's score and the play that the level expects.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<Hint>}
   */
  async chooseMove(game, options = {}) {
    return this.#ask(requests.chooseMove(game), options);
  }

  /**
   * The `count` best moves, best first; by default all. A finished game has none.
   * @param {Game | string} game
   * @param {number} [count]
   * @param {CallOptions} [options]
   * @returns {Promise<Hint[]>}
   */
  async hints(game, count, options = {}) {
    return this.#ask(requests.hints(game, count), options);
  }

  /**
   * The result of perfect play, whatever the level and limits, and however long that takes.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<Hint>}
   */
  async solve(game, options = {}) {
    return this.#ask(requests.solve(game), options);
  }

  /**
   * Like `solve`, but proves only a win, draw or loss, which is quicker. The score is +1, 0 or -1.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<Hint>}
   */
  async solveOutcome(game, options = {}) {
    return this.#ask(requests.solveOutcome(game), options);
  }

  /**
   * Master's static evaluation, without any search.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<number>}
   */
  async evaluate(game, options = {}) {
    return this.#ask(requests.evaluate(game), options);
  }

  /**
   * The moves that the book knows, best first. A position outside the book has none.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<BookMove[]>}
   */
  async bookMoves(game, options = {}) {
    return this.#ask(requests.bookMoves(game), options);
  }

  /**
   * Judges each disc that was placed. Without limits, a game takes several seconds.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<MoveReview[]>}
   */
  async review(game, options = {}) {
    return this.#ask(requests.review(game), options);
  }

  /**
   * Like `review`, with the worst moves, the deciding move, and people's verdicts and traps.
   * @param {Game | string} game
   * @param {number} [given] The first moves that were dealt; by default those that its file names.
   * @param {CallOptions} [options]
   * @returns {Promise<GameReview>}
   */
  async reviewGame(game, given, options = {}) {
    return this.#ask(requests.reviewGame(this.#settings.need, game, given), options);
  }

  /**
   * The chance that a tournament player chooses each legal move, the likeliest first. The player
   * is this engine's level if that is a human one, and otherwise human-50.
   * @param {Game | string} game
   * @param {CallOptions} [options]
   * @returns {Promise<Record<string, number>>}
   */
  async probabilities(game, options = {}) {
    return Object.fromEntries(await this.#ask(requests.probabilities(game), options));
  }

  /**
   * The best move and score of each position, in order. With `exact`, each is solved.
   * @param {Iterable<Game | string>} games
   * @param {CallOptions & { exact?: boolean }} [options]
   * @returns {Promise<Hint[]>}
   */
  async scoreBatch(games, options = {}) {
    const { exact, ...rest } = check.options(options, ["exact", "signal", "onProgress"]);
    return this.#ask(requests.scoreBatch(games, { exact }), rest);
  }

  /**
   * Forgets all earlier searches, and restarts the clock of `gameTime`.
   * @param {CallOptions} [options]
   */
  async newGame(options = {}) {
    await this.#ask(requests.newGame(), options);
  }

  /** Ends the worker and frees its memory. All open and later calls reject with an AbortError. */
  close() {
    const closed = new DOMException("the engine has been closed", "AbortError");
    this.#lifetime.abort(closed);
    this.#thread?.end(closed);
    this.#spare?.end(closed);
  }

  /**
   * @param {requests.Request} request
   * @param {CallOptions} options
   */
  async #ask(request, options) {
    /** @type {(signal: AbortSignal, tell: Tell) => Promise<string>} */
    const inTurn = (signal, tell) => {
      const answer = this.#queue.then(() => this.#run(request, signal, tell, !!options.signal));
      this.#queue = answer.catch(() => {});
      return answer;
    };
    return JSON.parse(await watched(options, inTurn));
  }

  /**
   * @param {requests.Request} request
   * @param {AbortSignal} signal
   * @param {Tell} tell
   * @param {boolean} mayAbort
   */
  async #run({ name, args, need }, signal, tell, mayAbort) {
    const goOn = () => [signal, this.#lifetime.signal].forEach((stop) => stop.throwIfAborted());
    goOn();
    const needed = requests.greaterNeed(this.#settings.need, need);
    // The download outlives an aborted call, as the next call would begin it again.
    await until(signal, fetchFiles(needed, this.#lifetime.signal, tell));
    goOn();
    const thread = this.#liveThread();
    await until(signal, thread.prepare(this.#settings.args, needed));
    goOn();
    const answer = thread.ask({ name, args }, tell);
    if (mayAbort) this.#spare ??= new Thread();
    try {
      return await until(signal, answer);
    } finally {
      if (signal.aborted) thread.end(new Error("its search was aborted"));
    }
  }

  #liveThread() {
    if (this.#thread && !this.#thread.failure) return this.#thread;
    this.#thread = this.#spare && !this.#spare.failure ? this.#spare : new Thread();
    this.#spare = undefined;
    return this.#thread;
  }
}
