// Which stretch of a take is on screen, and which moment the cursor is on.

import { clamp } from "./canvas.js";

const PIXELS_PER_S = 200;
const SHORTEST_SPAN_S = 1.6;

export class View {
  leftS = 0;
  spanS = SHORTEST_SPAN_S;
  cursorS = 0;
  #width = 1;
  #lastMs = 0;

  x(timeS) {
    return ((timeS - this.leftS) / this.spanS) * this.#width;
  }

  timeAt(x) {
    return this.leftS + (x / this.#width) * this.spanS;
  }

  /** A recording that is not much longer than the screen is shown whole. */
  fit(width, wholeS) {
    const naturalS = Math.max(width / PIXELS_PER_S, SHORTEST_SPAN_S);
    const spanS = wholeS < naturalS * 1.25 ? Math.max(wholeS, SHORTEST_SPAN_S) : naturalS;
    // When the window is resized, the cursor keeps its place across it.
    if (spanS !== this.spanS) this.leftS = this.cursorS - ((this.cursorS - this.leftS) * spanS) / this.spanS;
    if (spanS >= wholeS) this.leftS = 0;
    this.spanS = spanS;
    this.#width = width;
  }

  /** Scrolls by the clock and only drifts towards the newest row, since rows come in bursts. */
  follow(newestS, nowMs) {
    const elapsedS = (nowMs - this.#lastMs) / 1000;
    const errorS = newestS - this.spanS - (this.leftS + elapsedS);
    this.leftS += elapsedS + (Math.abs(errorS) > 0.5 ? errorS : errorS * Math.min(1, 3 * elapsedS));
    this.cursorS = newestS;
    this.#lastMs = nowMs;
  }

  /** Scrolls as little as keeps the cursor in sight, `margin` of the span from either edge. */
  moveTo(timeS, durationS, margin) {
    this.cursorS = clamp(timeS, 0, durationS);
    if (!margin) return;
    const leftS = clamp(this.leftS, this.cursorS - this.spanS * (1 - margin), this.cursorS - this.spanS * margin);
    this.leftS = clamp(leftS, 0, Math.max(0, durationS - this.spanS));
  }
}
