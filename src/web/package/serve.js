// A worker's side of a `WorkerEngine`. It answers each message in turn.

import { Core, crash, isCrash } from "./instance.js";

/**
 * @typedef {{ settings: unknown[], files: import("./files.js").File[] }
 *   | { name: string, args: unknown[] }} Message
 * @typedef {{ progress: string } | { answer: string } | { error: string, isCrash: boolean }} Reply
 */

/**
 * @param {(reply: Reply) => void} send
 * @returns {(message: Message) => void}
 */
export function serve(send) {
  const listener = { hear: (/** @type {string} */ progress) => send({ progress }) };
  /** @type {Core} */
  let core;
  return (message) => {
    try {
      if ("name" in message) return send({ answer: core.call(message.name, message.args) });
      core ??= new Core(message.settings, listener);
      core.prepare(message.files);
      send({ answer: "null" });
    } catch (error) {
      const told = isCrash(error) ? crash(error) : /** @type {Error} */ (error);
      send({ error: told.message, isCrash: isCrash(error) });
    }
  };
}
