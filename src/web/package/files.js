// The package's large files. Each is fetched once, when it is first needed, and all engines share it.

import { manifest } from "./manifest.js";
import { platform } from "./platform.js";
import { until } from "./watch.js";

/** @import { DownloadProgress } from "./types.js" */

// The code comes in two builds: one for a quick start, and one for Master's speed.
const RULES = ["small.wasm"];
const WEIGHTS = [...RULES, "fast.wasm", "master.bin", "proof_cost.bin", "openings.bin"];

/** The files for each of the things that a level or a call can need. */
const FILES = { rules: RULES, weights: WEIGHTS, people: [...WEIGHTS, "people.bin"] };

/** @typedef {keyof typeof FILES} Need */
/** @typedef {[name: string, contents: WebAssembly.Module | Uint8Array]} File */

/** A download has failed once nothing has arrived for this long. */
export const PATIENCE_SECONDS = 30;

/** The compiled code and the unzipped data. @type {Map<string, File[1]>} */
const arrived = new Map();
/** @type {unknown} */
let whyNoCode;
/** @type {Map<string, Transfer>} */
const transfers = new Map();
/** A cache may have kept what went wrong with these. @type {Set<string>} */
const failed = new Set();

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {Blob} blob */
async function unzip(blob) {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  try {
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch (cause) {
    throw new Error("it is damaged", { cause });
  }
}

/** One file on its way, for all who wait for it. */
class Transfer {
  loaded = 0;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #stop = new AbortController();
  #name;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
    transfers.set(name, this);
    this.done = this.#run();
  }

  /** @param {() => void} listener */
  join(listener) {
    this.#listeners.add(listener);
  }

  /**
   * The last one to leave ends the transfer.
   * @param {() => void} listener
   */
  leave(listener) {
    this.#listeners.delete(listener);
    if (this.#listeners.size > 0) return;
    this.#forget();
    this.#stop.abort();
  }

  #forget() {
    if (transfers.get(this.#name) === this) transfers.delete(this.#name);
  }

  async #run() {
    const name = this.#name;
    try {
      const bytes = await unzip(await this.#receive());
      arrived.set(name, name.endsWith(".wasm") ? await WebAssembly.compile(bytes) : bytes);
    } catch (cause) {
      failed.add(name);
      throw new Error(`cannot download ${manifest[name].url}: ${messageOf(cause)}`, { cause });
    } finally {
      this.#forget();
    }
  }

  async #receive() {
    const { url, size } = manifest[this.#name];
    const { signal } = this.#stop;
    const silence = new Error(`nothing has arrived for ${PATIENCE_SECONDS} s`);
    /** @type {<T>(step: Promise<T>) => Promise<T>} */
    const patiently = (step) => {
      const timer = setTimeout(() => this.#stop.abort(silence), 1000 * PATIENCE_SECONDS);
      return until(signal, step).finally(() => clearTimeout(timer));
    };
    /** @param {unknown} [cause] */
    const cutOff = (cause) => {
      throw new Error(`it was cut off after ${this.loaded} of ${size} bytes`, { cause });
    };
    const cache = failed.has(this.#name) ? "reload" : "default";
    const response = await patiently(platform.fetch(url, { signal, cache }));
    if (!response.ok || !response.body) throw new Error(`the server answers ${response.status}`);
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      throw new Error("the server answers with a page instead");
    }
    const reader = response.body.getReader();
    const chunks = [];
    for (;;) {
      const { done, value } = await patiently(reader.read().catch(cutOff));
      if (done) return this.loaded < size ? cutOff() : new Blob(chunks);
      chunks.push(value);
      this.loaded += value.length;
      if (this.loaded > size) throw new Error(`it has more than its ${size} bytes`);
      this.#listeners.forEach((listener) => listener());
    }
  }
}

/**
 * Fetches the files that are missing.
 * @param {Need} need
 * @param {AbortSignal} signal
 * @param {(progress: DownloadProgress) => void} tell
 */
export async function fetchFiles(need, signal, tell) {
  const names = FILES[need].filter((name) => !arrived.has(name));
  const awaited = names.map((name) => transfers.get(name) ?? new Transfer(name));
  const total = names.reduce((sum, name) => sum + manifest[name].size, 0);
  const listener = () => {
    const loaded = awaited.reduce((sum, transfer) => sum + transfer.loaded, 0);
    tell({ stage: "download", loaded, total });
  };
  awaited.forEach((transfer) => transfer.join(listener));
  try {
    await until(signal, Promise.all(awaited.map((transfer) => transfer.done)));
  } finally {
    awaited.forEach((transfer) => transfer.leave(listener));
  }
}

/** A module whose import has failed cannot be imported again, so a failure waits for a call. */
export async function fetchCode() {
  const { signal } = new AbortController();
  await fetchFiles("rules", signal, () => {}).catch((error) => (whyNoCode = error));
}

/**
 * The files for this need, without those that are `known`. A page must have fetched them.
 * @param {Need} need
 * @param {Set<string>} [known]
 * @returns {File[]}
 */
export function filesFor(need, known) {
  return FILES[need].filter((name) => !known?.has(name)).map((name) => [name, take(name, need)]);
}

/**
 * @param {string} name
 * @param {Need} need
 */
function take(name, need) {
  const { url } = manifest[name];
  let contents;
  try {
    contents = arrived.get(name) ?? platform.loadNow?.(url);
    if (name.endsWith(".wasm") && contents instanceof Uint8Array) {
      contents = new WebAssembly.Module(/** @type {Uint8Array<ArrayBuffer>} */ (contents));
    }
  } catch (cause) {
    throw new Error(`cannot read ${url}: ${messageOf(cause)}`, { cause });
  }
  if (contents) {
    arrived.set(name, contents);
    return contents;
  }
  if (RULES.includes(name)) {
    throw new Error(`${messageOf(whyNoCode)}; download("easy") tries again`, { cause: whyNoCode });
  }
  const [what, call] =
    need === "people" ? ["the model of people", "()"] : ["the weights", '("master")'];
  throw new Error(`this needs ${what}: first await download${call}, or use a WorkerEngine`);
}
