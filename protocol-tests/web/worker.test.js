import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { getEventListeners } from "node:events";
import test from "node:test";

import { Engine, Game, WorkerEngine } from "montano";

import { ENDGAME, WIPE_OUT } from "./support.js";

/** Options that abort a call once it is searching. */
function abortingInSearch(reason) {
  const stop = new AbortController();
  const onProgress = (progress) => progress.stage === "search" && stop.abort(reason);
  return { signal: stop.signal, onProgress };
}

test("the first call tells of its download, and then of its search", async () => {
  const told = [];
  const engine = new WorkerEngine({ depth: 6, useBook: false });
  const hint = await engine.chooseMove("f5", { onProgress: (progress) => told.push(progress) });
  const downloaded = told.findLast((progress) => progress.stage === "download");
  assert.ok(downloaded.loaded === downloaded.total && downloaded.total > 1e6);
  assert.deepEqual(told.findLast((progress) => progress.best).best, hint);
});

test("each call answers as that of an Engine does, in the order of asking", async () => {
  const calls = [
    ["bestMove", "f5"],
    ["hints", "f5", 2],
    ["solve", ENDGAME],
    ["chooseMove", "f5"],
    ["solveOutcome", ENDGAME],
    ["evaluate", "f5"],
    ["bookMoves", "f5"],
    ["review", WIPE_OUT],
    ["reviewGame", WIPE_OUT, 2],
    ["probabilities", "f5"],
    ["newGame"],
    ["scoreBatch", [ENDGAME], { exact: true }],
  ];
  for (const level of ["hard", "skill-3"]) {
    const options = { level, depth: 4, seed: 1 };
    const answers = (engine) => calls.map(([name, ...args]) => engine[name](...args));
    assert.deepEqual(
      await Promise.all(answers(new WorkerEngine(options))),
      answers(new Engine(options)),
    );
  }
});

test("a call takes the game as it is when it is asked", async () => {
  const game = new Game();
  const move = new WorkerEngine("easy").bestMove(game);
  game.play("d3");
  assert.equal(await move, "d3");
});

test("an abort ends an endless search, and only that call", async () => {
  const engine = new WorkerEngine({ depth: 4 });
  for (const reason of [new Error("first"), new Error("second")]) {
    const [endless, next] = [engine.solve("", abortingInSearch(reason)), engine.solve(ENDGAME)];
    await assert.rejects(endless, reason);
    assert.equal((await next).move, "b3");
  }
});

test("an abort for no reason leaves the engine usable", async () => {
  const engine = new WorkerEngine({ level: "hard", depth: 30 });
  await assert.rejects(engine.bestMove("f5d6c3d3c4f4", abortingInSearch(null)));
  await engine.newGame();
  engine.close();
});

test("an abort of a waiting call leaves the running one alone", async () => {
  const [engine, stop] = [new WorkerEngine(), new AbortController()];
  const [running, waiting] = [engine.solve(ENDGAME), engine.solve("", { signal: stop.signal })];
  stop.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  await assert.rejects(engine.solve("", { signal: stop.signal }), { name: "AbortError" });
  assert.equal((await running).move, "b3");
  const { signal } = new AbortController();
  await engine.evaluate("", { signal });
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("bad input rejects, and leaves the engine usable", async () => {
  assert.throws(() => new WorkerEngine("nobody"), /unknown level/);
  const engine = new WorkerEngine({ depth: 2 });
  const onProgress = () => assert.fail("in the callback");
  await assert.rejects(engine.bestMove("f5f5"), /move 2: f5/);
  await assert.rejects(engine.bestMove(5), /a Game or its text/);
  await assert.rejects(engine.hints("f5", { signal: null }), /count must be/);
  await assert.rejects(engine.bestMove("", { signal: new AbortController() }), /an AbortSignal/);
  await assert.rejects(engine.bestMove("", new AbortController().signal), /options must be/);
  await assert.rejects(engine.bestMove("", { progress() {} }), /unknown option/);
  await assert.rejects(engine.solve("", { onProgress }), /in the callback/);
  assert.equal((await engine.solve(ENDGAME)).move, "b3");
});

test("closing rejects the open calls and the later ones", async () => {
  const engine = new WorkerEngine();
  const calls = [engine.solve("", { onProgress: () => engine.close() }), engine.solve("")];
  await Promise.all(calls.map((call) => assert.rejects(call, /closed/)));
  await assert.rejects(engine.bestMove(""), /closed/);
});

test("many calls can wait at once, and an idle engine lets the process end", () => {
  const script = `
    import { WorkerEngine } from "montano";
    const engine = new WorkerEngine("easy"), { signal } = new AbortController();
    await engine.bestMove("", { signal });
    process.on("warning", (warning) => console.log(warning));
    console.log(...new Set(await Promise.all(Array(30).fill("").map((game) => engine.bestMove(game)))));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script]);
  assert.equal(printed.toString(), "d3\n");
});
