// A page's side of one worker.

import { filesFor, PATIENCE_SECONDS } from "./files.js";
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
  /** The files that it has been sent. @type {Set<string>} */
  #known = new Set();
  /** @type {Promise<unknown> | undefined} */
  #prepared;
  #port = platform.spawn(
    (reply) => this.#receive(reply),
    (cause) => this.end(new Error(`the engine's worker has failed: ${cause.message}`, { cause })),
  );

  /**
   * Starts the engine, or sends it the files that it lacks.
   * @param {unknown[]} settings
   * @param {Need} need
   */
  prepare(settings, need) {
    const files = filesFor(need, this.#known);
    files.forEach(([name]) => this.#known.add(name));
    if (this.#prepared && files.length === 0) return this.#prepared;
    // A message would copy the data twice, so it gets one copy and moves that.
    for (const file of files) if (file[1] instanceof Uint8Array) file[1] = new Uint8Array(file[1]);
    // The worker fetches its own scripts, and that can stall too.
    const silence = new Error(`the engine's worker has not started within ${PATIENCE_SECONDS} s`);
    const timer = setTimeout(() => this.end(silence), 1000 * PATIENCE_SECONDS);
    this.#prepared = this.ask({ settings, files })
      .finally(() => clearTimeout(timer))
      .catch((error) => {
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
      const contents = "files" in message ? message.files.map((file) => file[1]) : [];
      const data = contents.filter((content) => content instanceof Uint8Array);
      this.#port.post(
        message,
        data.map((bytes) => /** @type {ArrayBuffer} */ (bytes.buffer)),
      );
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
