import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

export const PACKAGE = new URL("./node_modules/montano/", import.meta.url);
export const WIPE_OUT = "d3c3b3d2e1d6d7e3f4";
export const ENDGAME = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";

/** The JSON objects that the native command prints. */
export function native(args, input) {
  const output = execFileSync(process.env.MONTANO, [...args.split(" "), "--json"], { input });
  return output
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A generator of whole numbers below a bound, which repeats from its seed. */
export function random(seed) {
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

/** The bytes that a page fetches for Expert and for Master, from a host that gzips. */
export function downloads() {
  const size = (pattern) =>
    readdirSync(PACKAGE)
      .filter((name) => pattern.test(name))
      .reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, PACKAGE))).length, 0);
  const expert = size(/\.js$|^small-/);
  return { expert, master: expert + size(/^(fast|master|proof_cost|openings)-/) };
}
