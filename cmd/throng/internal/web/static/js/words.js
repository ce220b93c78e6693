// Numbers and results in words.

/** @import { Frame } from "./types.js" */

const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} number */
export const compact = (number) => compactFormat.format(number);

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Sorts 2 before 10. */
export const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** The embedded games, the best known first. @type {Record<string, string>} */
const titles = {
  tictactoe: "Tic-tac-toe",
  connectfour: "Connect Four",
  nineboard: "Nine-board",
  reversi: "Reversi",
  breakthrough: "Breakthrough",
  hex: "Hex",
  eightpuzzle: "Eight puzzle",
  lightcycles: "Light cycles",
  trio: "Trio",
  "nineboard-epilog": "Nine-board in Epilog",
};

/** Where a game stands in lists. @param {string} name */
export const rank = (name) => [...Object.keys(titles), name].indexOf(name);

/** @param {string} name of an embedded game or a file */
export const title = (name) => (Object.hasOwn(titles, name) ? titles[name] : name);

/**
 * The role with the highest goal, or -1 if it is shared.
 * @param {number[]} goals
 */
export function winner(goals) {
  const best = Math.max(...goals);
  return goals.indexOf(best) === goals.lastIndexOf(best) ? goals.indexOf(best) : -1;
}

/**
 * Says whose move it is, or how the game ended.
 * @param {Frame} frame
 * @param {string[]} roles
 */
export function situation({ goals, movers, legal }, roles) {
  if (goals.length === 1) return `Game over: ${goals[0]} of 100`;
  if (goals.length > 1) return `${winner(goals) < 0 ? "Draw" : `${roles[winner(goals)]} wins`}, ${goals.join("–")}`;
  const stuck = legal.findIndex((moves) => moves.length === 0);
  if (stuck >= 0) return `${roles[stuck]} has no legal move`;
  return movers.length ? `${movers.map((role) => roles[role]).join(" and ")} to move` : "";
}
