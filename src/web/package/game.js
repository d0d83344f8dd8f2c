// Games, and reading them.

import * as check from "./check.js";
import { rules } from "./rules.js";

/** @import { Color, MoveTally } from "./types.js" */

/** @type {(game: Game) => string} */
let sourceOf;
/** @type {(state: unknown) => Game} */
let gameIn;
/** Tells the constructor that a state follows. */
const READY = Symbol();

/** A start position and the legal moves played from it. */
export class Game {
  /**
   * What `src/web/game.rs` says of the game. It is replaced, and never changed.
   * @type {{
   *   text: string, transcript: string, board: string, black: string, white: string, turn: Color,
   *   moves: string[], legalMoves: string[], result: number | null, date: string | null,
   *   event: string | null, blackName: string | null, whiteName: string | null,
   * }}
   */
  #state;

  static {
    sourceOf = (game) => game.#state.text;
    gameIn = (state) => Reflect.construct(Game, [[READY, state]]);
  }

  /** @param {string} [text] One game or board in any of Montano's text formats, such as "f5d6". */
  constructor(text = "") {
    const isReady = Array.isArray(text) && text[0] === READY;
    this.#state = isReady ? text[1] : rules("readGame", check.text("a game's text", text));
  }

  /**
   * A game that starts from these discs. Bit 0 is a1, bit 1 is b1, and bit 63 is h8.
   * @param {bigint} black
   * @param {bigint} white
   * @param {Color} [turn]
   */
  static fromBitboards(black, white, turn = "black") {
    const side = check.text("turn", turn).toLowerCase();
    if (side !== "black" && side !== "white") {
      throw check.refusal("turn", '"black" or "white"', turn, RangeError);
    }
    const discs = [check.bits("black", black), check.bits("white", white)];
    return new Game(rules("fromBitboards", ...discs, side === "black"));
  }

  /**
   * Plays a square such as "f5", or "pass". An illegal move throws, and changes nothing.
   * @param {string | null} move
   */
  play(move) {
    if (move === null) throw new Error("null is no move; a finished game has none");
    this.#change("play", check.text("a move", move));
  }

  /** Takes back the last move or pass, and returns it. */
  undo() {
    const { moves } = this.#state;
    this.#change("undo");
    return moves[moves.length - 1];
  }

  /**
   * @param {string} name
   * @param {...string} args
   */
  #change(name, ...args) {
    const { text, date, event } = this.#state;
    this.#state = { ...rules(name, text, ...args), date, event };
  }

  /** The moves and passes so far. */
  get moves() {
    return [...this.#state.moves];
  }

  /** What `play` accepts now: squares, or only "pass", or nothing once the game is over. */
  get legalMoves() {
    return [...this.#state.legalMoves];
  }

  /** Whether neither side can place a disc. */
  get isOver() {
    return this.#state.legalMoves.length === 0;
  }

  get turn() {
    return this.#state.turn;
  }

  /** Black's discs. Bit 0 is a1, bit 1 is b1, and bit 63 is h8. */
  get black() {
    return BigInt(this.#state.black);
  }

  /** White's discs, like `black`. */
  get white() {
    return BigInt(this.#state.white);
  }

  /** The 64 cells from a1, b1 to h8 as X (Black), O or -, then a space and the side to move. */
  get board() {
    return this.#state.board;
  }

  /** Black's final lead in discs: that on the board if the game is over, or else the file's. */
  get result() {
    return this.#state.result;
  }

  get blackName() {
    return this.#state.blackName;
  }

  get whiteName() {
    return this.#state.whiteName;
  }

  /** It is spelled as in the file. */
  get date() {
    return this.#state.date;
  }

  get event() {
    return this.#state.event;
  }

  /** A game that can change without this one. */
  copy() {
    return gameIn(this.#state);
  }

  /** The moves, after the start if that is not the usual one. `new Game` reads this back. */
  toString() {
    return this.#state.transcript;
  }

  /**
   * The object of `montano convert --to json`. `new Game(JSON.stringify(game))` reads it back.
   * @returns {Record<string, unknown>}
   */
  toJSON() {
    const { text, date, event } = this.#state;
    return { date: date ?? undefined, event: event ?? undefined, ...JSON.parse(text) };
  }

  /** @private */
  [Symbol.for("nodejs.util.inspect.custom")]() {
    return `Game('${this}')`;
  }
}

/**
 * The text that stands for a game in a call.
 * @param {Game | string} game
 * @param {string} [name]
 */
export function textOf(game, name = "the game") {
  if (typeof game === "string") return game;
  if (game instanceof Game) return sourceOf(game);
  throw check.refusal(name, "a Game or its text", game);
}

/** @param {Iterable<Game | string>} games */
export function textsOf(games) {
  if (typeof games === "string" || typeof games?.[Symbol.iterator] !== "function") {
    throw check.refusal("games", "a list of games", games);
  }
  return Array.from(games, (game, place) => textOf(game, `games[${place}]`));
}

/**
 * Every game in the contents of a file, in any of Montano's formats. A game that cannot be read
 * throws. Whatever is passed over or uncertain gives a warning, by default on the console.
 * @param {string | ArrayBuffer | Uint8Array} contents
 * @param {{ onWarning?: (warning: string) => void }} [options]
 * @returns {Game[]}
 */
export function readGames(contents, options = {}) {
  const { onWarning } = check.options(options, ["onWarning"]);
  check.optionalFunction("onWarning", onWarning);
  let bytes = contents;
  if (bytes instanceof ArrayBuffer) bytes = new Uint8Array(bytes);
  if (bytes instanceof Uint8Array) {
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
    if (marked) bytes = new TextDecoder(marked).decode(bytes);
  }
  if (typeof bytes === "string") bytes = new TextEncoder().encode(bytes);
  if (!(bytes instanceof Uint8Array)) {
    throw check.refusal("a file's contents", "a string, ArrayBuffer or Uint8Array", contents);
  }
  const { states, warnings } = rules("readGames", bytes);
  for (const warning of warnings) (onWarning ?? console.warn)(warning);
  return states.map(gameIn);
}

/**
 * The moves that were played in a position in these games, the most played first. It finds the
 * position whichever way a board was turned, and by whatever order of moves it arose.
 * @param {Game | string} position
 * @param {Iterable<Game | string>} games
 * @returns {MoveTally[]}
 */
export function explore(position, games) {
  return rules("explore", textOf(position, "the position"), textsOf(games));
}
