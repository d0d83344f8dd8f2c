// Steps through a reviewed game. The page holds every board, so no rule of the game is needed here.

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(selector) {
  return Array.from(/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)));
}

/** There is one step for the start, and one for each move. */
const steps = all("#steps section");
const squares = all("#board i");
const [board] = all("#board");
let current = 0;

/**
 * Draws the board that a step or a move of its line holds, with its marks.
 * @param {HTMLElement} source
 * @returns {void}
 */
function draw(source) {
  squares.forEach((square, index) => {
    const name = "abcdefgh".charAt(index % 8) + String(Math.floor(index / 8) + 1);
    square.dataset.disc = source.dataset.board?.charAt(index);
    square.dataset.mark =
      ["last", "wrong", "better"].find((mark) => source.dataset[mark] === name) ?? "";
  });
  for (const ply of all(".line button")) {
    ply.setAttribute("aria-current", String(ply === source));
  }
}

/** @returns {number} The step of the next mistake, or else the current one. */
function nextMistake() {
  const found = steps.findIndex((step, index) => index > current && "wrong" in step.dataset);
  return Math.max(found, current);
}

/** @type {Record<string, () => number>} The step to which each button leads, by its id. */
const targets = {
  first: () => 0,
  back: () => Math.max(current - 1, 0),
  forward: () => Math.min(current + 1, steps.length - 1),
  last: () => steps.length - 1,
  mistake: nextMistake,
};

/** @type {Record<string, string>} The id of the button that each key stands for. */
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", m: "mistake" };

/**
 * @param {number} number
 * @returns {void}
 */
function show(number) {
  current = number;
  steps.forEach((step, index) => {
    step.hidden = index !== current;
  });
  draw(steps[current]);
  all("#cursor")[0].setAttribute("transform", `translate(${steps[current].dataset.x})`);
  for (const row of all("#moves tbody tr")) {
    row.setAttribute("aria-current", String(Number(row.dataset.step) === current));
  }
  for (const button of all("nav button")) {
    button.setAttribute("aria-disabled", String(targets[button.id]() === current));
  }
}

for (const button of all("nav button")) {
  button.addEventListener("click", () => show(targets[button.id]()));
}
for (const ply of all(".line button")) {
  ply.addEventListener("click", () => draw(ply));
}
for (const link of all("[data-step]")) {
  link.addEventListener("click", () => {
    show(Number(link.dataset.step));
    // On a phone, the lists lie far below the board.
    if (!link.closest("#graph")) {
      board.scrollIntoView({ block: "nearest" });
    }
  });
}
board.addEventListener("click", (event) => {
  const { left, width } = board.getBoundingClientRect();
  show(targets[event.clientX < left + width / 2 ? "back" : "forward"]());
});
document.addEventListener("keydown", (event) => {
  if (event.key in keys && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(targets[keys[event.key]]());
  }
});
show(0);
