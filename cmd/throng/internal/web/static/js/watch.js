// The choice of matches to watch.

import { call } from "./api.js";
import { byId, html, pause, put } from "./dom.js";
import { counted } from "./words.js";

/** @import { Home } from "./types.js" */

/** @typedef {{number: number, id: string, roles: string[], players: string[], steps: number, goals: number[], over: boolean, aborted: boolean}} Entry */

/** @param {Entry} match */
function row({ number, id, roles, players, steps, goals, over, aborted }) {
  const sides = roles.map((role, i) => (players[i] ? `${role} (${players[i]})` : role)).join(" against ");
  const state = aborted ? "aborted" : over ? goals.join("–") : html("span", { class: "badge won" }, "live");
  return html("a", { href: `#/watch/live/${number}` }, html("b", {}, id), html("span", {}, sides), html("span", { class: "muted" }, `${counted(steps, "move")} · `, state));
}

/**
 * @param {Home} home
 * @param {AbortSignal} signal
 */
export async function showWatch({ watchOnly }, signal) {
  byId("exhibition").hidden = watchOnly;
  byId("live").hidden = !watchOnly;
  for (let shown = ""; watchOnly; await pause(1000, signal)) {
    /** @type {Entry[]} */
    const matches = await call("live", {}, signal);
    if (JSON.stringify(matches) === shown) continue;
    shown = JSON.stringify(matches);
    put(byId("live-list"), ...matches.map(row), matches.length === 0 && html("p", {}, "None yet. A match appears here when a game manager starts it."));
  }
}
