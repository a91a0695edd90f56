// One WebSocket to the server, from connecting to a plain account of how it ended.

import { Problem } from "./problem.js";

const PATIENCE_S = 10;
const FILE_PIECE_BYTES = 1 << 17;
const FILE_BACKLOG_BYTES = 1 << 23;
const IS_IT_RUNNING = "Check that “phonoscope serve” is running.";
const KEPT = "What arrived is still here to inspect and download.";

// To the server a "+" is itself and never a space, so addresses are read and written that way here too.
export const access = { token: new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token") ?? "" };
const queryOf = (parameters) => `${new URLSearchParams(parameters)}`.replaceAll("+", "%20");

export class Link {
  #socket;
  #settle;
  #watch;
  #quietS = 0;
  #owed = true;
  #ended = false;
  #ready = false;

  /**
   * `onMessage` gets each message, parsed, or an Int16Array of samples. `opened` rejects with a Problem.
   * `closed` gives a Problem, or null if all went well; `explain` makes one of an error from the server.
   */
  constructor(path, parameters, onMessage, explain) {
    const address = new URL(`${path}?${queryOf({ ...parameters, token: access.token })}`, location.href);
    const socket = (this.#socket = new WebSocket(address.href.replace(/^http/, "ws")));
    let accepted = false;
    this.closed = new Promise((resolve) => (this.#settle = resolve));
    this.opened = new Promise((resolve, reject) => {
      socket.onopen = () => resolve((accepted = true));
      this.closed.then(reject);
    });
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      const message = typeof data === "string" ? JSON.parse(data) : new Int16Array(data);
      this.#quietS = 0;
      if (message.type === "ready") this.#ready = true;
      if (message.type === "frames") this.#owed = this.#ended;
      onMessage(message);
      if (message.type === "error") this.close(explain(message.message));
      if (message.type === "done" && message.reason === "end") this.close();
    };
    socket.onclose = () => this.close(accepted ? this.#fault("The connection was lost") : refusal(address));
    // A frozen server or a dead network gives no close event for minutes. Ticks are counted, not the clock,
    // so that time in which this page itself stood still is not held against the server.
    this.#watch = setInterval(() => {
      if (this.#owed && ++this.#quietS > PATIENCE_S) this.close(this.#fault("The server is not answering"));
    }, 1000);
  }

  get #open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(data) {
    this.#owed = true;
    if (this.#open) this.#socket.send(data);
  }

  async sendFile(file) {
    for (let first = 0; first < file.size && this.#open; first += FILE_PIECE_BYTES) {
      this.send(await file.slice(first, first + FILE_PIECE_BYTES).arrayBuffer());
      while (this.#open && this.#socket.bufferedAmount > FILE_BACKLOG_BYTES) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    }
    this.end();
  }

  end(fields = {}) {
    this.#ended = true;
    this.send(JSON.stringify({ type: "end", ...fields }));
  }

  close(problem = null) {
    clearInterval(this.#watch);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#settle(problem);
  }

  #fault(title) {
    return new Problem(title, this.#ready ? `${KEPT} ${IS_IT_RUNNING}` : IS_IT_RUNNING);
  }
}

/** `fetch`, but it gives up on a server that doesn't answer. */
export function ask(address) {
  return fetch(address, { signal: AbortSignal.timeout(PATIENCE_S * 1000) }).catch(({ name }) => {
    throw new Problem(`The server ${name === "TimeoutError" ? "is not answering" : "can't be reached"}`, IS_IT_RUNNING);
  });
}

/** Browsers hide why a WebSocket was refused, so ask for the same address over plain HTTP. */
async function refusal(address) {
  try {
    const response = await ask(address);
    if (response.status === 401) {
      const title = address.searchParams.get("token") ? "Wrong token" : "This server needs a token";
      return new Problem(title, "Enter the token that the server was started with.", { needsToken: true });
    }
    const proxied = "Behind a proxy, let WebSockets through, and give this page's address to --allow-origin.";
    return new Problem("The stream was refused", response.status === 426 ? proxied : (await response.json()).message);
  } catch (error) {
    return error instanceof Problem ? error : new Problem("The server can't be reached", IS_IT_RUNNING);
  }
}
