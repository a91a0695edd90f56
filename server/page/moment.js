// The card that reads out one moment.

import { byId, fillBar, setText } from "./dom.js";
import { describe } from "./sounds.js";

const QUIETEST_DB = -70;
const STEADY_FRAMES = 10;

/** Gives the sound in words. While time moves, words and numbers change ten times a second, so that they can be read. */
export function drawMoment(take, frame, moving) {
  fillBar(byId("level"), 1 - take.value("intensity", frame) / QUIETEST_DB);
  const shown = moving && take.rows[frame] ? frame - (frame % STEADY_FRAMES) : frame;
  const sound = describe((name) => take.value(name, shown));
  const absence = take.rows[shown] ? "No speech" : take.durationS && !take.listening ? "Not analysed" : "Nothing yet";
  setText(byId("sound"), sound ?? absence);
  byId("sound").classList.toggle("quiet", !sound);
  for (const [name, unit] of Object.entries({ f0: "Hz", f1: "Hz", f2: "Hz", f3: "Hz", intensity: "dB" })) {
    const value = take.value(name, shown);
    setText(byId(name), Number.isNaN(value) ? "–" : `${Math.round(value)} ${unit}`.replace("-", "−"));
  }
  return sound ?? absence;
}
