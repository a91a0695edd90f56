// Plays a stretch of a take, and says which moment is being heard.

const PIECE_S = 60;

export class Player {
  #context;
  #source = null;
  #offsetS = 0;
  #fromS = 0;

  /** Call during a click or key press: browsers allow sound only after one. */
  unlock() {
    this.#context ??= new AudioContext();
    this.#context.resume();
  }

  get playing() {
    return this.#source !== null && this.#context.state === "running";
  }

  get timeS() {
    const { currentTime, outputLatency = 0 } = this.#context;
    return Math.max(this.#fromS, currentTime - outputLatency + this.#offsetS);
  }

  /** `onChange` is called when the sound starts late, and with true when it has played to `toS`. */
  play(take, fromS, toS, onChange) {
    this.stop();
    this.unlock();
    const length = Math.round(Math.min(toS - fromS, PIECE_S) * take.sampleRate);
    if (length < 1) return;
    const buffer = new AudioBuffer({ length, sampleRate: take.sampleRate });
    take.readAudio(Math.round(fromS * take.sampleRate), buffer.getChannelData(0));
    this.#source = new AudioBufferSourceNode(this.#context, { buffer });
    this.#source.connect(this.#context.destination);
    this.#source.onended = () => {
      this.#source = null;
      if (toS - fromS > PIECE_S) this.play(take, fromS + PIECE_S, toS, onChange);
      onChange(this.#source === null);
    };
    this.#context.onstatechange = () => onChange(false);
    this.#source.start();
    this.#fromS = fromS;
    this.#offsetS = fromS - this.#context.currentTime;
  }

  stop() {
    if (!this.#source) return;
    this.#source.onended = null;
    this.#source.stop();
    this.#source = null;
  }
}
