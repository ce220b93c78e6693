// Draws a board and what stands on it.

import { put, svg } from "./dom.js";
import { Geometry, corners, points } from "./geometry.js";
import { drawPiece, roleColour } from "./pieces.js";

/** @import { Layout, Piece } from "./types.js" */

/**
 * How a square is marked.
 * @typedef {{classes: string[], note?: string}} Marks
 */

/** @type {Record<string, {x: number, y: number} | undefined>} */
const arrows = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

export class Board {
  /** @type {Piece[] | undefined} */
  #shown;
  /** @type {Map<number, SVGGElement>} */
  #squares = new Map();
  /** @type {SVGElement[]} */
  #panels = [];
  #pieces = svg("g", { class: "pieces" });
  #notes = svg("g", { class: "notes" });

  /**
   * @param {Layout} layout
   * @param {string[]} roles
   * @param {{turned?: boolean, onClick?: (square: number) => void}} options
   */
  constructor(layout, roles, { turned = false, onClick } = {}) {
    this.layout = layout;
    this.roles = roles;
    this.geometry = new Geometry(layout, turned);
    const { width, height, squares } = this.geometry;
    for (let square = 0; square < squares; square++) {
      if (!layout.void?.includes(square)) this.#squares.set(square, this.#drawSquare(square));
    }
    this.element = svg(
      "svg",
      { class: `board ${layout.style}`, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Board" },
      svg("rect", { class: "frame", width, height, rx: Math.min(width, height) / 36 }),
      ...this.#drawPanels(),
      ...this.#drawLabels(),
      ...this.#squares.values(),
      ...this.#drawSides(),
      this.#pieces,
      this.#notes,
    );
    this.element.classList.toggle("with-blue", roles.some((_, role) => roleColour(roles, role) === "blue"));
    this.element.style.setProperty("--ratio", String(width / height));
    this.element.style.setProperty("--units", String(width));
    if (onClick) this.#listen(onClick);
  }

  /** @param {number} square */
  #drawSquare(square) {
    const { x, y } = this.geometry.centre(square);
    const { row, column } = this.geometry.locate(square);
    const shape = (/** @type {string} */ name) => {
      const { style } = this.layout;
      if (style === "hexagons") return svg("polygon", { class: name, points: points(corners({ x: 0, y: 0 })) });
      if (style === "drops") return svg("circle", { class: name, r: 42 });
      const half = { chequers: 50, flips: 48.5, marks: 47, tiles: 47 }[style];
      return svg("rect", { class: name, x: -half, y: -half, width: 2 * half, height: 2 * half, rx: half === 47 ? 10 : 0 });
    };
    const dark = (this.geometry.rows - row + column) % 2 === 1;
    return svg(
      "g",
      { transform: `translate(${x} ${y})`, "data-square": square, class: "square" },
      this.layout.style === "drops" && svg("rect", { class: "reach", x: -50, y: -50, width: 100, height: 100 }),
      shape(dark ? "ground dark" : "ground"),
      shape("tint"),
      svg("circle", { class: "dot", r: 11 }),
    );
  }

  #drawPanels() {
    const { rows, columns } = this.geometry;
    for (let board = 0; this.layout.boards > 1 && board < this.layout.boards; board++) {
      const [one, other] = [this.geometry.at(board, 0, 0), this.geometry.at(board, rows - 1, columns - 1)];
      const box = { x: Math.min(one.x, other.x) - 59, y: Math.min(one.y, other.y) - 59, width: columns * 100 + 18, height: rows * 100 + 18 };
      this.#panels.push(svg("rect", { class: "panel", "data-board": board, rx: 18, ...box }));
    }
    return this.#panels;
  }

  #drawLabels() {
    const { labelled, turned, rows, columns } = this.geometry;
    if (!labelled) return [];
    const out = this.layout.lean ? 0.95 : 0.7;
    const label = (/** @type {string} */ text, /** @type {number} */ row, /** @type {number} */ column) =>
      svg("text", { class: "label", ...this.geometry.at(0, row, column) }, text.slice(0, 3));
    return [
      ...this.layout.rows.map((text, row) => label(text, row, turned ? columns - 1 + out : -out)),
      ...this.layout.columns.map((text, column) => label(text, turned ? -out : rows - 1 + out + (this.layout.lean ? 0.1 : 0), column)),
    ];
  }

  /** Colours the sides of a hexagonal board that each role must join. */
  #drawSides() {
    if (!this.layout.lean) return [];
    const { rows, columns } = this.geometry;
    const { upright } = this.layout;
    /** @type {(role: number, count: number, cell: (i: number) => number[], picks: number[]) => SVGElement} */
    const side = (role, count, cell, picks) => {
      const outline = Array.from({ length: count }, (_, i) => corners(this.geometry.at(0, cell(i)[0], cell(i)[1])));
      return svg("polyline", { class: `side ${roleColour(this.roles, role)}`, points: points(outline.flatMap((all) => picks.map((i) => all[i]))) });
    };
    return [
      side(1 - upright, rows, (i) => [i, 0], [5, 4]),
      side(1 - upright, rows, (i) => [i, columns - 1], [1, 2]),
      side(upright, columns, (i) => [0, i], [5, 0, 1]),
      side(upright, columns, (i) => [rows - 1, i], [4, 3, 2]),
    ];
  }

  /** @param {(square: number) => void} onClick */
  #listen(onClick) {
    const all = [...this.#squares.keys()];
    let focused = all[Math.floor(all.length / 2)];
    const focus = (/** @type {number} */ square) => {
      this.#squares.get(focused)?.setAttribute("tabindex", "-1");
      this.#squares.get((focused = square))?.setAttribute("tabindex", "0");
    };
    for (const [square, element] of this.#squares) {
      element.setAttribute("role", "button");
      element.setAttribute("tabindex", square === focused ? "0" : "-1");
      element.addEventListener("click", () => {
        focus(square);
        onClick(square);
      });
      element.addEventListener("keydown", (event) => {
        const direction = arrows[event.key];
        if (direction) {
          focus(this.geometry.neighbour(square, direction, all));
          this.#squares.get(focused)?.focus();
        } else if (event.key === "Enter" || event.key === " ") onClick(square);
        else return;
        event.preventDefault();
      });
    }
  }

  /**
   * Puts up a position, moving the pieces there if the last one was close to it.
   * @param {Piece[]} pieces
   */
  place(pieces) {
    if (pieces === this.#shown) return;
    const key = (/** @type {Piece} */ piece) => `${piece.square} ${piece.name}`;
    const [before, after] = [new Set(this.#shown?.map(key)), new Set(pieces.map(key))];
    const gone = this.#shown?.filter((piece) => !after.has(key(piece))) ?? [];
    const calm = !this.#shown || matchMedia("(prefers-reduced-motion)").matches;
    const drawn = pieces.map((piece) => {
      const { x, y } = this.geometry.centre(piece.square);
      const shape = drawPiece(piece, this.layout, this.roles);
      if (!calm && !before.has(key(piece))) this.#arrive(shape, piece, gone);
      return svg("g", { transform: `translate(${x} ${y})`, "data-on": piece.square, "data-name": piece.name }, shape);
    });
    put(this.#pieces, ...drawn);
    this.#shown = pieces;
    for (const [square, element] of this.#squares) {
      const { board, row, column } = this.geometry.locate(square);
      const names = pieces.filter((piece) => piece.square === square).map((piece) => piece.name);
      const where = `${this.layout.boards > 1 ? `board ${board + 1}, ` : ""}row ${this.layout.rows[row]}, column ${this.layout.columns[column]}`;
      element.setAttribute("aria-label", `${where}: ${names.join(", ") || "empty"}`);
    }
  }

  /**
   * @param {SVGElement} shape
   * @param {Piece} piece
   * @param {Piece[]} gone
   */
  #arrive(shape, piece, gone) {
    const to = this.geometry.centre(piece.square);
    const origins = gone.filter(({ name }) => name === piece.name);
    let from = "scale(0.5)";
    if (this.layout.style === "drops") from = `translateY(${50 - to.y}px)`;
    else if (this.layout.style === "flips") from = "scaleX(0.1)";
    else if (origins.length === 1) {
      const { x, y } = this.geometry.centre(origins[0].square);
      from = `translate(${x - to.x}px, ${y - to.y}px)`;
    }
    shape.animate({ transform: [from, "none"] }, { duration: 220, easing: this.layout.style === "drops" ? "ease-in" : "ease-out" });
  }

  /**
   * @param {Map<number, Marks>} marks by square
   * @param {Set<number>} lit boards on which the next move can be made
   */
  mark(marks, lit) {
    const notes = [];
    for (const [square, element] of this.#squares) {
      const { classes = [], note } = marks.get(square) ?? {};
      const dim = this.layout.boards > 1 && lit.size > 0 && !lit.has(this.geometry.locate(square).board);
      element.setAttribute("class", ["square", ...classes, ...(dim ? ["dim"] : [])].join(" "));
      if (note) notes.push(svg("text", { class: "note", ...this.geometry.centre(square) }, note));
    }
    put(this.#notes, ...notes);
    this.#panels.forEach((panel, board) => panel.classList.toggle("lit", lit.has(board)));
  }
}
