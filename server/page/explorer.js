// The view of one take: its timeline and cards, and the controls that move through it.

import { byId, setText } from "./dom.js";
import { drawForecastCard, drawForecastStrip, judged } from "./forecasts.js";
import { watchGestures } from "./gestures.js";
import { Lanes } from "./lanes.js";
import { drawMoment } from "./moment.js";
import { hint } from "./notice.js";
import { drawPhones } from "./phones.js";
import { player } from "./player.js";
import { drawSpectrogram, plotWidth } from "./spectrogram.js";
import { HOP_S, Take } from "./take.js";
import { View } from "./view.js";
import { drawVowelChart } from "./vowel-chart.js";

const EXAMPLE_S = 0.25;
const ZOOM_STEP = 2;

const lanes = new Lanes(hearClearest);
let take = new Take();
let view = new View(take);
// The microphone goes on while the picture is held.
let held = false;
// Play starts from the cursor only where somebody has put it or stopped it.
let cursorChosen = false;
// An example is heard with the cursor left on it.
let hearingExample = false;
let drawPending = false;

const isLive = () => take.listening && !held;
const isPlaying = () => player.playing && !hearingExample;
// The last frame's centre lies a little before the end of the sound.
const lastFrame = () => Math.max(0, take.complete ? take.rows.length - 1 : take.frameAt(take.durationS));
const cursorFrame = () => Math.max(0, Math.min(take.frameAt(view.cursorS), lastFrame()));

export const explorer = {
  get take() {
    return take;
  },
  get moving() {
    return isLive() || isPlaying();
  },
  /** Called after each drawing. */
  onDraw() {},
  redraw,

  show(shown = new Take()) {
    player.stop();
    [take, view] = [shown, new View(shown)];
    held = cursorChosen = false;
    // Left on the button that brought the take, Space would press that again instead of pausing.
    if (document.activeElement.closest(".sources")) byId("timeline").focus({ preventScroll: true });
    redraw();
  },

  playIfUntouched() {
    if (!cursorChosen && !player.playing) play();
  },
};

function play() {
  const fromS = cursorChosen && cursorFrame() < lastFrame() ? view.cursorS : 0;
  [hearingExample, cursorChosen] = [false, true];
  player.play(take.clip, fromS, Infinity, (ended) => {
    if (ended) view.moveTo(take.durationS);
    redraw();
  });
  redraw();
}

function togglePause() {
  if (take.listening) [held, cursorChosen] = [!held, false];
  else if (isPlaying()) player.stop();
  else play();
  redraw();
}

/** Stops whatever moves the view, and lets `move` do so instead. */
function steer(move) {
  if (!take.durationS) return;
  player.stop();
  held = cursorChosen = true;
  move();
  redraw();
}

const inspect = (timeS) => steer(() => view.moveTo(timeS));
const point = (timeS) => steer(() => view.pointAt(timeS));
const step = (frames) => inspect(take.timeOf(cursorFrame()) + frames * HOP_S);

function zoom(factor, aboutS) {
  view.zoom(factor, aboutS);
  redraw();
}

function hear(fromS, toS) {
  if (take.listening) return hint("Stop listening to hear it: the microphone would record it too.");
  hearingExample = true;
  player.play(take.clip, Math.max(0, fromS), toS, redraw);
}

function hearClearest(feature, title) {
  if (!take.rows.length) return hint("Speak, play the sample or open a file, and this will find an example.");
  const frame = take.clearest(feature);
  if (frame === null) return hint(`This take has no example of “${title}”: it never reaches 50%.`);
  inspect(take.timeOf(frame));
  hear(view.cursorS - EXAMPLE_S, view.cursorS + EXAMPLE_S);
}

const middleOf = ({ start, end }) => take.frameAt((start + end) / 2);

function hearPhone(phone, move) {
  move(take.timeOf(middleOf(phone)));
  hear(phone.start, phone.end);
}

/** The nearest of `items` after the cursor, or before it. */
function neighbour(items, frameOf, direction, noun) {
  const lies = (item) => (frameOf(item) - cursorFrame()) * direction > 0;
  const item = direction > 0 ? items.find(lies) : items.findLast(lies);
  if (!item) hint(`There is no ${direction > 0 ? "later" : "earlier"} ${noun}.`);
  return item;
}

function goToForecast(direction) {
  const next = neighbour(judged(take), ({ frame }) => frame, direction, "forecast");
  if (next) inspect(take.timeOf(next.frame));
}

function goToPhone(direction) {
  const next = neighbour(take.phones, middleOf, direction, "phone");
  if (next) hearPhone(next, inspect);
}

function redraw() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

function draw(nowMs) {
  drawPending = false;
  const { moving } = explorer;
  view.fit(plotWidth());
  if (isLive()) view.follow(take.timeOf(take.rows.length - 1), nowMs);
  else if (isPlaying()) view.moveTo(player.timeS);

  const frame = cursorFrame();
  drawSpectrogram(take, view);
  drawVowelChart(take, view, frame);
  drawForecastStrip(take, view, (forecast) => point(take.timeOf(forecast.frame)));
  const words = [
    drawPhones(take, view, frame, (phone) => hearPhone(phone, point)),
    drawMoment(take, frame, moving),
    lanes.draw(take, view, frame, moving),
    drawForecastCard(take, frame, moving, isLive()),
  ];
  drawControls(frame, words, moving);
  explorer.onDraw();
  if (moving) redraw();
}

function drawControls(frame, words, moving) {
  const empty = !take.durationS;
  const clock = `${(empty ? 0 : take.timeOf(frame)).toFixed(moving ? 1 : 2)} s`;
  byId("welcome").hidden = !empty || take.columns.length > 0;
  byId("transport").disabled = empty;
  setText(byId("pause"), moving ? "Pause" : take.listening ? "Resume" : "Play");
  setText(byId("clock"), clock);
  Object.assign(byId("position"), { max: lastFrame(), value: frame });
  for (const cursor of document.querySelectorAll(".cursor")) {
    cursor.hidden = empty || isLive();
    cursor.classList.toggle("playing", isPlaying());
    cursor.style.transform = `translateX(${Math.min(view.x(view.cursorS), plotWidth() - 2)}px)`;
  }
  if (moving || empty) return;
  const spoken = [clock, ...words].filter(Boolean).join(". ");
  byId("position").ariaValueText = spoken;
  // A screen reader reads the slider's value itself while that has the focus.
  if (cursorChosen && document.activeElement !== byId("position")) setText(byId("spoken"), spoken);
}

const BUTTONS = {
  pause: togglePause,
  back: () => step(-1),
  forward: () => step(1),
  "earlier-forecast": () => goToForecast(-1),
  "later-forecast": () => goToForecast(1),
  "zoom-out": () => zoom(1 / ZOOM_STEP),
  "zoom-in": () => zoom(ZOOM_STEP),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
byId("position").oninput = ({ target }) => inspect(take.timeOf(target.valueAsNumber));

for (const plots of document.querySelectorAll(".plots")) {
  watchGestures(plots, byId("ruler"), {
    point: (x) => point(view.timeAt(x)),
    scroll: (pixels) => steer(() => view.scroll(pixels)),
    zoom: (factor, x) => zoom(factor, view.timeAt(x)),
  });
}

/** Each is told whether Shift is held. */
const KEYS = {
  " ": togglePause,
  arrowleft: (shift) => step(shift ? -10 : -1),
  arrowright: (shift) => step(shift ? 10 : 1),
  f: (shift) => goToForecast(shift ? -1 : 1),
  p: (shift) => goToPhone(shift ? -1 : 1),
  "+": BUTTONS["zoom-in"],
  "=": BUTTONS["zoom-in"],
  "-": BUTTONS["zoom-out"],
};
addEventListener("keydown", (event) => {
  const action = KEYS[event.key?.toLowerCase()];
  if (!action || !take.durationS || event.altKey || event.ctrlKey || event.metaKey) return;
  const typing = event.target.matches("select, textarea, input:not([type=range])");
  if (typing || (event.key === " " && event.target.matches("button"))) return;
  event.preventDefault();
  action(event.shiftKey);
});
// A button that was clicked gives up the focus, or Space would press it again instead of pausing.
addEventListener("click", (event) => {
  if (event.detail) event.target.closest("button")?.blur();
});
addEventListener("canvasresize", redraw);
