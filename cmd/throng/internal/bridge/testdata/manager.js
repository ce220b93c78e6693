// The messages of Gamemaster's manager. The test supplies the refereeing.

let count = 0;
/** @type {Map<number, (reply: string) => void>} */
const waiting = new Map();
/** @type {string[]} */
const unasked = [];

addEventListener("storage", ({ key, newValue }) => {
  const [, number, reply] = (key === "manager" && newValue?.match(/^message\((\d+),\w+,manager,(.*)\)$/)) || [];
  if (reply !== undefined) {
    (waiting.get(Number(number)) ?? ((late) => unasked.push(late)))(reply);
  }
});

/**
 * @param {string} player
 * @param {string} body
 */
function tell(player, body) {
  localStorage.setItem(player, `message(${++count},manager,${player},${body})`);
  return "";
}

/**
 * @param {string} player
 * @param {string} body
 * @returns {Promise<string>}
 */
function ask(player, body) {
  return new Promise((resolve) => {
    waiting.set(count + 1, resolve);
    tell(player, body);
  });
}

Object.assign(window, { tell, ask, unasked });
