// A person against the computer.

import { Game, movesOf, playable } from "./api.js";
import { Job, byId, control, html, pause, put, shortcuts } from "./dom.js";
import { showHistory } from "./history.js";
import { roleTag } from "./pieces.js";
import { showSolution } from "./solution.js";
import { Stage } from "./stage.js";
import { recall, remember } from "./store.js";
import { situation, title, winner } from "./words.js";

/** @import { Frame, Move, Sheet, Solution } from "./types.js" */

/**
 * @param {string} key names the game in addresses and storage
 * @param {Sheet} sheet
 * @param {string} summary
 * @param {AbortSignal} signal
 */
export async function showPlay(key, sheet, summary, signal) {
  byId("play-title").textContent = title(sheet.name ?? key);
  byId("play-summary").textContent = summary;
  byId("play-rules").setAttribute("href", `#/write/${key}`);
  byId("play-status").textContent = "Reading the rules…";
  byId("play-status").dataset.state = "computer";
  byId("solution").hidden = true;
  for (const id of ["play-stage", "play-moves", "roles", "solved-note"]) put(byId(id));
  const game = await Game.load(sheet, signal);
  const kept = recall(`play.${key}`, { id: "", role: -1, moves: [] });
  const resumed = kept.id === game.info.id;
  const frames = await game.replay(resumed ? kept.moves : [], signal);
  new Play(key, game, frames, resumed ? kept.role : (frames[0].movers[0] ?? 0), signal).proceed();
}

class Play {
  /** @type {"you" | "computer" | "hint" | "failed"} who or what the game waits for */
  waiting = "computer";
  hint = "";
  /** @type {Solution | undefined} */
  solution;

  /**
   * @param {string} key
   * @param {Game} game
   * @param {Frame[]} frames
   * @param {number} role
   * @param {AbortSignal} signal
   */
  constructor(key, game, frames, role, signal) {
    this.key = key;
    this.game = game;
    this.frames = frames;
    this.role = role;
    this.turn = new Job(signal);
    this.solving = new Job(signal);
    this.stage = this.newStage();

    const actions = { u: () => this.undo(), h: () => this.askHint(), n: () => this.restart(this.role) };
    shortcuts(actions, signal);
    const on = (/** @type {string} */ id, /** @type {string} */ event, /** @type {() => void} */ action) => byId(id).addEventListener(event, action, { signal });
    on("undo", "click", actions.u);
    on("hint", "click", actions.h);
    on("new-game", "click", actions.n);
    on("show-outcomes", "change", () => this.draw());
    on("computer-first", "change", () => {
      const opens = (/** @type {number} */ role) => frames[0].movers.includes(role);
      this.restart(game.info.roles.findIndex((_, role) => opens(role) !== control("computer-first").checked));
    });
  }

  get frame() {
    return this.frames[this.frames.length - 1];
  }

  newStage() {
    const turned = this.role === 1 && this.game.info.layout?.style === "chequers";
    const roles = this.game.info.roles;
    put(byId("roles"), ...roles.map((_, role) => html("button", { "aria-pressed": String(role === this.role), onclick: () => this.restart(role) }, roleTag(roles, role))));
    const openers = this.frames[0].movers;
    control("computer-first").checked = !openers.includes(this.role);
    control("computer-first").disabled = openers.length === roles.length || openers.length === 0;
    return new Stage(byId("play-stage"), this.game.info, { turned, onMove: (move) => this.proceed(move) });
  }

  /** @param {number} role */
  restart(role) {
    this.frames = this.frames.slice(0, 1);
    if (role !== this.role) {
      this.role = role;
      this.stage = this.newStage();
    }
    this.proceed();
  }

  /** The last position before this one in which the person had a move, or -1. */
  get lastChoice() {
    return this.frames.slice(0, -1).findLastIndex((frame) => frame.movers.includes(this.role));
  }

  undo() {
    if (this.lastChoice < 0) return;
    this.frames = this.frames.slice(0, this.lastChoice + 1);
    this.proceed();
  }

  /**
   * Plays the person's move, if any, and then the computer's until it is their turn.
   * @param {Move} [move]
   */
  proceed(move) {
    this.turn.start(async (signal) => {
      this.waiting = "computer";
      this.hint = "";
      this.solution = undefined;
      this.solving.stop();
      try {
        for (; playable(this.frame) && (move || !this.frame.movers.includes(this.role)); move = undefined) {
          this.draw();
          const joint = await this.choose(move, signal);
          this.frames.push(...(await this.game.after(this.frame, [joint], signal)));
        }
        this.waiting = "you";
        this.solving.start((signal) => this.solve(signal));
      } catch (error) {
        if (!signal.aborted) this.waiting = "failed";
        throw error;
      } finally {
        if (!signal.aborted) this.draw();
      }
    });
  }

  /**
   * The computer is not told the person's move, in case they move at once.
   * @param {Move | undefined} move
   * @param {AbortSignal} signal
   */
  async choose(move, signal) {
    const { legal, movers } = this.frame;
    const thinker = legal.findIndex((moves, role) => role !== this.role && moves.length > 1);
    const [joint] = await Promise.all([
      thinker < 0 ? legal.map((moves) => moves[0].term) : this.think(thinker, signal),
      pause(movers.includes(this.role) ? 0 : 300, signal), // so that the eye can follow
    ]);
    return move ? joint.with(this.role, move.term) : joint;
  }

  /**
   * @param {number} role
   * @param {AbortSignal} signal
   */
  async think(role, signal) {
    return (await this.game.think(this.frame, role, Number(control("seconds").value), signal)).moves;
  }

  askHint() {
    if (this.waiting !== "you" || !playable(this.frame)) return;
    this.turn.start(async (signal) => {
      this.waiting = "hint";
      this.draw();
      try {
        this.hint = (await this.think(this.role, signal))[this.role];
      } finally {
        if (!signal.aborted) this.waiting = "you";
        if (!signal.aborted) this.draw();
      }
    });
  }

  /** @param {AbortSignal} signal */
  async solve(signal) {
    this.solution = await this.game.solve(this.frame, signal);
    this.draw();
  }

  status() {
    const { goals, legal } = this.frame;
    if (goals.length === 1) return goals[0] === 100 ? "Solved! You score 100" : `Game over. You score ${goals[0]} of 100`;
    if (goals.length > 1 && winner(goals) >= 0) return `${winner(goals) === this.role ? "You win" : "The computer wins"}, ${goals.join("–")}`;
    if (!playable(this.frame)) return situation(this.frame, this.game.info.roles);
    if (this.hint) return `Your move. Try ${legal[this.role].find(({ term }) => term === this.hint)?.text}`;
    return { you: "Your move", computer: "Thinking…", hint: "Looking for a hint…", failed: "The game stopped. Undo, or start again" }[this.waiting];
  }

  draw() {
    const { frame, role, solution, waiting } = this;
    const yours = playable(frame) && (waiting === "you" || waiting === "hint");
    const coloured = control("show-outcomes").checked;
    this.stage.show({ frame, offered: yours ? frame.legal[role] : undefined, hint: this.hint, outcomes: coloured ? solution?.moves[role] : undefined });
    showHistory(byId("play-moves"), this.frames, this.game.info.roles);
    byId("play-status").textContent = this.status();
    byId("play-status").dataset.state = playable(frame) ? waiting : "over";
    control("undo").disabled = this.lastChoice < 0;
    control("hint").disabled = !yours || waiting === "hint";
    if (solution) {
      byId("solved-note").textContent = solution.solved ? "this position is solved" : "not solved yet: too many positions";
      if (solution.solved) showSolution(byId("solution"), solution, role, this.frames.length - 1);
    }
    if (solution || !coloured || this.frames.length === 1) byId("solution").hidden = !(coloured && solution?.solved);
    remember(`play.${this.key}`, { id: this.game.info.id, role, moves: movesOf(this.frames) }, "tab");
  }
}
