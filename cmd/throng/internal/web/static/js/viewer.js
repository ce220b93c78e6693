// Shows one match, live or finished, and steps through it.

import { Job, byId, control, html, put, shortcuts } from "./dom.js";
import { showHistory } from "./history.js";
import { roleTag } from "./pieces.js";
import { showPlot } from "./plot.js";
import { Stage } from "./stage.js";
import { showThinking } from "./thinking.js";
import { situation } from "./words.js";

/** @import { Frame, GameInfo, Insight } from "./types.js" */

/** Empties the view while a match loads. */
export function clearViewer() {
  for (const id of ["match-stage", "match-title", "match-players", "match-moves"]) put(byId(id));
  for (const id of ["thinking", "evaluation", "match-action"]) byId(id).hidden = true;
  byId("match-status").textContent = "Reading the rules…";
}

export class Viewer {
  /** @type {(Insight | undefined)[]} by step */
  insights = [];
  /** @type {string[]} by step */
  remarks = [];
  /** Added to the status at the last position. */
  ending = "";
  #listed = "";
  #stage;

  /**
   * @param {{title: string, players: string[], game: Pick<GameInfo, "roles" | "layout">, frames: Frame[]}} match
   * @param {AbortSignal} signal
   */
  constructor({ title, players, game, frames }, signal) {
    this.roles = game.roles;
    this.frames = frames;
    this.at = 0;
    this.job = new Job(signal);
    this.signal = signal;
    this.#stage = new Stage(byId("match-stage"), game);
    byId("match-title").textContent = title;
    put(byId("match-players"), ...this.roles.map((_, role) => html("span", {}, roleTag(this.roles, role), html("b", {}, players[role] ?? ""))));

    /** @type {[id: string, key: string, target: () => number][]} */
    const steps = [["to-start", "home", () => 0], ["back", "arrowleft", () => this.at - 1], ["forward", "arrowright", () => this.at + 1], ["to-end", "end", () => Infinity]];
    for (const [id, key, target] of steps) {
      byId(id).addEventListener("click", () => this.go(target()), { signal });
      shortcuts({ [key]: () => this.go(target()) }, signal);
    }
  }

  get last() {
    return this.frames[this.frames.length - 1];
  }

  /**
   * Offers a button that starts and stops a job.
   * @param {string} start its label while the job is not running
   * @param {string} stop
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  offer(start, stop, work) {
    const button = byId("match-action");
    const toggle = () => {
      const running = button.textContent === stop;
      button.textContent = running ? start : stop;
      if (running) return this.job.stop();
      this.job.start(async (signal) => {
        await work(signal);
        button.hidden = true;
      });
    };
    button.textContent = start;
    button.hidden = false;
    button.addEventListener("click", toggle, { signal: this.signal });
    return toggle;
  }

  /** Adds positions, and follows them unless the viewer has stepped back. @param {Frame[]} frames */
  extend(frames) {
    const following = this.at === this.frames.length - 1;
    this.frames.push(...frames);
    this.go(following ? Infinity : this.at);
  }

  /**
   * @param {number} step
   * @param {Insight} insight
   */
  learn(step, insight) {
    this.insights[step] = insight;
    this.go(this.at);
  }

  /** @param {number} step */
  go(step) {
    const end = this.frames.length - 1;
    this.at = Math.max(0, Math.min(step, end));
    const frame = this.frames[this.at];
    const insight = this.insights[this.at];
    this.#stage.show({ frame, hint: insight?.moves[0]?.term });
    const parts = [`Move ${this.at} of ${end}`, situation(frame, this.roles), this.at === end && this.ending];
    byId("match-status").textContent = parts.filter(Boolean).join(" · ");
    control("to-start").disabled = control("back").disabled = this.at === 0;
    control("to-end").disabled = control("forward").disabled = this.at === end;

    const onPick = (/** @type {number} */ picked) => this.go(picked);
    if (this.#listed !== `${this.at} ${end}`) showHistory(byId("match-moves"), this.frames, this.roles, { at: this.at, onPick, remarks: this.remarks });
    this.#listed = `${this.at} ${end}`;

    const values = this.frames.map(({ goals }, i) => (goals.length ? goals : this.insights[i]?.values));
    byId("evaluation").hidden = this.insights.length === 0;
    showPlot(byId("plot"), values, this.roles, this.at, onPick);
    // Between searches the last one stays up, faded, so that the page does not jump.
    const shown = this.insights.slice(0, this.at + 1).findLast((known) => known?.moves.length);
    byId("thinking").hidden = !shown;
    byId("thinking").classList.toggle("stale", shown !== insight);
    if (shown) showThinking(byId("thinking"), shown, this.roles);
  }
}
