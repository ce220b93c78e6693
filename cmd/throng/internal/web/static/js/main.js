// Picks the view from the address.
//
//   #/  #/play/GAME  #/watch  #/watch/match/GAME  #/watch/record  #/watch/live/NUMBER  #/write/GAME
//
// GAME is an embedded game, or "own" for the last sheet that the user brought.

import { Refusal, call } from "./api.js";
import { byId, control, html, put, report, toast } from "./dom.js";
import { onChoose, onDrop, readText } from "./files.js";
import { showLobby } from "./lobby.js";
import { showExhibition, showLive, showRecord } from "./matches.js";
import { showPlay } from "./play.js";
import { openTournament } from "./standings.js";
import { recall, remember } from "./store.js";
import { clearViewer } from "./viewer.js";
import { showWatch } from "./watch.js";
import { rank, title } from "./words.js";

/** @import { Home, Sheet } from "./types.js" */

/** @type {Home} */
const home = await call("home", {});
home.games.sort((one, other) => rank(one.name) - rank(other.name));

/** What the user brought. Storage may be too small for it, so it is held here too. */
const brought = { sheet: recall("sheet", /** @type {Sheet | null} */ (null)), record: recall("record", "") };

let view = new AbortController();

/** @param {string} address */
function go(address) {
  if (location.hash === address) route();
  else location.hash = address;
}

/**
 * @param {string} name
 * @param {string} text
 * @param {"play" | "write"} section
 */
function takeSheet(name, text, section) {
  brought.sheet = { name, text };
  remember("sheet", brought.sheet);
  go(`#/${section}/own`);
}

/** @param {string} text */
function takeRecord(text) {
  remember("record", (brought.record = text), "tab");
  go("#/watch/record");
}

/** @param {File} file */
async function takeFile(file) {
  const text = await readText(file);
  if (home.watchOnly || text.trimStart().startsWith("{")) takeRecord(text);
  else takeSheet(file.name, text, location.hash.startsWith("#/write") ? "write" : "play");
}

/**
 * @param {string} key
 * @returns {Sheet}
 */
function sheetOf(key) {
  if (key === "exercise") return { name: "nineboard-effects.hrf", text: "", exercise: true };
  if (key !== "own") return { name: key };
  if (!brought.sheet) throw new Error("Drop a rule sheet on the page first.");
  return brought.sheet;
}

/**
 * @param {string} id
 * @param {string} section
 */
function reveal(id, section) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("data-section") === section ? "page" : null;
  window.scrollTo(0, 0);
}

/**
 * @param {string[]} parts
 * @param {AbortSignal} signal
 */
async function show([section, key, detail], signal) {
  const games = [...home.games.map(({ name }) => [name, title(name)]), ...(brought.sheet ? [["own", brought.sheet.name ?? ""]] : [])];
  const options = (/** @type {string[][]} */ list) => list.map(([value, text]) => html("option", { value }, text));

  if (section === "watch" && key) {
    reveal("match", "watch");
    clearViewer();
    if (key === "record") return showRecord(brought.record, home.watchOnly, signal);
    if (key === "live") return showLive(Number(detail), signal);
    const random = control("exhibition-opponent").value === "random";
    return showExhibition(sheetOf(detail), { random, seconds: Number(control("exhibition-seconds").value) }, signal);
  }
  if (section === "watch" || home.watchOnly) {
    reveal("watch", "watch");
    const chosen = control("exhibition-game").value || "connectfour";
    put(byId("exhibition-game"), ...options(games));
    control("exhibition-game").value = chosen;
    return showWatch(home, signal);
  }
  if (section === "write") {
    reveal("write", "write");
    put(byId("write-source"), ...options([["exercise", "The nine-board exercise"], ...games]));
    const { showWrite } = await import("./write.js"); // the editor is most of the page's weight
    signal.throwIfAborted();
    return showWrite(key || "exercise", sheetOf(key || "exercise"), (name, text) => takeSheet(name, text, "play"), signal);
  }
  if (section === "play" && key) {
    reveal("play", "play");
    return showPlay(key, sheetOf(key), home.games.find(({ name }) => name === key)?.summary ?? "", signal);
  }
  reveal("lobby", "play");
  return showLobby(home, signal);
}

function route() {
  view.abort();
  view = new AbortController();
  const { signal } = view;
  const parts = location.hash.split("/").slice(1);
  show(parts, signal).catch((error) => {
    if (signal.aborted) return;
    if (error instanceof Refusal && error.faults.length > 0 && parts[0] === "play") {
      toast("These rules cannot be played yet. The faults are marked in the editor.");
      return location.replace(`#/write/${parts[1]}`);
    }
    report(error);
    if (parts[1] && !(parts[0] === "write" && parts[1] === "exercise")) location.replace(parts[0] === "play" ? "#/" : `#/${parts[0]}`);
  });
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", (root.theme = dark ? "light" : "dark"));
}

document.documentElement.dataset.theme = recall("theme", "");
byId("theme").onclick = switchTheme;
byId("write-source").onchange = () => go(`#/write/${control("write-source").value}`);
byId("exhibition").onsubmit = (event) => {
  event.preventDefault();
  go(`#/watch/match/${control("exhibition-game").value}`);
};
for (const link of document.querySelectorAll("nav a:not([data-section=watch])")) link.toggleAttribute("hidden", home.watchOnly);
onChoose(control("sheet-file"), ([file]) => takeFile(file));
onChoose(control("record-file"), async ([file]) => takeRecord(await readText(file)));
onChoose(control("tournament-folder"), (files) => openTournament(files, takeRecord));
onDrop(takeFile);
window.addEventListener("hashchange", route);
route();
