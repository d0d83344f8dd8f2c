// Checking the caller's values, so that each bad one throws an error with its name.

/** @param {unknown} value */
function described(value) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 24));
  if (value instanceof Promise) return "a promise; await it first";
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/**
 * @param {string} name
 * @param {string} wanted
 * @param {unknown} value
 * @param {ErrorConstructor} [Kind]
 */
export function refusal(name, wanted, value, Kind = TypeError) {
  return new Kind(`${name} must be ${wanted}, not ${described(value)}`);
}

/** @type {(name: string, value: unknown) => string} */
export function text(name, value) {
  if (typeof value !== "string") throw refusal(name, "a string", value);
  return value;
}

/** @type {(name: string, value: unknown) => boolean} */
export function flag(name, value) {
  if (typeof value !== "boolean") throw refusal(name, "true or false", value);
  return value;
}

/** @type {(name: string, value: unknown, least: number, most: number) => number} */
export function whole(name, value, least, most) {
  const wanted = `a whole number from ${least} to ${most}`;
  if (typeof value !== "number") throw refusal(name, wanted, value);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw refusal(name, wanted, value, RangeError);
}

/** @type {(name: string, value: unknown) => bigint} */
export function bits(name, value) {
  const wanted = "a bigint or a safe integer, from 0 to 2 ** 64 - 1";
  if (typeof value !== "bigint" && typeof value !== "number") throw refusal(name, wanted, value);
  const isWhole = typeof value === "bigint" || Number.isSafeInteger(value);
  if (isWhole && value >= 0 && value < 2n ** 64n) return BigInt(value);
  throw refusal(name, wanted, value, RangeError);
}

/** @type {(name: string, value: unknown) => number} */
export function seconds(name, value) {
  const wanted = "a positive number of seconds";
  if (typeof value !== "number") throw refusal(name, wanted, value);
  if (Number.isFinite(value) && value > 0) return value;
  throw refusal(name, wanted, value, RangeError);
}

/** @type {(name: string, value: unknown) => void} */
export function optionalFunction(name, value) {
  if (value != null && typeof value !== "function") throw refusal(name, "a function", value);
}

/**
 * Refuses all but an object with none but the known keys.
 * @template T
 * @param {T} given
 * @param {string[]} known
 * @returns {T}
 */
export function options(given, known) {
  if (Object.prototype.toString.call(given) !== "[object Object]") {
    throw refusal("the options", `an object with any of ${known.join(", ")}`, given);
  }
  const unknown = Object.keys(/** @type {object} */ (given)).find((key) => !known.includes(key));
  if (unknown === undefined) return given;
  throw new TypeError(`unknown option ${described(unknown)}: choose from ${known.join(", ")}`);
}
