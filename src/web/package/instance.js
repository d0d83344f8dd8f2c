// Instances of the WebAssembly module. Each engine has its own, so that all its memory goes when
// the engine does.

import { bindings } from "./bindings.js";

/** @import { Exports } from "./bindings.js" */
/** @import { File } from "./files.js" */

/**
 * Hands the data among the files to an instance: a new one of the last code among them, or else
 * the running one.
 * @param {File[]} files
 * @param {Exports} [running]
 */
export function instantiate(files, running) {
  const module = files.findLast(([, contents]) => contents instanceof WebAssembly.Module)?.[1];
  const exports = running && !module ? running : bindings();
  if (module) exports.initSync({ module });
  for (const [name, contents] of files) {
    if (contents instanceof Uint8Array) exports.supply(name, contents);
  }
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
  #settings;
  #listener;
  /** @type {Exports | undefined} */
  #exports;

  /**
   * @param {unknown[]} settings The arguments of `start`.
   * @param {{ hear(progress: string): void }} [listener]
   */
  constructor(settings, listener) {
    this.#settings = settings;
    this.#listener = listener;
  }

  /**
   * Takes in more files. With new code, the engine starts over.
   * @param {File[]} files
   */
  prepare(files) {
    const exports = instantiate(files, this.#exports);
    if (exports !== this.#exports) exports.start(...this.#settings, this.#listener);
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
