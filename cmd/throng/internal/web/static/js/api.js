// Calls to the server. It keeps no positions: each call brings its own.

/** @import { Fault, Frame, GameInfo, Insight, Sheet, Solution } from "./types.js" */

/** The server understood the request, and the answer is no. */
export class Refusal extends Error {
  /** @param {{error: string, faults?: Fault[], forgotten?: boolean}} reply */
  constructor(reply) {
    super(reply.error);
    this.faults = reply.faults ?? [];
    this.forgotten = reply.forgotten ?? false;
  }
}

/**
 * A reply is one JSON object a line: any progress, and then the answer.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @param {(progress: any) => void} [onProgress]
 * @returns {Promise<any>}
 */
export async function call(route, request, signal, onProgress) {
  const unreachable = () => {
    signal?.throwIfAborted();
    throw new Error("Throng does not answer. Is it still running?");
  };
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request), signal };
  const response = await fetch(`api/${route}`, options).catch(unreachable);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let answer;
  for (let text = "", chunk; !(chunk = await reader.read().catch(unreachable)).done; ) {
    const lines = (text + chunk.value).split("\n");
    text = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      signal?.throwIfAborted();
      if (reply.progress) onProgress?.(reply.progress);
      else answer = reply;
    }
  }
  signal?.throwIfAborted();
  if (answer?.error) throw new Refusal(answer);
  return answer ?? unreachable();
}

/** A set of rules that the server has accepted. */
export class Game {
  /**
   * @param {Sheet} sheet
   * @param {GameInfo} info
   */
  constructor(sheet, info) {
    this.sheet = sheet;
    this.info = info;
  }

  /**
   * @param {Sheet} sheet
   * @param {AbortSignal} signal
   */
  static async load(sheet, signal) {
    return new Game(sheet, await call("load", sheet, signal));
  }

  /**
   * The server keeps only so many games, and may have restarted.
   * @param {string} route
   * @param {object} request
   * @param {AbortSignal} signal
   * @param {(progress: any) => void} [onProgress]
   */
  async #call(route, request, signal, onProgress) {
    const attempt = () => call(route, { game: this.info.id, ...request }, signal, onProgress);
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Refusal && error.forgotten)) throw error;
      this.info.id = (await call("load", this.sheet, signal)).id;
      return attempt();
    }
  }

  /**
   * The initial position, and those after as many of the joint moves as are legal.
   * @param {string[][]} moves
   * @param {AbortSignal} signal
   * @returns {Promise<Frame[]>}
   */
  async replay(moves, signal) {
    return (await this.#call("line", { moves }, signal)).frames;
  }

  /**
   * The positions that follow from a frame.
   * @param {Frame} frame
   * @param {string[][]} moves
   * @param {AbortSignal} signal
   * @returns {Promise<Frame[]>}
   */
  async after(frame, moves, signal) {
    const { frames, stopped } = await this.#call("line", { facts: frame.facts, moves }, signal);
    if (stopped) throw new Error(stopped);
    return frames.slice(1);
  }

  /**
   * Searches, and gives a move for every role. The insight is about one of them.
   * @param {Frame} frame
   * @param {number} role
   * @param {number} seconds
   * @param {AbortSignal} signal
   * @param {(insight: Insight) => void} [onProgress]
   * @returns {Promise<{moves: string[], insight: Insight}>}
   */
  think(frame, role, seconds, signal, onProgress) {
    return this.#call("think", { facts: frame.facts, role, seconds }, signal, onProgress);
  }

  /**
   * @param {Frame} frame
   * @param {AbortSignal} signal
   * @returns {Promise<Solution>}
   */
  solve(frame, signal) {
    return this.#call("solve", { facts: frame.facts }, signal);
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<{faults: Fault[]}>}
   */
  check(signal) {
    return this.#call("check", {}, signal);
  }

  /**
   * Compares an answer to the exercise with the real game.
   * @param {AbortSignal} signal
   * @returns {Promise<{playouts: number, steps: number, moves: string[][], what: string, missing: string[], extra: string[]}>}
   */
  compare(signal) {
    return this.#call("compare", {}, signal);
  }
}

/**
 * The joint moves that lead through these frames.
 * @param {Frame[]} frames
 */
export const movesOf = (frames) => frames.slice(1).map((frame) => frame.last.map((move) => move.term));

/**
 * Whether play can go on.
 * @param {Frame} frame
 */
export const playable = (frame) => frame.goals.length === 0 && frame.legal.every((moves) => moves.length > 0);
