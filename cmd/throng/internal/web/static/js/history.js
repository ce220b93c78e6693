// The list of moves played.

import { html, put } from "./dom.js";
import { roleColour } from "./pieces.js";

/** @import { Frame } from "./types.js" */

/**
 * @param {HTMLElement} list
 * @param {Frame[]} frames
 * @param {string[]} roles
 * @param {{at?: number, onPick?: (step: number) => void, remarks?: string[]}} options remarks are by step
 */
export function showHistory(list, frames, roles, { at = frames.length - 1, onPick, remarks = [] } = {}) {
  const items = frames.map((frame, step) => {
    const moves = frame.moved.map((role) => html("span", { class: `role ${roleColour(roles, role)}`, title: roles[role] }, frame.last[role].text));
    const remark = remarks[step] ? html("em", {}, remarks[step]) : undefined;
    const entry = html(onPick ? "button" : "div", { onclick: onPick && (() => onPick(step)) }, html("small", {}, String(step)), ...moves, remark);
    return html("li", { class: moves.length > 1 && "joint", "aria-current": step === at && "step" }, entry);
  });
  put(list, ...items.slice(1));
  list.scrollTop = at > 0 ? items[at].offsetTop - list.clientHeight / 2 : 0;
}
