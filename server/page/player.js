// Plays a stretch of a clip, and says which moment is being heard.

const PIECE_S = 60;
const FADE_S = 0.003; // A phone that is cut out of a word would else click.

class Player {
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
    // Not `outputLatency`: reading that during playback can freeze Firefox for good, with PulseAudio.
    const { currentTime, baseLatency } = this.#context;
    return Math.max(this.#fromS, currentTime - baseLatency + this.#offsetS);
  }

  /** `onChange` is called when the sound starts late, and with true when it has played to `toS` or the end. */
  play(clip, fromS, toS, onChange) {
    this.stop();
    this.unlock();
    const endS = Math.min(toS, clip.durationS, fromS + PIECE_S);
    const length = Math.round((endS - fromS) * clip.sampleRate);
    if (length < 1) return;
    const buffer = new AudioBuffer({ length, sampleRate: clip.sampleRate });
    const samples = clip.read(Math.round(fromS * clip.sampleRate), buffer.getChannelData(0));
    for (let at = 0, fade = Math.min(FADE_S * clip.sampleRate, length / 2); at < fade; at++) {
      samples[at] *= at / fade;
      samples[length - 1 - at] *= at / fade;
    }
    this.#source = new AudioBufferSourceNode(this.#context, { buffer });
    this.#source.connect(this.#context.destination);
    this.#source.onended = () => {
      this.#source = null;
      this.play(clip, endS, toS, onChange);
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

export const player = new Player();
