// Instances of the WebAssembly module. Each engine has its own, so that all its memory goes when
// the engine does.

import { bindings } from "./bindings.js";

/** @param {WebAssembly.Module} module */
export function instantiate(module) {
  const exports = bindings();
  exports.initSync({ module });
  return exports;
}

/**
 * Whether the error has ended a call midway, after which its instance cannot be trusted.
 * @param {unknown} error
 */
export function isCrash(error) {
  return !(error instanceof Error) || error.name !== "Error";
}

/** @param {unknown} cause */
export function crash(cause) {
  return new Error(`Montano has run out of memory or met a fault of its own: ${cause}`, { cause });
}

/** An engine inside its instance. */
export class Core {
  #module;
  #settings;
  #listener;
  /** @type {import("./bindings.js").Exports | undefined} */
  #exports;

  /**
   * @param {WebAssembly.Module} module
   * @param {unknown[]} settings The arguments of `start`.
   * @param {{ hear(progress: string): void }} [listener]
   */
  constructor(module, settings, listener) {
    this.#module = module;
    this.#settings = settings;
    this.#listener = listener;
  }

  /**
   * Takes in more data, and starts the engine. One that had no weights starts over with them.
   * @param {[string, Uint8Array][]} data
   */
  prepare(data) {
    const running = data.some(([name]) => name === "master.bin") ? undefined : this.#exports;
    const exports = running ?? instantiate(this.#module);
    for (const [name, bytes] of data) exports.supply(name, bytes);
    if (!running) exports.start(...this.#settings, this.#listener);
    this.#exports = exports;
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  call(name, args) {
    if (!this.#exports) throw new Error("the engine has not been prepared");
    return this.#exports[name](...args);
  }
}
