// What survives a reload. A tab prefers what it stored itself, so two tabs do
// not disturb each other, and a new tab starts from the last thing stored.

const prefix = "throng.1.";

/**
 * @template T
 * @param {string} key
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(key, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + key) ?? localStorage.getItem(prefix + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {"tab" | "browser"} scope
 * @returns {boolean} false if storage is full or switched off
 */
export function remember(key, value, scope = "browser") {
  try {
    sessionStorage.setItem(prefix + key, JSON.stringify(value));
    if (scope === "browser") localStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
