// Fills a take, from the microphone or from a file. No take's fate touches another's.
// `events` has `ready()`, once the server has taken it on, `change()` and `warn(problem or null)`.

import { Clip } from "./clip.js";
import { wav } from "./downloads.js";
import { Link } from "./link.js";
import { openMicrophone } from "./microphone.js";
import { Problem } from "./problem.js";
import { storeFrom } from "./storage.js";

const LONGEST_MINUTES = 30;
const LARGEST_MEGABYTES = 1000;
const MUTED_S = 2;
const STORED_EVERY_S = 0.5;
const PROGRESS_EVERY_MS = 200; // Drawing at every message would slow the analysis.

const final = (title, advice) => new Problem(title, advice, { canRetry: false });

/** Analyses a file, or a recording anew. It throws a Problem, and stops quietly when `signal` aborts. */
export async function analyse(take, events, signal) {
  const file = take.file ?? wav(take);
  const refused = (cause) => final("That file can't be read", `${take.name}: ${cause}.`);
  if (file.size > LARGEST_MEGABYTES * 1e6) {
    throw refused(`is over ${LARGEST_MEGABYTES} MB; “phonoscope detect” has no limit`);
  }
  let [statedS, changeTimer] = [NaN, null];
  const change = () => {
    changeTimer = null;
    events.change();
  };
  const onMessage = (message) => {
    take.receive(message);
    if (message instanceof Int16Array) {
      if (take.file) take.clip.append(message);
    } else if (message.type === "received") {
      Object.assign(take, { state: "sending", progress: message.bytes / file.size });
    } else if (message.type === "audio") {
      if (take.file) take.clip = new Clip(message.sample_rate);
      statedS = message.duration_s ?? NaN;
      take.state = "analysing";
    } else if (message.type === "warning") {
      events.warn(final("A part of that file is damaged", `${take.name}: ${message.message}.`));
    }
    if (take.state === "analysing") take.progress = Math.min(take.analysedS / statedS, 1);
    if (message.type === "ready") events.ready();
    changeTimer ??= setTimeout(change, PROGRESS_EVERY_MS);
  };

  enter(take, "connecting", events);
  const link = new Link("file", { name: take.name }, onMessage, refused);
  signal.addEventListener("abort", () => link.close());
  link.opened.then(
    () => link.sendFile(file).catch(() => link.close(refused("is a folder, or has been moved or changed"))),
    () => {}, // `closed` says the same.
  );
  const problem = await link.closed;
  enter(take, "idle", events);
  if (problem) throw problem;
}

/** Records until `signal` aborts, and returns once the last results are in. It throws a Problem. */
export async function record(take, events, signal) {
  let microphone;
  try {
    enter(take, "opening", events);
    microphone = await openMicrophone();
    enter(take, "connecting", events);
    take.clip = new Clip(microphone.sampleRate);
    const onMessage = (message) => {
      take.receive(message);
      if (message.type === "ready") {
        take.state = "listening";
        events.ready();
      }
      events.change();
    };
    const ended = (cause) => new Problem("The server ended the stream", cause);
    const link = new Link("stream", { sample_rate: microphone.sampleRate, phones: 1 }, onMessage, ended);
    await link.opened;
    await listen(microphone, link, take, events, signal);
  } finally {
    microphone?.stop();
    enter(take, "idle", events);
  }
}

async function listen(microphone, link, take, events, signal) {
  const [store, watchSilence] = [storer(take, events), silenceWatcher(take, events)];
  const stop = (warning) => {
    if (!take.listening) return;
    microphone.stop();
    link.end();
    store();
    enter(take, "analysing", events);
    if (warning) events.warn(warning);
  };
  const onChunk = (samples) => {
    take.clip.append(samples);
    link.send(samples);
    store(STORED_EVERY_S);
    watchSilence(samples);
    if (take.durationS < LONGEST_MINUTES * 60) return;
    stop(final("Listening has stopped", `A take holds ${LONGEST_MINUTES} minutes. “phonoscope listen” has no limit.`));
  };
  const onLeave = () => store();
  const unplugged = final("The microphone was disconnected", "What it heard is still here.");
  signal.addEventListener("abort", () => stop());
  addEventListener("pagehide", onLeave);
  microphone.start(onChunk, () => stop(unplugged)).catch((error) => take.listening && link.close(error));
  const problem = await link.closed;
  removeEventListener("pagehide", onLeave);
  store();
  if (problem) throw problem;
}

function enter(take, state, events) {
  Object.assign(take, { state, progress: NaN });
  events.change();
}

/** Gives a function that stores the new sound, if there is more than so many seconds of it. */
function storer(take, events) {
  let [stored, failed] = [0, false];
  const advice = "Its storage is full or turned off. Download the WAV before you leave the page.";
  return (leastS = 0) => {
    if (failed || take.clip.length - stored <= leastS * take.clip.sampleRate) return;
    storeFrom(stored, take).catch(() => {
      failed = true;
      events.warn(final("This browser can't keep the recording", advice));
    });
    stored = take.clip.length;
  };
}

function silenceWatcher(take, events) {
  let [lastSoundS, warned] = [0, false];
  const advice = "Check that it isn't muted, and that your system lets this browser use it.";
  return (samples) => {
    if (samples.some(Boolean)) lastSoundS = take.durationS;
    const muted = take.durationS - lastSoundS > MUTED_S;
    if (muted !== warned) events.warn(muted ? final("The microphone gives only silence", advice) : null);
    warned = muted;
  };
}
