// Forecasts of the next consonant: a card for the latest, and a lane of them on the timeline.

import { blank, colour, FONT, write } from "./canvas.js";
import { byId, element, fillBar, percent, setText } from "./dom.js";
import { outcome, PLACES } from "./sounds.js";

const SHOWN_S = 1.5;
const CHIP_HEIGHT = 18;

const bars = PLACES.map((place) => {
  const [fill, value] = [element("i"), element("span")];
  const row = element("div", {}, element("span", {}, place), element("div", { className: "bar" }, fill), value);
  byId("places").append(row);
  return { place, row, fill, value };
});

/** While `live`, the newest forecast shows at once, though the rows are still a look-ahead behind it. */
export function drawForecastCard(take, frame, live) {
  const forecast = take.forecasts.findLast(({ time }) => live || take.frameAt(time) <= frame);
  const result = forecast && outcome(take, forecast);
  const settled = result && frame >= result.start;
  const shown = forecast && (!settled || take.timeOf(frame) - take.timeOf(result.start) < SHOWN_S);
  const able = !take.columns.length || take.columns.includes("next_labial");

  const inVowel = !Number.isNaN(take.value("next_labial", frame));
  const waiting = !able ? "Not in this model" : inVowel ? "Not sure yet" : "Waiting for a vowel";
  setText(byId("forecast-text"), shown ? `${forecast.place} ${forecast.manner}` : waiting);
  byId("forecast-text").classList.toggle("quiet", !shown);
  const [verdict, tone] = shown ? judge(forecast, settled && result) : ["A vowel hints at what follows it.", ""];
  setText(byId("verdict"), verdict);
  byId("verdict").className = tone;

  const own = shown ? Math.min(take.frameAt(forecast.time), take.rows.length - 1) : frame;
  for (const { place, row, fill, value } of bars) {
    const chosen = Boolean(shown) && place === forecast.place;
    const probability = chosen ? forecast.place_probability : take.value(`next_${place}`, own);
    fillBar(fill, probability);
    setText(value, percent(probability));
    row.classList.toggle("chosen", chosen);
  }
}

function judge(forecast, result) {
  if (!result) return [`… coming next, ${percent(forecast.place_probability)} sure of the place`, ""];
  if (!result.heard) return ["✗ No consonant followed", "wrong"];
  const heard = `${result.heard.place} ${result.heard.manner}`;
  return result.right ? [`✓ Right place: heard a ${heard}`, "right"] : [`✗ Heard a ${heard} instead`, "wrong"];
}

export function drawForecastLane(take, view) {
  const { pen } = blank(byId("forecast-lane"));
  const rowEnds = [-Infinity, -Infinity];
  take.forecasts.forEach((forecast, index) => {
    if (forecast.time < view.leftS - 1 || forecast.time > view.leftS + view.spanS + 0.1) return;
    const result = outcome(take, forecast);
    // Only the last word on each vowel is drawn.
    const next = take.forecasts[index + 1];
    if (next && result && take.frameAt(next.time) < result.start) return;
    const [mark, ink] = !result ? ["…", "text"] : result.right ? ["✓", "accent"] : ["✗", "warning"];
    const text = `${mark} ${forecast.place}`;
    pen.font = `600 11px ${FONT}`;
    const width = pen.measureText(text).width + 12;
    // A forecast keeps its row as the view scrolls.
    forecast.row ??= rowEnds[0] < view.x(forecast.time) || rowEnds[0] <= rowEnds[1] ? 0 : 1;
    const [x, y] = [view.x(forecast.time), 2 + forecast.row * (CHIP_HEIGHT + 3)];
    rowEnds[forecast.row] = x + width + 2;
    pen.beginPath();
    pen.roundRect(x, y, width, CHIP_HEIGHT, [0, 9, 9, 0]);
    Object.assign(pen, { fillStyle: colour("line") }).fill();
    Object.assign(pen, { fillStyle: colour(ink) }).fillRect(x, y, 2, CHIP_HEIGHT);
    write(pen, text, x + 6, y + CHIP_HEIGHT / 2 + 0.5, { align: "left", weight: 600, ink });
  });
}
