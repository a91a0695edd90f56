// One recording: its sound, and the rows, forecasts and phones that the server has sent for it.

import { clamp } from "./canvas.js";
import { Clip } from "./clip.js";

export const HOP_S = 0.01;
const EXAMPLE_FRAMES = 5;

export class Take {
  clip = new Clip(16000);
  columns = [];
  rows = [];
  forecasts = [];
  phones = [];
  /** "opening" (the microphone), "connecting", "sending", "listening", "analysing", or "idle". */
  state = "idle";
  /** The share of sending or analysing that is done; NaN where the whole is unknown. */
  progress = NaN;
  /** True once all of the sound has been analysed. */
  complete = false;
  #positions = new Map();

  /** A take is of a `file`, or was recorded here, starting at `recordedMs`. */
  constructor({ file = null, recordedMs = null } = {}) {
    Object.assign(this, { file, recordedMs, name: file?.name ?? `recording ${stamp(recordedMs)}` });
  }

  get durationS() {
    return this.clip.durationS;
  }

  get analysedS() {
    return this.rows.length * HOP_S;
  }

  get listening() {
    return this.state === "listening";
  }

  get cutShort() {
    return this.state === "idle" && !this.complete && this.columns.length > 0;
  }

  receive(message) {
    if (message.type === "ready") {
      Object.assign(this, { columns: message.columns, rows: [], forecasts: [], phones: [], complete: false });
      this.#positions = new Map(message.columns.map((name, position) => [name, position]));
    } else if (message.type === "frames") {
      for (const row of message.rows) this.rows.push(row.map((value) => value ?? NaN));
    } else if (message.type === "forecast") {
      this.forecasts.push(message);
    } else if (message.type === "phone") {
      this.phones.push(message);
    } else if (message.type === "done") {
      this.complete = message.reason === "end";
    }
  }

  position(column) {
    return this.#positions.get(column);
  }

  /** NaN where the cell is empty, or there is no such frame or column. */
  value(column, frame) {
    return this.rows[frame]?.[this.#positions.get(column)] ?? NaN;
  }

  mean(column, first, end) {
    let sum = 0;
    for (let frame = first; frame < end; frame++) sum += this.value(column, frame);
    return sum / (end - first);
  }

  /** The nearest frame, which may lie outside the rows. */
  frameAt(timeS) {
    return Math.round((timeS - (this.rows[0]?.[0] ?? 0)) / HOP_S);
  }

  timeOf(frame) {
    return (this.rows[0]?.[0] ?? 0) + frame * HOP_S;
  }

  /** The first frame and the end of the frames that a view shows. */
  framesIn({ leftS, spanS }) {
    return [this.frameAt(leftS) - 1, this.frameAt(leftS + spanS) + 2].map((at) => clamp(at, 0, this.rows.length));
  }

  /** The middle of the 50 ms in which a feature is strongest, or null if it is never likely. */
  clearest(column) {
    let [best, bestFrame] = [0, null];
    for (let frame = 0; frame < this.rows.length; frame++) {
      if (!(this.value(column, frame) >= 0.5)) continue;
      const first = clamp(frame - (EXAMPLE_FRAMES >> 1), 0, this.rows.length - EXAMPLE_FRAMES);
      const strength = this.mean(column, first, first + EXAMPLE_FRAMES);
      if (strength > best) [best, bestFrame] = [strength, frame];
    }
    return bestFrame;
  }
}

/** Local time, such as "2031-05-17 14.03.59": fit for a file's name, and sorted by date. */
function stamp(timeMs) {
  return new Date(timeMs).toLocaleString("sv").replaceAll(":", ".");
}
