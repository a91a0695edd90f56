// Mono 16-bit sound that grows as it arrives.

export const FULL_SCALE = 32768;

export class Clip {
  length = 0;
  peak = 0;
  #samples = new Int16Array(0);

  constructor(sampleRate) {
    this.sampleRate = sampleRate;
  }

  get durationS() {
    return this.length / this.sampleRate;
  }

  get samples() {
    return this.#samples.subarray(0, this.length);
  }

  append(samples) {
    if (this.length + samples.length > this.#samples.length) {
      const larger = new Int16Array(Math.ceil((this.length + samples.length) * 1.25));
      larger.set(this.samples);
      this.#samples = larger;
    }
    this.#samples.set(samples, this.length);
    this.length += samples.length;
    let peak = 0;
    for (let at = 0; at < samples.length; at++) peak = Math.max(peak, Math.abs(samples[at]));
    this.peak = Math.max(this.peak, peak / FULL_SCALE);
  }

  /** Fills `out` with floats from the sample `first` on, and with silence where there are none. */
  read(first, out) {
    for (let index = 0, at = first; index < out.length; index++, at++) {
      out[index] = at >= 0 && at < this.length ? this.#samples[at] / FULL_SCALE : 0;
    }
    return out;
  }
}
