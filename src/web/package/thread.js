// A page's side of one worker.

import { code, dataFor } from "./files.js";
import { platform } from "./platform.js";

/** @import { Need } from "./files.js" */
/** @import { Message, Reply } from "./serve.js" */
/** @import { SearchProgress } from "./types.js" */

export class Thread {
  /** Why it has ended, if it has. @type {Error | undefined} */
  failure;
  /**
   * The messages that await their answers, the oldest first.
   * @type {{
   *   resolve(answer: string): void, reject(error: Error): void,
   *   tell?: (progress: SearchProgress) => void,
   * }[]}
   */
  #waiting = [];
  /** The data that it has been sent. @type {Set<string>} */
  #known = new Set();
  /** @type {Promise<unknown> | undefined} */
  #prepared;
  #port = platform.spawn(
    (reply) => this.#receive(reply),
    (cause) => this.end(new Error(`the engine's worker has failed: ${cause.message}`, { cause })),
  );

  /**
   * Starts the engine, or sends it the data that it lacks.
   * @param {unknown[]} settings
   * @param {Need} need
   */
  prepare(settings, need) {
    const data = dataFor(need, this.#known);
    data.forEach(([name]) => this.#known.add(name));
    if (this.#prepared && data.length === 0) return this.#prepared;
    this.#prepared = this.ask({ module: code(), settings, data }).catch((error) => {
      this.end(error);
      throw error;
    });
    return this.#prepared;
  }

  /**
   * @param {Message} message
   * @param {(progress: SearchProgress) => void} [tell]
   * @returns {Promise<string>}
   */
  ask(message, tell) {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.#port.post(message);
      this.#port.hold(true);
      this.#waiting.push({ resolve, reject, tell });
    });
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (this.failure) return;
    if ("progress" in reply) return this.#waiting[0].tell?.(JSON.parse(reply.progress));
    if ("error" in reply && reply.isCrash) return this.end(new Error(reply.error));
    const asker = this.#waiting.shift();
    this.#port.hold(this.#waiting.length > 0);
    if ("answer" in reply) asker?.resolve(reply.answer);
    else asker?.reject(new Error(reply.error));
  }

  /** @param {Error} failure */
  end(failure) {
    this.failure ??= failure;
    this.#port.terminate();
    this.#waiting.splice(0).forEach((asker) => asker.reject(failure));
  }
}
