// The page's takes: where they come from, which one is shown, and their downloads.

import { byId, element, percent, setText } from "./dom.js";
import { download } from "./downloads.js";
import { explorer } from "./explorer.js";
import { ask } from "./link.js";
import { report } from "./notice.js";
import { player } from "./player.js";
import { analyse, record } from "./sources.js";
import { erase, storedClip, storedTimesMs } from "./storage.js";
import { Take } from "./take.js";

const takes = [];
/** The takes that are being filled, oldest first, each with the AbortController that stops it. */
const running = new Map();
let sample = null;
// Requests are numbered, so that a slow one never takes the screen from a later one.
let [lastTurn, shownTurn] = [0, 0];

const recording = () => [...running.keys()].find((take) => !take.file && take.state === "listening");

/** Runs `source`, and shows the take once the server has accepted it. Resolves to whether all went well. */
async function fill(take, source, retry) {
  if (running.has(take)) return false;
  const turn = ++lastTurn;
  const ready = () => {
    if (!takes.includes(take)) takes.push(take);
    if (take !== explorer.take && (turn > shownTurn || take.listening)) show(take, turn);
    list();
  };
  report(null);
  running.set(take, new AbortController());
  try {
    await source(take, { ready, change: explorer.redraw, warn: report }, running.get(take).signal);
    return take.complete;
  } catch (error) {
    report(error, retry);
    return false;
  } finally {
    running.delete(take);
    if (!take.file && !take.durationS) remove(take);
    explorer.redraw();
  }
}

function listen() {
  const take = new Take({ recordedMs: Date.now() });
  fill(take, record, () => (take.durationS ? reanalyse(take) : listen()));
}

const reanalyse = (take) => fill(take, analyse, () => reanalyse(take));

async function open(take) {
  player.unlock();
  if ((await fill(take, analyse, () => open(take))) && take === explorer.take) explorer.playIfUntouched();
}

async function playSample() {
  player.unlock();
  report(null);
  try {
    const file = sample?.file ?? new File([await (await ask("sample.flac")).blob()], "synthesised sample");
    sample ??= new Take({ file });
  } catch (error) {
    return report(error, playSample);
  }
  if (!(sample.complete && takes.includes(sample))) return open(sample);
  show(sample);
  explorer.playIfUntouched();
}

function show(take, turn = ++lastTurn) {
  shownTurn = turn;
  if (recording() !== take) running.get(recording())?.abort();
  explorer.show(take);
  list();
}

/** A recording from an earlier visit has only its sound stored, and is analysed when it is first chosen. */
async function choose(take) {
  show(take);
  if (!take || take.columns.length) return;
  try {
    if (!take.durationS) take.clip = await storedClip(take);
    reanalyse(take);
  } catch (error) {
    report(error);
  }
}

function remove(take) {
  if (!takes.includes(take)) return;
  running.get(take)?.abort();
  takes.splice(takes.indexOf(take), 1);
  if (!take.file) erase(take).catch(() => {}); // Where storage is off, nothing was stored.
  if (take === explorer.take) choose(takes.at(-1));
  list();
}

function list() {
  const options = takes.map((take) => element("option", { selected: take === explorer.take }, take.name));
  const prompt = element("option", { selected: true, disabled: true }, takes.length ? "Earlier takes" : "No take yet");
  byId("takes").replaceChildren(...options, ...(takes.includes(explorer.take) ? [] : [prompt]));
  explorer.redraw();
}

function status(take) {
  const share = Number.isNaN(take.progress) ? "…" : ` ${percent(take.progress)}`;
  if (take.state === "opening") return "Waiting for the microphone…";
  if (take.state === "connecting") return "Connecting…";
  if (take.state === "sending") return `Sending${share}`;
  if (take.state === "analysing") return `Analysing${share}`;
  if (take.listening) return explorer.moving ? "Listening" : "Paused, still listening";
  if (take.cutShort) return `Cut short at ${take.analysedS.toFixed(1)} s`;
  if (!take.complete) return take.durationS ? "Not analysed" : "Ready";
  return explorer.moving ? "Playing" : "Paused";
}

explorer.onDraw = () => {
  const { take } = explorer;
  const coming = [...running.keys()].findLast((each) => !takes.includes(each));
  const told = coming ?? take;
  const busy = !["idle", "listening"].includes(told.state);
  setText(byId("microphone").lastElementChild, take.listening ? "Stop listening" : "Use the microphone");
  byId("microphone").classList.toggle("on", take.listening);
  setText(byId("status"), status(told));
  byId("status").className = told.listening ? "live" : told.cutShort ? "wrong" : "";
  byId("status").ariaBusy = !Number.isNaN(told.progress); // Or each percent would be read out.
  byId("progress").hidden = !busy;
  if (Number.isNaN(told.progress)) byId("progress").removeAttribute("value");
  else byId("progress").value = told.progress;
  byId("again").hidden = take.state !== "idle" || take.complete || !(take.cutShort || take.durationS);
  byId("takes").disabled = !takes.length || take.listening;
  byId("remove").disabled = !takes.includes(take) || take.listening;
  const settled = take.state === "idle" || take.listening;
  byId("csv").disabled = !(settled && take.rows.length);
  byId("wav").disabled = !((settled || !take.file) && take.durationS);
  byId("TextGrid").disabled = !(settled && take.phones.length);
};

byId("microphone").onclick = ({ detail }) => {
  if (detail > 1) return; // The second half of a double click would undo the first.
  if (recording()) running.get(recording()).abort();
  else if (![...running.keys()].some((take) => !take.file && !takes.includes(take))) listen();
};
byId("sample").onclick = playSample;
byId("open").onclick = () => {
  player.unlock();
  byId("file").click();
};
byId("file").onchange = ({ target }) => {
  for (const file of target.files) open(new Take({ file }));
  target.value = ""; // So that the same file can be chosen again.
};
byId("takes").onchange = ({ target }) => choose(takes[target.selectedIndex]);
byId("again").onclick = () => reanalyse(explorer.take);
byId("remove").onclick = () => {
  const { take } = explorer;
  if (take.file || confirm(`Delete ${take.name} for good?`)) remove(take);
};
for (const suffix of ["csv", "wav", "TextGrid"]) byId(suffix).onclick = () => download(explorer.take, suffix);

addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").hidden = !event.dataTransfer.types.includes("Files");
});
addEventListener("dragleave", () => (byId("drop").hidden = true));
addEventListener("drop", (event) => {
  event.preventDefault();
  byId("drop").hidden = true;
  for (const file of event.dataTransfer.files) open(new Take({ file }));
});

list();
const earlierMs = await storedTimesMs().catch(() => []);
takes.unshift(...earlierMs.map((recordedMs) => new Take({ recordedMs })));
list();
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (reloaded && !lastTurn) choose(takes.at(-1));
