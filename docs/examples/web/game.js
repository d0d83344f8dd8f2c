// The classic game. You are Black, shown in blue, and the computer is White, shown in red.

import { download, Game, levels, WorkerEngine } from "montano";

/** The computer takes at least this long, so that the eye can follow. */
const PAUSE_MS = 400;
const CLASSIC = ["easy", "hard", "expert"];

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const menu = /** @type {HTMLSelectElement} */ (element("level"));
const bar = /** @type {HTMLProgressElement} */ (element("download"));
const squares = [..."12345678"].flatMap((row) => [..."abcdefgh"].map((column) => column + row));
const cells = squares.map(() => element("board").appendChild(document.createElement("button")));

/** @type {Game} */
let game;
/** @type {WorkerEngine} */
let engine;
/** It gives the hints at the classic levels. @type {WorkerEngine} */
let expert;
/** Aborts whatever the computer is doing. */
let task = new AbortController();
const earlier = { won: 0, lost: 0 };

/** The games won and lost, this one included. A draw counts for nobody. */
function tally() {
  const lead = game.result ?? 0;
  return { won: earlier.won + Number(lead > 0), lost: earlier.lost + Number(lead < 0) };
}

/** @type {(message: string, hint?: string | null) => void} */
function show(message, hint) {
  const legal = game.turn === "black" ? game.legalMoves : [];
  const last = game.moves.findLast((move) => move !== "pass");
  squares.forEach((square, index) => {
    const disc = { X: "blue", O: "red" }[game.board[index]];
    const state = disc ?? (legal.includes(square) ? "legal" : "empty");
    cells[index].className = state;
    cells[index].classList.toggle("last", square === last);
    cells[index].classList.toggle("hint", square === hint);
    cells[index].setAttribute("aria-label", `${square}, ${state}`);
  });
  const [blue, red] = [".blue", ".red"].map((disc) => cells.filter((c) => c.matches(disc)).length);
  element("discs").textContent = `Blue ${blue}, red ${red}`;
  element("won").textContent = String(tally().won);
  element("lost").textContent = String(tally().lost);
  element("status").textContent = message;
}

/**
 * Replaces the running task. One that fails can be tried again.
 * @param {(options: import("montano").CallOptions) => Promise<void>} work
 */
async function run(work) {
  task.abort();
  const { signal } = (task = new AbortController());
  element("retry").hidden = bar.hidden = true;
  try {
    await work({
      signal,
      onProgress(progress) {
        bar.hidden = progress.stage !== "download" || progress.loaded === progress.total;
        if (progress.stage === "download") bar.value = progress.loaded / progress.total;
      },
    });
  } catch (error) {
    if (signal.aborted) return;
    element("status").textContent = String(error);
    element("retry").onclick = () => {
      cells.find((cell) => cell.tabIndex === 0)?.focus();
      run(work);
    };
    element("retry").hidden = false;
    bar.hidden = true;
  }
}

/** Plays on until you have a move, or the game is over. @param {import("montano").CallOptions} options */
async function advance(options) {
  let news = "";
  while (!game.isOver) {
    if (game.legalMoves[0] === "pass") {
      news += game.turn === "black" ? "You have no move, and pass. " : "Red has to pass. ";
      game.play("pass");
    } else if (game.turn === "white") {
      show(`${news}Red is thinking…`);
      const pause = new Promise((resolve) => setTimeout(resolve, news ? 3 * PAUSE_MS : PAUSE_MS));
      const [move] = await Promise.all([engine.bestMove(game, options), pause]);
      options.signal?.throwIfAborted();
      game.play(move);
      news = `${news.includes("pass") ? "You passed. " : ""}Red played ${move}. `;
    } else {
      return show(`${news}Your move.`);
    }
  }
  const lead = game.result ?? 0;
  show(news + (lead > 0 ? "You win!" : lead < 0 ? "Red wins." : "The game is a draw."));
}

/** @param {string} square */
function play(square) {
  if (game.turn !== "black" || !game.legalMoves.includes(square)) return;
  game.play(square);
  run(advance);
}

/** Takes back your last move, and all that followed it. */
function undo() {
  while (game.moves.length > 0) {
    if (game.undo() !== "pass" && game.turn === "black") break;
  }
  run(advance);
}

function hint() {
  if (game.turn !== "black" || game.isOver) return;
  run(async (options) => {
    show("Looking for a hint…");
    const adviser = CLASSIC.includes(engine.level) ? expert : engine;
    const [{ move }] = await adviser.hints(game, 1, options);
    show(`Try ${move}.`, move);
  });
}

function newGame() {
  Object.assign(earlier, tally());
  game = new Game();
  chooseLevel();
}

function chooseLevel() {
  engine?.close();
  engine = new WorkerEngine({ level: menu.value });
  run(advance);
}

/** The levels of a ladder, such as skill-1 to skill-20, form a group. */
function fillMenu() {
  /** @type {(name: string) => string} */
  const title = (name) => name[0].toUpperCase() + name.slice(1).replace("-", " ");
  for (const name of levels()) {
    const label = title(name.split("-")[0]);
    let parent = menu.querySelector(`[label="${label}"]`) ?? menu;
    if (parent === menu && name.includes("-")) {
      parent = menu.appendChild(Object.assign(document.createElement("optgroup"), { label }));
    }
    parent.append(new Option(title(name), name));
  }
}

/** One cell is in the order of Tab, and the arrow keys move among them. */
function listenToCells() {
  cells.forEach((cell, index) => {
    cell.tabIndex = index === 0 ? 0 : -1;
    cell.onclick = () => play(squares[index]);
    cell.onfocus = () => cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
    cell.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 }[event.key];
      if (!step) return;
      event.preventDefault();
      const leavesRow = Math.abs(step) === 1 && (index + step) >> 3 !== index >> 3;
      if (!leavesRow) cells[index + step]?.focus();
    };
  });
}

run(async (options) => {
  await download("easy", options);
  game = new Game();
  expert = new WorkerEngine({ level: "expert" });
  fillMenu();
  listenToCells();
  menu.onchange = chooseLevel;
  element("new").onclick = newGame;
  element("undo").onclick = undo;
  element("hint").onclick = hint;
  chooseLevel();
});
