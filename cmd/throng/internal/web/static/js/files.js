// Files that users bring and take.

import { html, report } from "./dom.js";

const largest = 16 << 20;

/**
 * Reads text as people save it: UTF-8, UTF-16 or an old Windows code page.
 * @param {File} file
 */
export async function readText(file) {
  if (file.size > largest) throw new Error(`${file.name} is larger than 16 MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let encoding = "utf-8";
  if (bytes[0] === 0xff || bytes[1] === 0) encoding = "utf-16le";
  if (bytes[0] === 0xfe || bytes[0] === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => Promise<void>} take
 */
export function onChoose(input, take) {
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) take(files).catch(report);
  };
}

/**
 * Takes a file dropped anywhere on the page.
 * @param {(file: File) => Promise<void>} take
 */
export function onDrop(take) {
  const hover = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  window.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    hover(true);
  });
  window.addEventListener("dragleave", () => hover(false));
  const drop = (/** @type {DragEvent} */ event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    hover(false);
    take(file).catch(report);
  };
  window.addEventListener("drop", drop, { capture: true });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
