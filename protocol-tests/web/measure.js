// Prints the figures of docs/web.md. `scripts/test-web.sh --measure` runs it.

import { execFileSync, spawnSync } from "node:child_process";

import { WorkerEngine } from "montano";

import { downloads } from "./support.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Runs a function in a new process, and returns what it does. */
function apart(work) {
  const script = `import * as m from "montano"; console.log(JSON.stringify(await (${work})(m)))`;
  const args = ["--expose-gc", "--input-type=module", "-e", script];
  return JSON.parse(execFileSync(process.execPath, args));
}

console.log("bytes to download:", downloads());

const rounds = Array.from({ length: 5 }, () => {
  const timed = 'TIMEFORMAT="%U %S"; time "$MONTANO" bench';
  const { stdout, stderr } = spawnSync("bash", ["-c", timed], { encoding: "utf8" });
  const [user, system] = stderr.split(" ").map(Number);
  const runs = apart(async ({ bench, download }) => {
    await download("master");
    return [0, 1].map(() => {
      const start = process.cpuUsage();
      return { nodes: bench().nodes, ...process.cpuUsage(start) };
    });
  });
  if (runs[0].nodes !== parseInt(stdout)) throw new Error(`${runs[0].nodes} against ${stdout}`);
  return runs.map((run) => (run.user + run.system) / 1e6 / (user + system));
});
const [first, second] = [0, 1].map((run) => median(rounds.map((ratios) => ratios[run])).toFixed(2));
console.log(`bench over the native processor time: ${first} in a new process, and then ${second}`);

const engine = new WorkerEngine({ depth: 1 });
const [waits, works] = [[], []];
await engine.newGame();
for (let round = 0; round < 15; round++) {
  await engine.solve("", { signal: AbortSignal.timeout(400) }).catch(() => {});
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await engine.bestMove("f5");
  const { user, system } = process.cpuUsage(usage);
  works.push(Math.round((user + system) / 1000));
  waits.push(Math.round(performance.now() - start));
}
console.log(`ms from an abort to the next answer: ${median(waits)}, at most ${Math.max(...waits)}`);
console.log(`ms of processor time for that: ${median(works)}, at most ${Math.max(...works)}`);
engine.close();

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
