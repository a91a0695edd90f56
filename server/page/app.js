// The page's state and controls.

import { clamp } from "./canvas.js";
import { byId, element, setText } from "./dom.js";
import { drawForecastCard, drawForecastLane } from "./forecasts.js";
import { Lanes } from "./lanes.js";
import { drawMoment } from "./moment.js";
import { Player } from "./player.js";
import { Problem } from "./problem.js";
import { Session } from "./session.js";
import { drawSpectrogram, plotWidth } from "./spectrogram.js";
import { HOP_S, Take } from "./take.js";
import { View } from "./view.js";
import { drawVowelChart } from "./vowel-chart.js";

const MARGIN = 0.2;
const EXAMPLE_S = 0.25;

const view = new View();
const player = new Player();
const lanes = new Lanes(playClearest);
const page = { token: new URLSearchParams(location.search).get("token"), show, report, redraw };
let session = new Session(page);
let take = new Take("", 16000);
let lastStart = null;
// The microphone goes on while the picture is held.
let held = false;
// An example is heard with the cursor left on it.
let hearingExample = false;
let drawPending = false;

const isLive = () => session.listening && !held;
const isPlaying = () => player.playing && !hearingExample;
const cursorFrame = () => clamp(take.frameAt(view.cursorS), 0, take.complete ? take.rows.length - 1 : Infinity);

async function start(source) {
  lastStart = source;
  session.discard();
  player.stop();
  report(null);
  const started = (session = new Session(page));
  try {
    await source(started);
  } catch (error) {
    started.discard();
    if (started !== session) return;
    started.stopListening(error instanceof Problem ? error : new Problem("Something went wrong", error.message));
  }
}

function startFile(read) {
  player.unlock();
  start(async (started) => {
    if (await started.analyse(await read())) play(0);
  });
}

async function readSample() {
  const response = await fetch("sample.flac").catch(() => {
    throw new Problem("The server can't be reached", "Check that “phonoscope serve” is running.");
  });
  return new File([await response.blob()], "synthesised sample");
}

function show(newTake) {
  take = newTake;
  held = false;
  view.leftS = view.cursorS = 0;
  byId("welcome").hidden = true;
  redraw();
}

function report(problem) {
  byId("notice").hidden = !problem;
  if (!problem) return;
  setText(byId("notice-title"), problem.title);
  setText(byId("notice-text"), problem.message);
  byId("retry").hidden = !problem.canRetry;
  byId("token").hidden = !problem.needsToken;
  if (problem.needsToken) byId("token").focus();
}

function play(fromS) {
  hearingExample = false;
  player.play(take, fromS, take.durationS, (ended) => {
    if (ended) view.moveTo(take.durationS, take.durationS, MARGIN);
    redraw();
  });
  redraw();
}

function togglePause() {
  if (session.listening) held = !held;
  else if (isPlaying()) player.stop();
  else play(view.cursorS > take.durationS - 0.1 ? 0 : view.cursorS);
  redraw();
}

function inspect(timeS, margin = MARGIN) {
  if (!take.rows.length) return;
  player.stop();
  held = true;
  view.moveTo(timeS, take.durationS, margin);
  redraw();
}

function playClearest(feature) {
  const frame = take.clearest(feature);
  if (frame === null) return;
  inspect(take.timeOf(frame));
  if (session.listening) return; // The microphone would hear it.
  hearingExample = true;
  player.play(take, Math.max(0, view.cursorS - EXAMPLE_S), view.cursorS + EXAMPLE_S, redraw);
}

function download() {
  const href = URL.createObjectURL(take.csv());
  element("a", { href, download: `${take.name.replace(/\.\w+$/, "")}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function redraw() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

function draw(nowMs) {
  drawPending = false;
  const moving = isLive() || isPlaying();
  view.fit(plotWidth(), take.name === "microphone" || !take.sampleCount ? Infinity : take.durationS);
  if (isLive()) view.follow(take.timeOf(take.rows.length - 1), nowMs);
  else if (isPlaying()) view.moveTo(player.timeS, take.durationS, MARGIN);

  const frame = cursorFrame();
  drawSpectrogram(take, view);
  drawForecastLane(take, view);
  lanes.draw(take, view, frame);
  drawForecastCard(take, frame, isLive());
  drawVowelChart(take, view, frame);
  drawControls(frame, drawMoment(take, frame, moving), moving);
  if (moving) redraw();
}

function drawControls(frame, sound, moving) {
  const empty = !take.rows.length;
  const clock = `${(empty ? 0 : take.timeOf(frame)).toFixed(moving ? 1 : 2)} s`;
  setText(byId("microphone").lastElementChild, session.listening ? "Stop listening" : "Use the microphone");
  byId("microphone").classList.toggle("on", session.listening);
  setText(byId("pause"), moving ? "Pause" : session.listening ? "Resume" : "Play");
  byId("pause").disabled = byId("position").disabled = empty;
  byId("download").disabled = empty || !(take.complete || session.listening);
  setText(byId("status"), status());
  byId("status").classList.toggle("live", session.listening);
  setText(byId("clock"), clock);
  Object.assign(byId("position"), { max: Math.max(0, take.rows.length - 1, frame), value: frame });
  if (!moving) byId("position").ariaValueText = `${clock}, ${sound ?? "no speech"}`;
  byId("cursor").hidden = empty || isLive();
  byId("cursor").classList.toggle("playing", isPlaying());
  byId("cursor").style.transform = `translateX(${Math.min(view.x(view.cursorS), plotWidth() - 2)}px)`;
}

function status() {
  if (session.waiting) return session.waiting;
  if (session.listening) return held ? "Paused, still listening" : "Listening";
  if (!take.sampleCount) return "Ready";
  return `${isPlaying() ? "Playing" : take.complete ? "Paused" : "Analysing"}: ${take.name}`;
}

byId("microphone").onclick = () => (session.listening ? session.stopListening() : start((next) => next.listen()));
byId("sample").onclick = () => startFile(readSample);
byId("open").onclick = () => {
  player.unlock();
  byId("file").click();
};
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  if (file) startFile(() => file);
  target.value = ""; // So that the same file can be chosen again.
};
byId("pause").onclick = togglePause;
byId("download").onclick = download;
byId("position").oninput = ({ target }) => inspect(take.timeOf(target.valueAsNumber));
byId("retry").onsubmit = (event) => {
  event.preventDefault();
  if (!byId("token").hidden) page.token = byId("token").value.trim();
  start(lastStart);
};

// A finger only inspects once it has tapped or dragged sideways, so that the page can still be scrolled.
byId("plots").onclick = byId("plots").onpointermove = (event) => {
  if (!event.target.matches("canvas") || (event.type === "pointermove" && event.buttons !== 1)) return;
  inspect(view.timeAt(clamp(event.offsetX, 0, plotWidth())), 0);
};

addEventListener("keydown", (event) => {
  if (event.target === byId("token") || event.altKey || event.ctrlKey || event.metaKey || !take.rows.length) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction) inspect(take.timeOf(cursorFrame()) + direction * HOP_S * (event.shiftKey ? 10 : 1));
  else if (event.key === " " && !event.target.matches("button")) togglePause();
  else return;
  event.preventDefault();
});
// A button that was clicked gives up the focus, or Space would press it again instead of pausing.
addEventListener("click", (event) => {
  if (event.detail) event.target.closest("button")?.blur();
});

addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").hidden = !event.dataTransfer.types.includes("Files");
});
addEventListener("dragleave", () => (byId("drop").hidden = true));
addEventListener("drop", (event) => {
  event.preventDefault();
  byId("drop").hidden = true;
  const [file] = event.dataTransfer.files;
  if (file) startFile(() => file);
});
addEventListener("canvasresize", redraw);
redraw();
