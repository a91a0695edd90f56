// One recording: its audio, and the rows and forecasts that the server has sent for it.

import { clamp } from "./canvas.js";

export const HOP_S = 0.01;
export const LONGEST_MINUTES = 30;

export class Take {
  columns = [];
  rows = [];
  forecasts = [];
  sampleCount = 0;
  peak = 0;
  /** True once no more rows will come. */
  complete = false;
  #samples = new Int16Array(1 << 18);
  #energies = [];
  #positions = new Map();

  constructor(name, sampleRate) {
    this.name = name;
    this.sampleRate = sampleRate;
  }

  get durationS() {
    return this.sampleCount / this.sampleRate;
  }

  /** Keeps the loudest channel to draw and play, since a mix could cancel the speech. */
  addAudio(channels) {
    this.#energies = channels.map((samples, index) => (this.#energies[index] ?? 0) + energy(samples));
    const samples = channels[Math.max(0, this.#energies.indexOf(Math.max(...this.#energies)))];
    if (this.sampleCount + samples.length > this.#samples.length) {
      const larger = new Int16Array(Math.ceil((this.sampleCount + samples.length) * 1.25));
      larger.set(this.#samples);
      this.#samples = larger;
    }
    for (let index = 0; index < samples.length; index++) {
      const sample = clamp(samples[index], -1, 1);
      this.peak = Math.max(this.peak, Math.abs(sample));
      this.#samples[this.sampleCount++] = Math.round(sample * 32767);
    }
  }

  /** Fills `out` with the samples from `first` on, and with silence where there are none. */
  readAudio(first, out) {
    for (let index = 0, at = first; index < out.length; index++, at++) {
      out[index] = at >= 0 && at < this.sampleCount ? this.#samples[at] / 32767 : 0;
    }
    return out;
  }

  receive(message) {
    if (message.type === "ready") {
      this.columns = message.columns;
      this.#positions = new Map(message.columns.map((name, position) => [name, position]));
    } else if (message.type === "frames") {
      for (const row of message.rows) this.rows.push(row.map((value) => value ?? NaN));
    } else if (message.type === "forecast") {
      this.forecasts.push(message);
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
    let [best, bestFrame] = [0.5, null];
    for (let frame = 2; frame < this.rows.length - 2; frame++) {
      const strength = this.mean(column, frame - 2, frame + 3);
      if (strength > best) [best, bestFrame] = [strength, frame];
    }
    return bestFrame;
  }

  csv() {
    // A model's own column names must not become formulas in a spreadsheet.
    const header = this.columns.map((name) => (/^\w+$/.test(name) ? name : `"'${name.replaceAll('"', '""')}"`));
    const lines = this.rows.map((row) => `${row.map((value) => (Number.isNaN(value) ? "" : value))}\n`);
    return new Blob([`${header}\n`, ...lines], { type: "text/csv" });
  }
}

function energy(samples) {
  let sum = 0;
  for (let index = 0; index < samples.length; index++) sum += samples[index] ** 2;
  return sum;
}
