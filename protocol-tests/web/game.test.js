import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";

import { explore, Game, readGames } from "montano";

import { ENDGAME, random, WIPE_OUT } from "./support.js";

const PGN = '[Black "Zoé"] [White "Bo"] [Date "2024.05.01"] [Event "Cup"] 1. f5 d6 2. c3 40-24';

test("a game shows its position", () => {
  const game = new Game();
  assert.deepEqual([game.black, game.white], [0x810000000n, 0x1008000000n]);
  assert.deepEqual([game.turn, game.isOver, game.result], ["black", false, null]);
  assert.deepEqual(game.legalMoves, ["d3", "c4", "f5", "e6"]);
  assert.equal(game.board, `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`);
  assert.equal(Game.fromBitboards(game.black, game.white, "white").turn, "white");
  const over = new Game(WIPE_OUT);
  assert.deepEqual([over.isOver, over.result, over.legalMoves], [true, 64, []]);
});

test("a change keeps the heading, drops the result, and leaves copies alone", () => {
  const game = new Game(PGN);
  const copy = game.copy();
  game.play(" D3 ");
  game.moves.pop();
  assert.deepEqual([game.blackName, game.date, game.event], ["Zoé", "2024.05.01", "Cup"]);
  assert.deepEqual([game.result, `${game}`], [null, "f5d6c3d3"]);
  assert.deepEqual([copy.result, copy.moves.length], [16, 3]);
  assert.equal(new Game(JSON.stringify(game)).event, "Cup");
});

test("random games with passes can be written, read and taken back at every move", () => {
  const below = random(1);
  let passes = 0;
  for (let round = 0; round < 30; round++) {
    const game = new Game(round % 2 ? ENDGAME : "");
    const boards = [];
    while (!game.isOver) {
      boards.push(game.board);
      game.play(game.legalMoves[below(game.legalMoves.length)]);
      assert.equal(game.moves.length, boards.length);
      for (const text of [`${game}`, JSON.stringify(game)]) {
        assert.deepEqual(new Game(text).moves, game.moves);
      }
    }
    while (boards.length > 0) {
      passes += game.undo() === "pass";
      assert.equal(game.board, boards.pop());
    }
  }
  assert.ok(passes > 5);
});

test("every text format is read", () => {
  for (const format of ["moves", "ggf", "sgf", "pgn", "json", "csv"]) {
    const file = execFileSync(process.env.MONTANO, ["convert", PGN, "--to", format], {
      stdio: "pipe",
    });
    for (const game of [new Game(file.toString()), ...readGames(file)]) {
      assert.equal(`${game}`, "f5d6c3");
      assert.equal(game.blackName, format === "moves" ? null : "Zoé");
    }
  }
  assert.equal(`${new Game("\ufeffＦ５ d6\r\n")}`, "f5d6");
});

test("marked UTF-16 is read, and other bytes that are not UTF-8 give a warning", () => {
  assert.equal(readGames(Buffer.from(`\ufeff${PGN}`, "utf16le"))[0].blackName, "Zoé");
  const warnings = [];
  readGames(Buffer.from(PGN, "latin1"), { onWarning: (warning) => warnings.push(warning) });
  assert.match(warnings.join(), /not UTF-8/);
});

test("explore counts games and results, however the board is turned", () => {
  const games = readGames("f5d6c3 40-24\nc4e3f6 30-34\n");
  const tally = { move: "c3", games: 2, wins: 1, draws: 0, losses: 1, meanDiscLead: 6 };
  assert.deepEqual(explore("f5d6", games), [tally]);
});

test("bad input names its cause, and changes nothing", () => {
  const game = new Game("f5");
  for (const [call, message] of [
    [() => new Game("f5f5"), /move 2: f5/],
    [() => new Game(null), /must be a string, not null/],
    [() => new Game(["f5"]), /not an array/],
    [() => game.play("a1"), /a1 is illegal for White/],
    [() => game.play("pass"), /pass/],
    [() => game.play("z9"), /z9/],
    [() => game.play(null), /finished game/],
    [() => game.play(Promise.resolve("d6")), /await it first/],
    [() => new Game().undo(), /no move to take back/],
    [() => Game.fromBitboards(1n, 1n), /a1/],
    [() => Game.fromBitboards(-1n, 1n), /black must be/],
    [() => Game.fromBitboards(1n, 2n, "red"), /turn must be/],
    [() => readGames(7), /contents must be/],
    [() => readGames("f5d6 *\nf5a1 *"), /game 2/],
    [() => explore("f5", "f5d6"), /a list of games/],
    [() => explore("f5", ["f5", "a1"]), /games\[1\]/],
  ]) {
    assert.throws(
      call,
      (error) => error instanceof Error && message.test(error.message),
      `${call}`,
    );
  }
  assert.deepEqual(game.moves, ["f5"]);
});
