// build-web.sh generates this module with wasm-bindgen.

/** The functions of `src/web/*.rs`. Most of them answer in JSON. */
export type Exports = Record<string, (...args: unknown[]) => string>;

/** Each call gives the functions for another instance, which their `initSync` then starts. */
export function bindings(): Exports;
