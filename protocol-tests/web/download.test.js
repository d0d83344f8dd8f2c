// The way in for pages, with a stand-in for the network. The tests share its state, in this order.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { PACKAGE } from "./support.js";

const requests = [];
let serve = () => Promise.reject(new TypeError("offline"));
const soundly = (bytes) => new Response(bytes);
globalThis.fetch = async (url, { cache, signal }) => {
  requests.push({ name: /(\w+)-\d+\.\w+$/.exec(url)[1], cache, signal });
  return serve(readFileSync(url));
};
const fetched = () => requests.splice(0).map(({ name }) => name);

const { download, Engine, Game } = await import(new URL("browser.js", PACKAGE));

test("the code can be fetched again after the import has failed to", async () => {
  assert.throws(() => new Game(), /cannot download .*small.*offline.*tries again/);
  serve = (bytes) => new Response(bytes.fill(0, 5000, 5001).fill(255, 5001, 5002));
  await assert.rejects(download("expert"), /damaged/);
  serve = soundly;
  await download("expert");
  assert.equal(requests[1].cache, "reload");
  assert.deepEqual(fetched(), ["small", "small", "small"]);
});

test("the classic levels fetch nothing more, and the others say what they lack", () => {
  for (const level of ["easy", "hard", "expert"]) {
    const [game, engine] = [new Game("f5d6"), new Engine({ level })];
    while (!game.isOver) game.play(engine.bestMove(game));
    assert.equal(engine.reviewGame("f5d6").moves.length, 2);
    assert.throws(() => engine.solve(game), /await download\("master"\)/);
    assert.equal(engine.bestMove(game), null);
  }
  assert.throws(() => new Engine(), /await download\("master"\)/);
  assert.deepEqual(fetched(), []);
});

test("an abort ends a download only once nobody else waits for it", async () => {
  serve = () => new Response(new ReadableStream());
  const stops = [new AbortController(), new AbortController()];
  const calls = stops.map(({ signal }) => download("master", { signal }));
  for (const index of [0, 1]) {
    await new Promise(setImmediate);
    assert.ok(requests.length === 4 && requests.every(({ signal }) => !signal.aborted));
    stops[index].abort();
    await assert.rejects(calls[index], { name: "AbortError" });
  }
  await new Promise(setImmediate);
  assert.ok(requests.splice(0).every(({ signal }) => signal.aborted));
});

test("a download that stalls fails", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const call = download("master");
  await new Promise(setImmediate);
  context.mock.timers.tick(30_000);
  await assert.rejects(call, /nothing has arrived for 30 s/);
});

test("all who wait share one download of what Master needs", async () => {
  fetched();
  serve = soundly;
  await Promise.all([download("master"), download("skill-3")]);
  await download("master");
  assert.deepEqual(fetched(), ["fast", "master", "proof_cost", "openings"]);
  assert.equal(new Engine({ depth: 1 }).hints("f5").length, 3);
});

test("each kind of failure names its cause, and can be tried again", async () => {
  const engine = new Engine();
  assert.throws(() => engine.probabilities("f5"), /await download\(\)/);
  const broken = new ReadableStream({ pull: (stream) => stream.error(new TypeError("reset")) });
  for (const [answer, message] of [
    [() => new Response("", { status: 404 }), /answers 404/],
    [() => new Response("<p>", { headers: { "content-type": "text/html" } }), /a page instead/],
    [() => new Response(broken), /cut off after 0 of/],
    [(bytes) => new Response(bytes.subarray(0, 1000)), /cut off after 1000 of/],
    [(bytes) => new Response(Buffer.concat([bytes, bytes])), /more than its/],
    [(bytes) => new Response(bytes.fill(0, 5000, 5010)), /damaged/],
  ]) {
    serve = answer;
    await assert.rejects(download(), new RegExp(`cannot download .*people.*${message.source}`));
  }
  serve = soundly;
  await download("human-50");
  assert.ok(engine.probabilities("f5").d6 > 0.3);
});
