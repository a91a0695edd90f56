// Runs on the audio thread, and only gathers the microphone's samples into chunks.

const CHUNK_SAMPLES = Math.round(sampleRate * 0.02);

class Capture extends AudioWorkletProcessor {
  #filled = 0;
  #chunk;

  constructor({ processorOptions }) {
    super();
    this.#chunk = Array.from({ length: processorOptions.channelCount }, () => new Float32Array(CHUNK_SAMPLES));
  }

  process([channels]) {
    for (let at = 0; at < (channels[0]?.length ?? 0); at++) {
      for (let channel = 0; channel < channels.length; channel++) {
        this.#chunk[channel][this.#filled] = channels[channel][at];
      }
      if (++this.#filled === CHUNK_SAMPLES) {
        this.port.postMessage(this.#chunk);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
