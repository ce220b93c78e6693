// What is known of a solved position.

import { html, put, table } from "./dom.js";
import { counted, grouped } from "./words.js";

/** @import { Solution } from "./types.js" */

/**
 * @param {HTMLElement} card
 * @param {Solution} solution
 * @param {number} role
 * @param {number} ply of the position on the board
 */
export function showSolution(card, solution, role, ply) {
  const outcome = solution.outcomes[role];
  const rows = solution.plies.map(({ positions, win, loss, tie }, i) => [i, positions, ...(solution.counted ? [win, tie, loss] : [])].map(grouped));
  const plies = table(["Ply", "Positions", ...(solution.counted ? ["Won", "Tied", "Lost"] : [])], rows);
  if (solution.fromStart) plies.querySelectorAll("tbody tr")[ply]?.setAttribute("aria-current", "step");
  put(
    card,
    html("div", { class: "heading" }, html("h2", {}, `Solved: ${counted(solution.states, "position")}`), html("span", { class: `badge ${outcome}` }, `${outcome} for you`)),
    plies,
    html("p", { class: "muted" }, `Plies count from ${solution.fromStart ? "the start" : "where the game was solved"}.${solution.counted ? " Outcomes are for the role to move." : ""}`),
  );
}
