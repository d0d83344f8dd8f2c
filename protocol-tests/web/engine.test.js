import assert from "node:assert/strict";
import test from "node:test";

import { bench, Engine, Game, levels } from "montano";

import { downloads, ENDGAME, native, random, WIPE_OUT } from "./support.js";

function played(engine, game = new Game("f5d6")) {
  while (!game.isOver) game.play(engine.bestMove(game));
  return game;
}

test("bench counts the nodes of the portable kernel", () => {
  assert.equal(bench().nodes, native("bench --kernel portable")[0].nodes);
});

test("both builds score every move of scattered boards as the native one does", () => {
  const below = random(1);
  const boards = Array.from({ length: 50 }, (_, round) => {
    const cells = Array.from({ length: 64 }, () =>
      below(64) <= round % 50 ? "-" : "XO"[below(2)],
    );
    return `${cells.join("")} X`;
  }).filter((board) => new Game(board).legalMoves.length > 1);
  for (const level of ["expert", "master"]) {
    const engine = new Engine({ level, depth: 4, useBook: false });
    for (const board of boards) {
      const options = `--level ${level} --depth 4 --no-book --threads 1 --hash 1 --moves 60`;
      const scores = (hints) => hints.map((hint) => [hint.move, hint.score + 0]);
      assert.deepEqual(scores(engine.hints(board)), scores(native(`hint - ${options}`, board)));
    }
  }
});

test("every level of the native build plays a game, and a seed repeats it", () => {
  const names = native("levels").map((level) => level.name);
  assert.deepEqual(levels().sort(), names.sort());
  for (const level of [...levels(), "classic", "skill", "human"]) {
    assert.ok(played(new Engine({ level, nodes: 500 })).moves.length > 8, level);
  }
  const games = [7, 7n, 8].map((seed) => `${played(new Engine({ level: "human-30", seed }))}`);
  assert.ok(games[0] === games[1] && games[0] !== games[2]);
});

test("limits on time end a search", () => {
  for (const limit of [{ moveTime: 0.02 }, { gameTime: 0.5 }]) {
    const hint = new Engine({ ...limit, useBook: false }).chooseMove("f5d6");
    assert.ok(hint.depth >= 1 && !hint.exact);
  }
});

test("a classic level takes in the weights and the model when a call needs them", () => {
  const engine = new Engine("Hard");
  const before = engine.hints("f5d6");
  assert.equal(engine.evaluate("f5d6"), new Engine().evaluate("f5d6"));
  assert.notEqual(engine.evaluate("f5d6c3"), 0);
  assert.equal(Object.keys(engine.probabilities("f5"))[0], "d6");
  assert.deepEqual([engine.level, engine.hints("f5d6")], ["hard", before]);
});

test("solving, the book and reviews answer as in Python", () => {
  const engine = new Engine({ depth: 6 });
  const solved = engine.solve(new Game(ENDGAME));
  assert.deepEqual([solved.move, solved.exact, solved.error], ["b3", true, 0]);
  assert.equal(played(new Engine({ depth: 60 }), new Game(ENDGAME)).result, solved.score);
  assert.equal(engine.solveOutcome(ENDGAME).score, 1);
  assert.equal(engine.scoreBatch([ENDGAME], { exact: true })[0].score, solved.score);
  assert.deepEqual([engine.bestMove(WIPE_OUT), engine.hints(WIPE_OUT)], [null, []]);
  assert.equal(engine.hints("f5", 2).length, 2);
  assert.ok(engine.bookMoves("f5").some((known) => known.move === "d6"));
  assert.deepEqual(new Engine({ useBook: false }).bookMoves("f5"), []);
  assert.equal(engine.review(WIPE_OUT).length, 9);
  const review = engine.reviewGame(WIPE_OUT, 0);
  assert.deepEqual([review.worstMoves[0].move, review.people.length], ["e3", 9]);
  assert.ok(review.worstMoves[0].mistake && review.moves[0].line[0] === review.moves[0].best);
  assert.equal(engine.newGame(), undefined);
});

test("bad input names its cause, and leaves the engine usable", () => {
  for (const [options, message] of [
    [{ level: "grandmaster" }, /unknown level "grandmaster"/],
    [{ level: 3 }, /level must be a string/],
    [{ move_time: 1 }, /unknown option "move_time".*moveTime/],
    [{ depth: 0 }, /depth must be .* from 1 to 64, not 0/],
    [{ depth: "3" }, /depth must be/],
    [{ nodes: 1.5 }, /nodes must be/],
    [{ moveTime: NaN }, /moveTime must be/],
    [{ hashMegabytes: 4096 }, /hashMegabytes must be/],
    [{ seed: -1 }, /seed must be/],
    [{ useBook: "no" }, /useBook must be/],
    [null, /options must be/],
  ]) {
    assert.throws(() => new Engine(options), message);
  }
  const engine = new Engine("easy");
  for (let round = 0; round < 5000; round++) {
    assert.throws(() => engine.bestMove("f5f5"), /move 2: f5/);
  }
  assert.throws(() => engine.bestMove({}), /a Game or its text/);
  assert.throws(() => engine.hints("f5", 0), /count must be/);
  assert.throws(() => engine.scoreBatch(["f5", "f5f5"]), /games\[1\]/);
  assert.ok(new Game("f5").legalMoves.includes(engine.bestMove("f5")));
});

test("engines that are dropped give their memory back", () => {
  // Together they would need twice the 4 GB that one instance can have.
  for (let round = 0; round < 256; round++) {
    assert.equal(new Engine("easy").bestMove(""), "d3");
  }
});

test("the downloads stay within their limits", () => {
  const { expert, master } = downloads();
  assert.ok(expert <= 400_000 && master <= 9_000_000, `${expert} and ${master} bytes`);
});
