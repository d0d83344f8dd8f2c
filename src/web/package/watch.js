// The signal and the progress callback of an asynchronous call.

import { optionalFunction, options, refusal } from "./check.js";

/** @import { CallOptions } from "./types.js" */

/**
 * Does the work, but rejects as soon as the signal aborts or `onProgress` throws. The work hears of
 * that through its own signal.
 * @template T, Progress
 * @param {CallOptions<Progress>} given
 * @param {(signal: AbortSignal, tell: (progress: Progress) => void) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function watched(given, work) {
  const { signal, onProgress } = options(given, ["signal", "onProgress"]);
  optionalFunction("onProgress", onProgress);
  if (signal != null && !(signal instanceof AbortSignal)) {
    throw refusal("signal", "an AbortSignal", signal);
  }
  const stop = new AbortController();
  const abort = () => stop.abort(signal?.reason);
  /** @param {Progress} progress */
  const tell = (progress) => {
    try {
      if (!stop.signal.aborted) onProgress?.(progress);
    } catch (error) {
      stop.abort(error);
    }
  };
  signal?.throwIfAborted();
  signal?.addEventListener("abort", abort);
  try {
    return await until(stop.signal, work(stop.signal, tell));
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Waits for the promise, but no longer than until the signal aborts.
 * @template T
 * @param {AbortSignal} signal
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function until(signal, promise) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
