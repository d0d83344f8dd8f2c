// All that the package offers. `browser.js` and `node.js` are the ways in.

export { bench, download, Engine, levels } from "./engine.js";
export { explore, Game, readGames } from "./game.js";
export { WorkerEngine } from "./worker-engine.js";
