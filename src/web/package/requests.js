// The settings and the calls of both kinds of engine, checked and ready for `src/web/engine.rs`.

import * as check from "./check.js";
import { textOf, textsOf } from "./game.js";
import { rules } from "./rules.js";

/** @import { Need } from "./files.js" */
/** @import { Game } from "./game.js" */
/** @import { EngineOptions } from "./types.js" */

/** @typedef {{ name: string, args: unknown[], need: Need }} Request */

const OPTIONS = "level depth nodes moveTime gameTime hashMegabytes seed useBook".split(" ");
const DEFAULT_HASH_MEGABYTES = 32;

/**
 * @param {string} name
 * @returns {{ name: string, needs: Need }}
 */
export function levelNamed(name) {
  return rules("level", check.text("the level", name));
}

/** @param {EngineOptions | string} given */
export function settingsOf(given) {
  const options = typeof given === "string" ? { level: given } : check.options(given, OPTIONS);
  const { depth, nodes, moveTime, gameTime, hashMegabytes, seed, useBook } = options;
  const level = levelNamed(options.level ?? "master");
  const args = [
    level.name,
    depth == null ? null : check.whole("depth", depth, 1, 64),
    nodes == null ? null : check.whole("nodes", nodes, 1, Number.MAX_SAFE_INTEGER),
    moveTime == null ? null : check.seconds("moveTime", moveTime),
    gameTime == null ? null : check.seconds("gameTime", gameTime),
    check.whole("hashMegabytes", hashMegabytes ?? DEFAULT_HASH_MEGABYTES, 1, 1024),
    seed == null ? null : check.bits("seed", seed),
    check.flag("useBook", useBook ?? true),
  ];
  return { level: level.name, need: level.needs, args };
}

/** @type {(first: Need, second: Need) => Need} */
export function greaterNeed(first, second) {
  return first === "people" || second === "rules" ? first : second;
}

/** @type {(name: string, need: Need, ...args: unknown[]) => Request} */
const request = (name, need, ...args) => ({ name, need, args });

/** @type {(name: string, need: Need) => (game: Game | string) => Request} */
const aboutGame = (name, need) => (game) => request(name, need, textOf(game));

export const chooseMove = aboutGame("chooseMove", "rules");
export const review = aboutGame("review", "rules");
export const solve = aboutGame("solve", "weights");
export const solveOutcome = aboutGame("solveOutcome", "weights");
export const evaluate = aboutGame("evaluate", "weights");
export const bookMoves = aboutGame("bookMoves", "weights");
export const probabilities = aboutGame("probabilities", "people");
export const newGame = () => request("newGame", "rules");

/** @type {(game: Game | string, count?: number) => Request} */
export function hints(game, count) {
  const wanted = check.whole("count", count ?? 64, 1, Number.MAX_SAFE_INTEGER);
  return request("hints", "rules", textOf(game), Math.min(wanted, 64));
}

/**
 * The classic levels compare no move with people's.
 * @type {(ofLevel: Need, game: Game | string, given?: number) => Request}
 */
export function reviewGame(ofLevel, game, given) {
  const dealt = given == null ? null : check.whole("given", given, 0, 64);
  return request("reviewGame", ofLevel === "rules" ? "rules" : "people", textOf(game), dealt);
}

/** @type {(games: Iterable<Game | string>, options: { exact?: boolean }) => Request} */
export function scoreBatch(games, options) {
  const exact = check.flag("exact", check.options(options, ["exact"]).exact ?? false);
  return request("scoreBatch", exact ? "weights" : "rules", textsOf(games), exact);
}
