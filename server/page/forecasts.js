// Forecasts of the next consonant: a card for the vowel at the cursor, and a strip of them on the timeline.

import { byId, element, fillBar, percent, setText } from "./dom.js";
import { isVowel, nameOf, outcome, PLACES } from "./sounds.js";
import { Strip } from "./strip.js";

const LINGERING_FRAMES = 150;
const WIDEST_S = 3;
const MARKS = { open: "…", right: "✓", wrong: "✗", unclear: "?" };

const strip = new Strip(byId("forecasts"));
const settled = new WeakMap();
const bars = PLACES.map((place) => {
  const [fill, value] = [element("i"), element("span")];
  const row = element("div", {}, element("span", {}, place), element("div", { className: "bar" }, fill), value);
  byId("places").append(row);
  return { place, row, fill, value };
});

/** The last word on each vowel, with its `outcome`. */
export function judged(take) {
  const all = take.forecasts.map((forecast) => {
    const entry = settled.get(forecast) ?? { forecast, ...outcome(take, forecast) };
    if (entry.verdict !== "open") settled.set(forecast, entry);
    return entry;
  });
  return all.filter(({ first }, index) => !(all[index + 1]?.first <= first));
}

/** That of the vowel at `frame`, or of the vowel just before if no other has begun. */
function forecastAt(take, frame, live) {
  // The newest shows at once, though the rows are still a look-ahead behind it.
  const entry = judged(take).findLast(({ first }) => live || first <= frame);
  if (!entry || frame >= take.rows.length || frame - entry.end >= LINGERING_FRAMES) return null;
  for (let at = entry.end; at <= frame; at++) if (isVowel(take, at)) return null;
  return entry;
}

/** Gives the forecast in words. While time is `moving`, its verdict waits until the vowel is over. */
export function drawForecastCard(take, frame, moving, live) {
  const entry = forecastAt(take, frame, live);
  const forecast = entry?.forecast;
  const verdict = entry && (moving && frame < entry.end ? "open" : entry.verdict);
  setText(byId("forecast-text"), entry ? titleOf(forecast) : absence(take, frame));
  byId("forecast-text").classList.toggle("quiet", !entry);
  setText(byId("sureness"), entry ? sureness(forecast) : "A vowel hints at what follows it.");
  setText(byId("verdict"), entry ? verdictOf({ ...entry, verdict }, take) : "");
  byId("verdict").className = verdict ?? "";

  const own = entry ? Math.min(take.frameAt(forecast.time), take.rows.length - 1) : frame;
  for (const { place, row, fill, value } of bars) {
    const chosen = place === forecast?.place;
    const probability = chosen ? forecast.place_probability : take.value(`next_${place}`, own);
    fillBar(fill, probability);
    setText(value, percent(probability));
    row.classList.toggle("chosen", chosen);
  }
  return entry && `Forecast: ${titleOf(forecast)}. ${verdictOf(entry, take)}`;
}

const titleOf = (forecast) => nameOf(forecast) + (forecast.manner === "liquid" ? " (l or r)" : "");

function absence(take, frame) {
  if (take.columns.length && !take.columns.includes("next_labial")) return "Not in this model";
  if (take.durationS && !take.listening && frame >= take.rows.length) return "Not analysed";
  return isVowel(take, frame) ? "Not sure enough" : "Waiting for a vowel";
}

function sureness({ place_probability, manner, manner_probability }) {
  const ofManner = manner ? `, ${percent(manner_probability)} of the manner` : "";
  return `${percent(place_probability)} sure of the place${ofManner}`;
}

function verdictOf({ verdict, heard }, take) {
  if (verdict === "open") return take.cutShort ? "… what followed was not analysed" : "… coming next";
  const words = !heard ? "no consonant" : heard.place || heard.manner ? `a ${nameOf(heard)}` : "an unclear consonant";
  return `${MARKS[verdict]} The model then heard ${words}`;
}

export function drawForecastStrip(take, view, onChoose) {
  const entries = judged(take);
  const marks = entries.flatMap((entry, index) => {
    const fromS = take.timeOf(entry.frame);
    if (fromS < view.leftS - WIDEST_S || fromS > view.leftS + view.spanS) return [];
    // They lie in two rows by turns, and each ends before the next in its row.
    return {
      key: entry.forecast,
      fromS,
      toS: Math.min(fromS + WIDEST_S, take.timeOf(entries[index + 2]?.frame ?? Infinity)),
      text: `${MARKS[entry.verdict]} ${entry.forecast.place} ${entry.forecast.manner ?? ""}`.trim(),
      title: `${titleOf(entry.forecast)} at ${fromS.toFixed(2)} s. ${verdictOf(entry, take)}`,
      className: `${entry.verdict} ${index % 2 ? "lower" : ""}`,
      onclick: () => onChoose(entry),
    };
  });
  strip.draw(marks, view);
}
