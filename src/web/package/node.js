// The way in for Node.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { gunzipSync } from "node:zlib";

import { fetchCode } from "./files.js";
import { platform } from "./platform.js";

export * from "./public.js";

platform.fetch = async (url) => new Response(await readFile(url));

platform.loadNow = (url) => {
  const bytes = readFileSync(url);
  // A gzip file ends with its size. One chunk of that size needs half the memory of many.
  return gunzipSync(bytes, {
    chunkSize: Math.min(bytes.readUInt32LE(bytes.length - 4) + 64, 1 << 26),
  });
};

platform.spawn = (onReply, onFailure) => {
  // A worker would inherit flags such as --input-type, and then refuse to run a file.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", onReply).on("error", onFailure).unref();
  return {
    post: (message, moved) => worker.postMessage(message, moved),
    hold: (isAwaited) => (isAwaited ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
};

await fetchCode();
