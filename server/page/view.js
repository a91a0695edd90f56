// Which stretch of a take is on screen, and which moment the cursor is on.

import { clamp } from "./canvas.js";

const PIXELS_PER_S = 200;
const FEWEST_PIXELS_PER_S = 20;
const SHORTEST_USUAL_S = 1;
const SHORTEST_SPAN_S = 0.2;
const MARGIN = 0.2;

export class View {
  leftS = 0;
  spanS = SHORTEST_USUAL_S;
  cursorS = 0;
  #take;
  #zoomedS = null;
  #width = 1;
  #lastMs = 0;

  constructor(take) {
    this.#take = take;
  }

  get #wholeS() {
    return this.#take.listening || !this.#take.durationS ? Infinity : this.#take.durationS;
  }

  x(timeS) {
    return ((timeS - this.leftS) / this.spanS) * this.#width;
  }

  timeAt(x) {
    return this.leftS + (clamp(x, 0, this.#width) / this.#width) * this.spanS;
  }

  /** Until somebody zooms, a recording that is not much longer than the screen is shown whole. */
  fit(width) {
    const naturalS = Math.max(width / PIXELS_PER_S, SHORTEST_USUAL_S);
    const usualS = this.#wholeS < naturalS * 1.25 ? Math.max(this.#wholeS, SHORTEST_USUAL_S) : naturalS;
    this.#width = width;
    this.#setSpan(this.#zoomedS ?? usualS, this.cursorS);
    if (this.spanS >= this.#wholeS) this.leftS = 0;
  }

  zoom(factor, aboutS = this.cursorS) {
    const longestS = Math.min(this.#width / FEWEST_PIXELS_PER_S, Math.max(this.#wholeS, SHORTEST_USUAL_S));
    this.#zoomedS = clamp(this.spanS / factor, SHORTEST_SPAN_S, longestS);
    this.#setSpan(this.#zoomedS, aboutS);
    this.scroll(0);
  }

  /** The cursor is carried along at the edge, so the cards never speak of a moment that is out of sight. */
  scroll(pixels) {
    const leftS = this.leftS + (pixels / this.#width) * this.spanS;
    this.leftS = clamp(leftS, 0, Math.max(0, this.#take.durationS - this.spanS));
    this.cursorS = clamp(this.cursorS, this.leftS, this.leftS + this.spanS);
  }

  /** Scrolls by the clock and only drifts towards the newest row, since rows come in bursts. */
  follow(newestS, nowMs) {
    const elapsedS = (nowMs - this.#lastMs) / 1000;
    const errorS = newestS - this.spanS - (this.leftS + elapsedS);
    this.leftS += elapsedS + (Math.abs(errorS) > 0.5 ? errorS : errorS * Math.min(1, 3 * elapsedS));
    this.cursorS = newestS;
    this.#lastMs = nowMs;
  }

  /** Moves the cursor, and leaves the picture still under the pointer. */
  pointAt(timeS) {
    this.cursorS = clamp(timeS, 0, this.#take.durationS);
  }

  /** Moves the cursor, and scrolls as little as keeps it clear of the edges. */
  moveTo(timeS) {
    this.pointAt(timeS);
    this.leftS = clamp(this.leftS, this.cursorS - this.spanS * (1 - MARGIN), this.cursorS - this.spanS * MARGIN);
    this.scroll(0);
  }

  /** The moment `aboutS` keeps its place on screen. */
  #setSpan(spanS, aboutS) {
    if (spanS !== this.spanS) this.leftS = aboutS - ((aboutS - this.leftS) * spanS) / this.spanS;
    this.spanS = spanS;
  }
}
