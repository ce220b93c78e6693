// Writing a game: the editor, Save, and what checking finds.

import { Game, Refusal } from "./api.js";
import { Job, byId, control, html, put } from "./dom.js";
import { Editor } from "./editor.js";
import { download } from "./files.js";
import { Sandbox } from "./sandbox.js";
import { recall, remember } from "./store.js";
import { isKIF } from "./syntax.js";
import { counted } from "./words.js";

/** @import { Fault, Sheet } from "./types.js" */

/**
 * @param {string} key names the draft in addresses and storage
 * @param {Sheet} origin where the text comes from
 * @param {(name: string, text: string) => void} onPlay
 * @param {AbortSignal} signal
 */
export async function showWrite(key, origin, onPlay, signal) {
  const exercise = origin.exercise ?? false;
  control("write-source").value = key;
  byId("exercise-brief").hidden = byId("compare").hidden = !exercise;
  byId("write-brief").hidden = byId("play-these").hidden = exercise;
  for (const id of ["editor", "faults", "verdict", "saved"]) put(byId(id));
  const original = origin.text ?? (await Game.load(origin, signal)).info.text;
  const desk = new Desk(key === "own" ? `own.${digest(original)}` : key, exercise, original.replace(/\r\n?/g, "\n"), signal);
  const name = () => (origin.name?.includes(".") ? origin.name : `${origin.name}.${isKIF(desk.editor.text) ? "kif" : "hrf"}`);

  const on = (/** @type {string} */ id, /** @type {() => void} */ action) => byId(id).addEventListener("click", action, { signal });
  on("save", () => desk.save());
  on("compare", () => desk.save((game, signal) => desk.compare(game, signal)));
  on("play-these", () => desk.save(async () => onPlay(name(), desk.editor.text)));
  on("download", () => download(name(), desk.editor.text));
  on("revert", () => {
    if (desk.editor.text !== desk.original && !confirm("Throw away your changes to these rules?")) return;
    desk.editor.text = desk.original;
    desk.save();
  });
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    desk.save();
  };
  document.addEventListener("keydown", press, { signal });
  desk.open();
}

/** Tells files apart, so that each has a draft of its own. @param {string} text */
const digest = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0);

class Desk {
  /**
   * @param {string} key
   * @param {boolean} exercise
   * @param {string} original
   * @param {AbortSignal} signal
   */
  constructor(key, exercise, original, signal) {
    this.key = `write.${key}`;
    this.exercise = exercise;
    this.original = original;
    /** The text in the editor, the text in force, and the moves on the board. */
    this.draft = recall(this.key, { text: original, saved: original, moves: /** @type {string[][]} */ ([]) });
    this.job = new Job(signal);
    this.showing = new Job(signal);
    this.sandbox = new Sandbox((moves) => this.keep({ moves }), signal);
    const placeholder = exercise ? "mark(I,J,K,L) :: …" : "Write rules in KIF, infix GDL or Epilog.";
    this.editor = new Editor(byId("editor"), this.draft.text, { placeholder, onChange: () => this.keep({ text: this.editor.text }) });
    signal.addEventListener("abort", () => this.editor.close());
  }

  /** @param {Partial<Desk["draft"]>} change */
  keep(change) {
    const edited = "text" in change || ("saved" in change && change.saved !== this.draft.saved);
    this.draft = { ...this.draft, ...change };
    // Only an edit is offered to other tabs: looking at a draft must not overwrite a newer one.
    const stored = remember(this.key, this.draft, edited ? "browser" : "tab");
    if ("text" in change) this.say(stored ? (this.draft.text === this.draft.saved ? "" : "Not saved yet") : "Too big to survive a reload: download it");
  }

  /** @param {string} text */
  say(text) {
    byId("saved").textContent = text;
  }

  open() {
    this.job.start(async (signal) => {
      const { text, saved, moves } = this.draft;
      const game = await this.enact(saved, moves, signal);
      if (game) this.say(text === saved ? "" : "Not saved yet");
      if (game && text === saved && saved !== "") await this.check(game, signal);
    });
  }

  /** @param {(game: Game, signal: AbortSignal) => Promise<void>} then */
  save(then = (game, signal) => this.check(game, signal)) {
    this.job.start(async (signal) => {
      this.say("Saving…");
      put(byId("verdict"));
      const game = await this.enact(this.editor.text, this.sandbox.moves, signal);
      if (game) await then(game, signal);
    });
  }

  /**
   * Puts a text into effect, or shows why it cannot be.
   * @param {string} text
   * @param {string[][]} moves
   * @param {AbortSignal} signal
   */
  async enact(text, moves, signal) {
    try {
      const game = await Game.load({ text, exercise: this.exercise, strict: true }, signal);
      const kept = await this.sandbox.load(game, moves, signal);
      this.keep({ saved: text });
      this.list([]);
      this.say(kept < moves.length ? `Saved. Move ${kept + 1} is no longer legal` : "Saved");
      return game;
    } catch (error) {
      if (signal.aborted) throw error;
      this.say(this.sandbox.game ? "Not saved: the old rules stay in force" : "Not saved");
      if (!(error instanceof Refusal)) throw error;
      this.list(error.faults.length ? error.faults : [{ error: true, message: error.message, line: 0, column: 0, byPlay: false, moves: [] }]);
      const first = error.faults.find((fault) => fault.error && fault.line > 0);
      if (first) this.editor.scrollTo(first);
    }
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async check(game, signal) {
    const { faults } = await game.check(signal);
    this.list(faults);
    const said = byId("saved").textContent;
    if (faults.length === 0 && this.draft.text === this.draft.saved) this.say(said ? `${said}. No faults found` : "No faults found");
  }

  /** @param {Fault[]} faults */
  list(faults) {
    this.editor.mark(faults);
    const items = faults.map((fault) =>
      html(
        "li",
        { class: fault.error ? "error" : "warning" },
        html("span", {}, fault.message),
        fault.line > 0 && html("button", { class: "quiet", onclick: () => this.editor.reveal(fault) }, `Line ${fault.line}`),
        fault.byPlay && html("button", { class: "quiet position", onclick: () => this.showing.start((signal) => this.show(fault.moves, signal)) }, "Show position"),
      ),
    );
    put(byId("faults"), ...items);
  }

  /**
   * @param {string[][]} moves
   * @param {AbortSignal} signal
   */
  async show(moves, signal) {
    if (this.sandbox.game) await this.sandbox.load(this.sandbox.game, moves, signal);
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async compare(game, signal) {
    put(byId("verdict"), html("p", { class: "muted" }, "Playing both games…"));
    const { playouts, steps, moves, what, missing, extra } = await game.compare(signal);
    if (!what) {
      const summary = `Your game matched ours at every one of ${counted(steps, "move")} in ${counted(playouts, "playout")}.`;
      return put(byId("verdict"), html("p", { class: "right" }, html("b", {}, "Your rules are right. "), summary));
    }
    await this.show(moves, signal);
    const facts = (/** @type {string} */ name, /** @type {string[]} */ texts) =>
      texts.length > 0 && html("div", { class: `chips ${name.toLowerCase()}` }, html("b", {}, name), ...texts.map((text) => html("code", {}, text)));
    put(byId("verdict"), html("div", { class: "wrong" }, html("p", {}, html("b", {}, "Not yet. "), what), facts("Missing", missing), facts("Extra", extra)));
  }
}
