// Gamemaster writes message(NUMBER,SENDER,RECEIVER,BODY) under the receiver's
// name in localStorage, and takes the reply from under the sender's.

const ENVELOPE = /^\s*message\(([^,]*),([^,]*),[^,]*,\s*(([a-z]*)[^]*)\)\s*$/;
const ANSWERED = new Set(["ping", "start", "play"]);
const LOG_LINES = 200;
const LOG_WIDTH = 200;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (element(id)).value.trim();

/** Moves must reach the player in order, so each waits for the reply before it. */
let moves = Promise.resolve();
/** A start waits only for the end of the last match, never for a move. */
let ending = Promise.resolve();
/** Counts starts and aborts, after which moves that still wait are dropped. */
let match = 0;

/**
 * @param {string} text
 * @param {boolean} [fault]
 */
function show(text, fault = false) {
  element("status").textContent = text;
  element("status").classList.toggle("fault", fault);
}

/** @param {string} text */
function log(text) {
  const line = document.createElement("li");
  line.textContent = text.length > LOG_WIDTH ? text.slice(0, LOG_WIDTH) + "…" : text;
  element("log").prepend(line);
  element("log").children[LOG_LINES]?.remove();
}

/**
 * Returns the player's reply, or null after showing why there is none.
 * @param {string} body
 * @returns {Promise<string | null>}
 */
async function ask(body) {
  let reply;
  try {
    // Plain text needs no preflight request.
    const response = await fetch(field("player"), { method: "POST", body });
    reply = await response.text();
    if (response.ok && !reply.startsWith('error("')) {
      return reply;
    }
  } catch {
    show(`No answer from ${field("player")}. Is "throng serve" running, and may this site reach your computer?`, true);
    return null;
  }
  show(`The player refused a message: ${reply.slice(0, 3 * LOG_WIDTH)}`, true);
  log(`← ${reply}`);
  return null;
}

/**
 * @param {string} key
 * @param {string} value
 */
function post(key, value) {
  // Storing the value that is already there would raise no event.
  if (localStorage.getItem(key) === value) {
    localStorage.removeItem(key);
  }
  localStorage.setItem(key, value);
}

/** @param {RegExpMatchArray} envelope */
async function relay([, number, sender, body, kind]) {
  const reply = await ask(body);
  if (reply === null) {
    return;
  }
  if (reply === "busy" || (kind === "ping" && reply !== "ready")) {
    show("The player is busy with another manager's match.", true);
    return;
  }
  show({ start: "Playing.", play: "Playing.", stop: "The match is over.", abort: "The match was aborted." }[kind] ?? "The player is ready.");
  if (reply !== "" && ANSWERED.has(kind)) {
    log(`← ${reply}`);
    post(sender.trim(), `message(${number},${field("name")},${sender},${reply})`);
  }
}

/** @param {RegExpMatchArray} envelope */
function receive(envelope) {
  const kind = envelope[4];
  if (kind === "start" || kind === "abort") {
    match++;
  }
  const own = match;
  const send = () => relay(envelope).catch((error) => show(`Cannot reply: ${error}`, true));
  log(`→ ${envelope[3]}`);
  if (kind === "start") {
    moves = ending.then(send);
  } else if (kind === "abort") {
    moves = ending = send();
  } else if (kind === "play" || kind === "stop") {
    moves = moves.then(() => (own === match ? send() : undefined));
    ending = kind === "stop" ? moves : ending;
  } else {
    send();
  }
}

async function test() {
  const reply = await ask("ping()");
  if (reply !== null) {
    show(reply === "ready" ? "The player is ready." : "The player is busy with another manager's match.", reply !== "ready");
  }
}

addEventListener("storage", (event) => {
  const envelope = event.key === field("name") && event.newValue?.match(ENVELOPE);
  if (envelope) {
    receive(envelope);
  }
});
element("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  test();
});
test();
