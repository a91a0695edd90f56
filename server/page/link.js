// One stream to the server: audio out, messages into a take.

import { Problem } from "./problem.js";

const FILE_CHUNK_S = 1;
const FILE_BACKLOG_BYTES = 1 << 20;
const BEHIND_S = 2;
const PATIENCE_MS = 8000;

export class Link {
  #socket;
  #take;
  #fault = null;
  #keptUpAtMs = performance.now();

  /** `opened` settles when the server is ready, and `closed` gives a Problem, or null if all went well. */
  constructor(take, channelCount, token, onMessage) {
    const address = new URL("stream", location.href);
    address.search = new URLSearchParams({
      sample_rate: take.sampleRate,
      encoding: "f32le",
      channels: channelCount,
      ...(token && { token }),
    });
    this.#take = take;
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    let ready;
    const readied = new Promise((resolve) => (ready = resolve));
    let finished = false;

    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      take.receive(message);
      if (message.type === "ready") ready(null);
      if (message.type === "error") this.#fault = new Problem("The server ended the stream", message.message);
      if (message.type === "done") finished = message.reason === "end";
      onMessage();
    };
    this.closed = new Promise((resolve) => {
      this.#socket.onclose = () => {
        take.complete = true;
        if (this.#fault || finished) resolve(this.#fault);
        else resolve(take.columns.length ? lost() : refusal(address));
      };
    });
    this.opened = Promise.race([readied, this.closed]).then((problem) => {
      if (problem) throw problem;
    });
  }

  get #open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  sendLive(channels) {
    if (!this.#open) return;
    this.#socket.send(interleave(channels, 0, channels[0].length));
    // A dead network gives no close event for minutes, but the rows stop coming at once.
    if (this.#take.durationS - this.#take.timeOf(this.#take.rows.length) < BEHIND_S) {
      this.#keptUpAtMs = performance.now();
    } else if (performance.now() - this.#keptUpAtMs > PATIENCE_MS) {
      this.#socket.close();
      this.#socket.onclose();
    }
  }

  async sendWhole(channels) {
    const step = FILE_CHUNK_S * this.#take.sampleRate;
    for (let first = 0; first < channels[0].length && this.#open; first += step) {
      this.#socket.send(interleave(channels, first, Math.min(first + step, channels[0].length)));
      while (this.#open && this.#socket.bufferedAmount > FILE_BACKLOG_BYTES) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    }
    this.end();
  }

  end() {
    if (this.#open) this.#socket.send(JSON.stringify({ type: "end" }));
  }

  close() {
    this.#socket.close();
  }
}

function interleave(channels, first, end) {
  const samples = new Float32Array((end - first) * channels.length);
  channels.forEach((channel, offset) => {
    for (let at = first; at < end; at++) samples[(at - first) * channels.length + offset] = channel[at];
  });
  return samples;
}

const lost = () =>
  new Problem(
    "The connection was lost",
    "What arrived is still here to inspect and download. Check that “phonoscope serve” is running.",
  );

/** Browsers hide why a WebSocket was refused, so ask for the same address over plain HTTP. */
async function refusal(address) {
  try {
    const response = await fetch(address);
    const { message } = await response.json();
    if (response.status === 401) {
      const advice = "Enter the token that the server was started with.";
      return new Problem("This server needs a token", advice, { needsToken: true });
    }
    if (response.status === 426) {
      const advice = "Behind a proxy, let WebSockets through, and give this page's address to --allow-origin.";
      return new Problem("The stream was refused", advice);
    }
    return new Problem("The stream was refused", message);
  } catch {
    return new Problem("The server can't be reached", "Check that “phonoscope serve” is running.");
  }
}
