// How pieces and roles look. A name that is a colour, a chessman, x or o is
// taken at its word; any other is written on a disc in its owner's colour.

import { html, svg } from "./dom.js";

/** @import { Layout, Piece } from "./types.js" */

const colours = ["white", "black", "red", "blue", "green", "yellow", "orange", "purple", "teal"];
const spare = ["blue", "red", "green", "yellow", "purple", "orange", "teal"];
const chessmen = { king: "♚", queen: "♛", rook: "♜", bishop: "♝", knight: "♞", pawn: "♟" };

/** @param {string} name */
const colourIn = (name) => colours.find((colour) => new RegExp(`(^|[ _-])${colour}`, "i").test(name));

/**
 * @param {string[]} roles
 * @param {number} role
 */
export function roleColour(roles, role) {
  const named = roles.map(colourIn);
  const free = spare.filter((colour) => !named.includes(colour));
  return named[role] ?? free[named.slice(0, role).filter((colour) => !colour).length % free.length] ?? "grey";
}

/**
 * A role's name beside a dot of its colour.
 * @param {string[]} roles
 * @param {number} role
 */
export const roleTag = (roles, role) => html("span", { class: `role ${roleColour(roles, role)}` }, roles[role]);

/** @param {string} name */
function chessman(name) {
  const letter = /^[wb]([kqrbnp])$/.exec(name)?.[1];
  const glyph = letter ? Object.values(chessmen)["kqrbnp".indexOf(letter)] : Object.entries(chessmen).find(([word]) => name.includes(word))?.[1];
  return glyph && glyph + "\ufe0e"; // never the emoji
}

/** @param {string} text */
function caption(text) {
  const short = text.length > 7 ? text.slice(0, 6) + "…" : text;
  return svg("text", { class: "caption", "font-size": Math.min(46, 125 / short.length) }, short);
}

/**
 * @param {Piece} piece
 * @param {Layout} layout
 * @param {string[]} roles
 * @returns {SVGElement[]}
 */
function shapes({ name, owner }, layout, roles) {
  const block = (/** @type {number} */ half) => svg("rect", { class: "body", x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 8 });
  const glyph = chessman(name);
  if (name === "x") return [svg("path", { class: "stroke", d: "M-23-23 23 23M23-23-23 23" })];
  if (name === "o") return [svg("circle", { class: "stroke", r: 25 })];
  if (glyph) return [svg("text", { class: "glyph" }, glyph)];
  if (layout.style === "tiles") return [block(44.5), caption(name)];
  if (/^\d+$/.test(name) && owner <= 0) return [svg("text", { class: "number" }, name)];
  if (owner < 0 && !colourIn(name)) return [block(42), ...(layout.rows.length > 6 && name.length > 3 ? [] : [caption(name)])];
  const words = name.split(" ").filter((word) => !colours.includes(word) && word !== roles[owner]?.toLowerCase());
  const disc = svg("circle", { class: "body", r: layout.style === "hexagons" ? 36 : 39 });
  return [disc, words.length ? caption(words.join(" ")) : svg("circle", { class: "rim", r: 26 })];
}

/**
 * Draws a piece round the origin.
 * @param {Piece} piece
 * @param {Layout} layout
 * @param {string[]} roles
 */
export function drawPiece(piece, layout, roles) {
  const byInitial = /^[wb][kqrbnp]$/.test(piece.name) ? (piece.name[0] === "w" ? "white" : "black") : undefined;
  const colour = colourIn(piece.name) ?? byInitial ?? (piece.owner >= 0 ? roleColour(roles, piece.owner) : "grey");
  return svg("g", { class: `piece ${colour}` }, ...shapes(piece, layout, roles));
}
