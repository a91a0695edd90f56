// Runs on the audio thread, and only gathers the microphone's samples into mono 16-bit chunks.

const CHUNK_SAMPLES = Math.round(sampleRate * 0.02);
const FULL_SCALE = 32768;
const MEMORY = 0.999; // For each block of 128 samples, so about three seconds.

class Capture extends AudioWorkletProcessor {
  #filled = 0;
  #chunk = new Int16Array(CHUNK_SAMPLES);
  #agreements = [];

  process([heard], [silence]) {
    const channels = heard.length ? heard : silence; // Firefox gives no channels while the microphone is muted.
    // A channel in opposite phase to the first would cancel it, so it is turned over.
    const signs = channels.map((channel, index) => {
      const agreement = channel.reduce((sum, sample, at) => sum + sample * channels[0][at], 0);
      this.#agreements[index] = (this.#agreements[index] ?? 0) * MEMORY + agreement;
      return this.#agreements[index] < -0.25 * this.#agreements[0] ? -1 : 1;
    });
    for (let at = 0; at < channels[0].length; at++) {
      const mean = channels.reduce((sum, channel, index) => sum + signs[index] * channel[at], 0) / channels.length;
      this.#chunk[this.#filled] = Math.max(-FULL_SCALE, Math.min(Math.round(mean * FULL_SCALE), FULL_SCALE - 1));
      if (++this.#filled === CHUNK_SAMPLES) {
        this.port.postMessage(this.#chunk);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
