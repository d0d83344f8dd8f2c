// What differs between a page and Node. `browser.js` or `node.js` fills it in.

/**
 * @typedef {object} Port The way to a thread that runs `serve`.
 * @property {(message: unknown, moved: ArrayBuffer[]) => void} post
 * @property {(isAwaited: boolean) => void} hold Says whether the process must stay alive for it.
 * @property {() => void} terminate
 */

/**
 * @typedef {object} Platform
 * @property {(url: URL, init: RequestInit) => Promise<Response>} fetch
 * @property {(url: URL) => Uint8Array} [loadNow] Only Node can wait for a file.
 * @property {(onReply: (reply: import("./serve.js").Reply) => void, onFailure: (error: Error) => void) => Port} spawn
 */

export const platform = /** @type {Platform} */ ({});
