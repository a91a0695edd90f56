// The top of the timeline: the spectrogram, its formant tracks and the time ruler.

import { blank, colour, sizeOf, write } from "./canvas.js";
import { byId } from "./dom.js";
import { COLUMN_S, Spectrum, TILE_COLUMNS, TOP_HZ } from "./spectrum.js";

const TILE_S = TILE_COLUMNS * COLUMN_S;
const DASHES = { f1: [], f2: [7, 5], f3: [0.1, 4.5] };
const LARGEST_STEP_HZ = 350;
const LABEL_STEPS_S = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10];
const LABEL_ROOM_PX = 70;
const spectra = new WeakMap();

export const plotWidth = () => sizeOf(byId("ruler")).width;

export function drawSpectrogram(take, view) {
  const { pen, height } = blank(byId("spectrogram"));
  const width = plotWidth();
  const y = (hz) => height * (1 - hz / TOP_HZ);
  pen.save();
  pen.beginPath();
  pen.roundRect(0, 0, width, height, 6);
  pen.clip();
  pen.fillStyle = colour("well");
  pen.fillRect(0, 0, width, height);
  drawTiles(pen, take.clip, view, height);
  for (const formant in DASHES) drawTrack(pen, take, view, formant, y);
  pen.restore();
  write(pen, "kHz", width + 7, 7, { align: "left" });
  for (let hz = 1000; hz < TOP_HZ; hz += 1000) write(pen, hz / 1000, width + 7, y(hz), { align: "left" });
  drawRuler(view);
}

function drawTiles(pen, clip, view, height) {
  if (!spectra.has(clip)) spectra.set(clip, new Spectrum(clip));
  // Tiles that meet between two device pixels would show a seam.
  const edge = (index) => Math.round(view.x(index * TILE_S) * devicePixelRatio) / devicePixelRatio;
  const endS = Math.min(clip.durationS, view.leftS + view.spanS);
  for (let index = Math.max(0, Math.floor(view.leftS / TILE_S)); index * TILE_S < endS; index++) {
    pen.drawImage(spectra.get(clip).tile(index), edge(index), 0, edge(index + 1) - edge(index), height);
  }
}

function drawTrack(pen, take, view, formant, y) {
  const [first, end] = take.framesIn(view);
  const hzAt = (frame) => (take.value("voiced", frame) < 0.5 ? NaN : take.value(formant, frame));
  pen.beginPath();
  for (let frame = first; frame < end; frame++) {
    const hz = hzAt(frame);
    if (Number.isNaN(hz)) continue;
    const joined = frame > first && Math.abs(hz - hzAt(frame - 1)) < LARGEST_STEP_HZ;
    pen[joined ? "lineTo" : "moveTo"](view.x(take.timeOf(frame)), y(hz));
  }
  pen.lineCap = pen.lineJoin = "round";
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: "#0b0f1788", lineWidth: 4.5 }).stroke();
  pen.setLineDash(DASHES[formant]);
  Object.assign(pen, { strokeStyle: colour(formant), lineWidth: 2.2 }).stroke();
}

function drawRuler(view) {
  const { pen, width } = blank(byId("ruler"));
  const stepS = LABEL_STEPS_S.find((each) => (each / view.spanS) * width >= LABEL_ROOM_PX) ?? LABEL_STEPS_S.at(-1);
  const tickS = stepS / 2;
  for (let tick = Math.max(0, Math.ceil(view.leftS / tickS)); tick * tickS <= view.leftS + view.spanS; tick++) {
    const x = view.x(tick * tickS);
    const label = `${Number((tick * tickS).toFixed(2))} s`;
    pen.fillStyle = colour("soft");
    pen.fillRect(x, 0, 1, tick % 2 ? 3 : 5);
    if (tick % 2 === 0 && x < width - 8 * label.length) write(pen, label, x + 3, 12, { align: "left" });
  }
}
