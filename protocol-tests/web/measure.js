// Prints the figures of docs/web.md. `scripts/test-web.sh --measure` runs it.

import { execFileSync } from "node:child_process";

import { WorkerEngine } from "montano";

import { downloads, native } from "./support.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Runs a function in a new process, and returns what it does. */
function apart(work) {
  const script = `import * as m from "montano"; console.log(JSON.stringify((${work})(m)))`;
  const args = ["--expose-gc", "--input-type=module", "-e", script];
  return JSON.parse(execFileSync(process.execPath, args));
}

console.log("bytes to download:", downloads());

const rounds = Array.from({ length: 5 }, () => {
  const [{ nodes, seconds }] = native("bench");
  const runs = apart(({ bench }) => [bench(), bench()]);
  if (runs[0].nodes !== nodes) throw new Error(`${runs[0].nodes} nodes are not ${nodes}`);
  return runs.map((run) => run.seconds / seconds);
});
const [first, second] = [0, 1].map((run) => median(rounds.map((ratios) => ratios[run])).toFixed(2));
console.log(`bench over the native time: ${first} in a new process, and then ${second}`);

const engine = new WorkerEngine({ depth: 1 });
const waits = [];
await engine.newGame();
for (let round = 0; round < 15; round++) {
  await engine.solve("", { signal: AbortSignal.timeout(400) }).catch(() => {});
  const start = performance.now();
  await engine.bestMove("f5");
  waits.push(Math.round(performance.now() - start));
}
console.log(`ms from an abort to the next answer: ${median(waits)}, at most ${Math.max(...waits)}`);

const megabytes = apart(({ Engine, Game }) => {
  const [start, sizes] = [process.memoryUsage().rss, []];
  const master = new Engine({ nodes: 1 });
  for (let games = 1; games <= 1000; games++) {
    const game = new Game();
    master.newGame();
    while (!game.isOver) game.play(master.bestMove(game));
    if (games === 100 || games === 1000) {
      globalThis.gc();
      const { external, rss } = process.memoryUsage();
      sizes.push({
        games,
        engine: Math.round(external / 1e6),
        growth: Math.round((rss - start) / 1e6),
      });
    }
  }
  return sizes;
});
console.log("MB of WebAssembly and buffers, and by which the process has grown:", megabytes);
