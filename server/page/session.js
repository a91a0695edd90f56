// Where a take comes from, the microphone or a file, and what becomes of its stream.

import { decode } from "./decode.js";
import { Link } from "./link.js";
import { openMicrophone } from "./microphone.js";
import { Problem } from "./problem.js";
import { LONGEST_MINUTES, Take } from "./take.js";

const MUTED_S = 2;

/** Each new session discards the one before. `page` has `token`, `show(take)`, `report(problem)` and `redraw()`. */
export class Session {
  /** What is being waited for, in words, or null. */
  waiting = null;
  listening = false;
  #page;
  #microphone = null;
  #link = null;
  #discarded = false;

  constructor(page) {
    this.#page = page;
  }

  async listen() {
    this.#wait("Waiting for the microphone…");
    const microphone = (this.#microphone = await openMicrophone());
    const take = new Take("microphone", microphone.sampleRate);
    if (!(await this.#connect(take, microphone.channelCount))) return microphone.stop();
    this.listening = true;
    this.#page.show(take);

    let [lastSoundS, warned] = [0, false];
    const onChunk = (channels) => {
      take.addAudio(channels);
      this.#link.sendLive(channels);
      if (channels.some((samples) => samples.some(Boolean))) lastSoundS = take.durationS;
      const muted = take.durationS - lastSoundS > MUTED_S;
      if (muted !== warned) this.#page.report(muted ? silent() : null);
      warned = muted;
      if (take.durationS > LONGEST_MINUTES * 60) {
        const advice = `The page keeps ${LONGEST_MINUTES} minutes. “phonoscope listen” has no limit.`;
        this.stopListening(new Problem("Listening has stopped", advice, { canRetry: false }));
      }
    };
    const unplugged = new Problem("The microphone was disconnected", "What it heard is still here.");
    await microphone.start(onChunk, () => this.stopListening(unplugged));
  }

  /** Resolves to whether the file is being shown. */
  async analyse(file) {
    this.#wait(`Reading ${file.name}…`);
    const { sampleRate, channels } = await decode(file);
    const take = new Take(file.name, sampleRate);
    take.addAudio(channels);
    if (!(await this.#connect(take, channels.length))) return false;
    this.#page.show(take);
    this.#link.sendWhole(channels);
    return true;
  }

  stopListening(problem = null) {
    this.#microphone?.stop();
    this.#link?.end();
    this.listening = false;
    this.#wait(null);
    this.#page.report(problem);
  }

  discard() {
    this.#discarded = true;
    this.#microphone?.stop();
    this.#link?.close();
  }

  async #connect(take, channelCount) {
    if (this.#discarded) return false;
    this.#wait("Connecting…");
    this.#link = new Link(take, channelCount, this.#page.token, this.#page.redraw);
    await this.#link.opened;
    this.#link.closed.then((problem) => {
      if (problem && !this.#discarded) this.stopListening(problem);
      this.#page.redraw();
    });
    this.#wait(null);
    return !this.#discarded;
  }

  #wait(words) {
    this.waiting = words;
    this.#page.redraw();
  }
}

function silent() {
  const advice = "Check that it isn't muted, and that your system lets this browser use it.";
  return new Problem("The microphone gives only silence", advice, { canRetry: false });
}
