// The three kinds of match that can be watched.

import { Game, call, playable } from "./api.js";
import { pause } from "./dom.js";
import { Viewer } from "./viewer.js";
import { title } from "./words.js";

/** @import { Frame, GameInfo, Insight, Sheet } from "./types.js" */

/**
 * A match that the page runs, one search at a time.
 * @param {Sheet} sheet
 * @param {{random: boolean, seconds: number}} options random is for all roles but the first
 * @param {AbortSignal} signal
 */
export async function showExhibition(sheet, { random, seconds }, signal) {
  const game = await Game.load(sheet, signal);
  const guesses = (/** @type {number} */ role) => random && role > 0;
  const players = game.info.roles.map((_, role) => (guesses(role) ? "Random" : "Throng"));
  const viewer = new Viewer({ title: title(sheet.name ?? ""), players, game: game.info, frames: await game.replay([], signal) }, signal);
  viewer.go(0);
  viewer.offer("Resume", "Pause", async (signal) => {
    while (playable(viewer.last)) {
      const [frame, step] = [viewer.last, viewer.frames.length - 1];
      const thinker = frame.movers.find((role) => !guesses(role));
      const [thought] = await Promise.all([
        thinker === undefined ? undefined : game.think(frame, thinker, seconds, signal, (insight) => viewer.learn(step, insight)),
        pause(Math.min(600, 1000 * seconds), signal),
      ]);
      if (thought) viewer.learn(step, thought.insight);
      const joint = frame.legal.map((moves, role) => (thought && !guesses(role) ? thought.moves[role] : moves[Math.floor(Math.random() * moves.length)].term));
      viewer.extend(await game.after(frame, [joint], signal));
    }
  })();
}

/**
 * @param {string} text a record's JSON
 * @param {boolean} watchOnly
 * @param {AbortSignal} signal
 */
export async function showRecord(text, watchOnly, signal) {
  /** @type {{title: string, players: string[], game: GameInfo, frames: Frame[], remarks: string[], ending: string}} */
  const record = await call("record", { text }, signal);
  const viewer = new Viewer({ ...record, title: title(record.title) }, signal);
  viewer.remarks = record.remarks;
  viewer.ending = record.ending;
  viewer.go(0);
  if (watchOnly || !record.game.id) return;
  const game = new Game({ text: record.game.text }, record.game);
  viewer.offer("Analyse", "Stop", async (signal) => {
    // The position on the board goes first.
    const open = () => [viewer.at, ...viewer.frames.keys()].find((step) => playable(viewer.frames[step]) && !viewer.insights[step]);
    for (let step; (step = open()) !== undefined; ) {
      const frame = viewer.frames[step];
      viewer.learn(step, (await game.think(frame, frame.movers[0] ?? 0, 0.3, signal)).insight);
    }
  });
}

/**
 * A match that `throng serve` is playing.
 * @param {number} number
 * @param {AbortSignal} signal
 */
export async function showLive(number, signal) {
  /** @type {(from?: number) => Promise<{id: string, text: string, players: string[], moves: string[][], insights: Record<number, Insight>, over: boolean, aborted: boolean}>} */
  const poll = (from) => call("follow", { number, from }, signal);
  let news = await poll();
  const game = await Game.load({ text: news.text }, signal);
  const viewer = new Viewer({ title: news.id, players: news.players, game: game.info, frames: await game.replay([], signal) }, signal);
  for (;;) {
    Object.assign(viewer.insights, news.insights);
    viewer.ending = news.aborted ? "aborted" : news.over ? "" : "live";
    viewer.extend(news.moves.length ? await game.after(viewer.last, news.moves, signal) : []);
    if (news.over) return;
    await pause(400, signal);
    news = await poll(viewer.frames.length - 1);
  }
}
