// The microphone at its native rate, with the browser's voice processing off: it distorts consonants.

import { Problem } from "./problem.js";

const REFUSALS = {
  NotAllowedError: [
    "The microphone is blocked",
    "Allow it in the site settings beside the address bar. Files and the sample work without it.",
  ],
  NotFoundError: ["No microphone was found", "Plug one in. Files and the sample work without it."],
  NotReadableError: ["The microphone is busy", "Close the other program that is using it."],
};

export async function openMicrophone() {
  if (!isSecureContext) {
    const advice = "Browsers allow it only on localhost or over HTTPS: start the server with --certificate.";
    throw new Problem("The microphone needs a secure address", advice, { canRetry: false });
  }
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Problem(...(REFUSALS[error.name] ?? ["The microphone did not open", error.message]));
  });
  const [track] = stream.getAudioTracks();
  const context = new AudioContext();
  const source = context.createMediaStreamSource(stream);
  let capture;

  return {
    sampleRate: context.sampleRate,
    async start(onChunk, onUnplugged) {
      await context.audioWorklet.addModule("capture-worklet.js");
      capture = new AudioWorkletNode(context, "capture");
      capture.port.onmessage = ({ data }) => onChunk(data);
      track.onended = onUnplugged;
      // The node's output is silence; some browsers only run nodes that lead to the destination.
      source.connect(capture).connect(context.destination);
      await context.resume();
    },
    stop() {
      if (capture) capture.port.onmessage = null;
      track.stop();
      if (context.state !== "closed") context.close();
    },
  };
}
