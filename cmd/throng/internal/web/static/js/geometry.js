// Where squares lie. A square is 100 units wide.

/** @import { Layout } from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

const hexHeight = 86.6;
const hexRadius = 57.7;

/**
 * A hexagon's corners, clockwise from the top.
 * @param {Point} centre
 */
export function corners({ x, y }, radius = hexRadius) {
  return [0, 1, 2, 3, 4, 5].map((i) => ({
    x: x + radius * Math.sin((i * Math.PI) / 3),
    y: y - radius * Math.cos((i * Math.PI) / 3),
  }));
}

/** @param {Point[]} list */
export const points = (list) => list.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

export class Geometry {
  /**
   * @param {Layout} layout
   * @param {boolean} turned seen from the other side
   */
  constructor(layout, turned) {
    this.layout = layout;
    this.turned = turned;
    this.rows = layout.rows.length;
    this.columns = layout.columns.length;
    this.perBoard = this.rows * this.columns;
    this.squares = this.perBoard * layout.boards;
    this.labelled = layout.boards === 1 && this.perBoard > 9;
    this.margin = layout.style === "hexagons" ? 75 : this.labelled ? 40 : layout.boards > 1 ? 26 : 12;
    this.gap = 30;
    const centres = Array.from({ length: this.squares }, (_, square) => this.centre(square));
    this.width = Math.max(...centres.map(({ x }) => x)) + 50 + this.margin;
    this.height = Math.max(...centres.map(({ y }) => y)) + 50 + this.margin;
  }

  /** @param {number} square */
  locate(square) {
    const within = square % this.perBoard;
    return { board: Math.floor(square / this.perBoard), row: Math.floor(within / this.columns), column: within % this.columns };
  }

  /** @param {number} square */
  centre(square) {
    const { board, row, column } = this.locate(square);
    return this.at(board, row, column);
  }

  /**
   * The row and column may lie outside the board, for labels.
   * @param {number} board
   * @param {number} row
   * @param {number} column
   * @returns {Point}
   */
  at(board, row, column) {
    const { across, lean } = this.layout;
    if (this.turned) [row, column] = [this.rows - 1 - row, this.columns - 1 - column];
    const shift = lean * (lean > 0 ? row : row - this.rows + 1) * 50;
    return {
      x: this.margin + 50 + (board % across) * (this.columns * 100 + this.gap) + column * 100 + shift,
      y: this.margin + 50 + Math.floor(board / across) * (this.rows * 100 + this.gap) + row * (lean ? hexHeight : 100),
    };
  }

  /**
   * The nearest square in a direction, for the arrow keys.
   * @param {number} from
   * @param {Point} direction
   * @param {number[]} among
   */
  neighbour(from, direction, among) {
    const start = this.centre(from);
    let best = { square: from, cost: Infinity };
    for (const square of among) {
      const [dx, dy] = [this.centre(square).x - start.x, this.centre(square).y - start.y];
      const ahead = dx * direction.x + dy * direction.y;
      const cost = ahead + 3 * Math.abs(dx * direction.y + dy * direction.x);
      if (ahead > 1 && cost < best.cost) best = { square, cost };
    }
    return best.square;
  }
}
