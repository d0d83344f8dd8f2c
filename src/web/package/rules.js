// The calls that need no engine. They keep no state, and share one instance.

import { filesFor } from "./files.js";
import { crash, instantiate, isCrash } from "./instance.js";

/** @type {import("./bindings.js").Exports | undefined} */
let shared;

/**
 * @param {string} name
 * @param {...unknown} args
 */
export function rules(name, ...args) {
  shared ??= instantiate(filesFor("rules"));
  try {
    return JSON.parse(shared[name](...args));
  } catch (error) {
    if (!isCrash(error)) throw error;
    shared = undefined;
    throw crash(error);
  }
}
