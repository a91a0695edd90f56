// A user's file to samples, by the browser's own decoders.

import { Problem } from "./problem.js";
import { LONGEST_MINUTES } from "./take.js";

const SAMPLE_RATE = 48000;
const LARGEST_MEGABYTES = 1000;

export async function decode(file) {
  const refuse = (title, advice) => new Problem(title, `${file.name}: ${advice}`, { canRetry: false });
  const tooLong = refuse(
    "That recording is too long for the page",
    `the limit is ${LONGEST_MINUTES} minutes and ${LARGEST_MEGABYTES} MB. “phonoscope detect” has none.`,
  );
  // Decoding holds the whole recording in memory, so its stated length is checked first.
  if (file.size > LARGEST_MEGABYTES * 1e6 || (await statedDurationS(file)) > LONGEST_MINUTES * 60) throw tooLong;
  const decoder = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  const audio = await decoder.decodeAudioData(await file.arrayBuffer()).catch(() => {
    const advice = "this browser finds no audio in it. “phonoscope detect” reads more formats.";
    throw refuse("That file can't be read", advice);
  });
  if (audio.duration > LONGEST_MINUTES * 60) throw tooLong;
  const channels = Array.from({ length: audio.numberOfChannels }, (_, index) => audio.getChannelData(index));
  return { sampleRate: audio.sampleRate, channels };
}

/** Zero where the file doesn't say. */
async function statedDurationS(file) {
  const media = new Audio(URL.createObjectURL(file));
  media.preload = "metadata";
  await new Promise((resolve) => {
    media.onloadedmetadata = media.onerror = resolve;
    setTimeout(resolve, 1000); // Phones may not load media until it is played.
  });
  URL.revokeObjectURL(media.src);
  return Number.isFinite(media.duration) ? media.duration : 0;
}
