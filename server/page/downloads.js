// A take as files: its rows as CSV, its sound as WAV, and its phones as a TextGrid.

import { element } from "./dom.js";

const WRITERS = { csv, wav, TextGrid: textGrid };

/** The name says so where the file holds only a part of the take. */
export function download(take, suffix) {
  const partial = take.cutShort && (take.file || suffix !== "wav");
  const name = take.file ? take.name.replace(/\.\w+$/, "") : take.name;
  const href = URL.createObjectURL(WRITERS[suffix](take));
  element("a", { href, download: `${name}${partial ? " (cut short)" : ""}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function csv({ columns, rows }) {
  // A model's own column names must not become formulas in a spreadsheet.
  const header = columns.map((name) => (/^\w+$/.test(name) ? name : quoted(`'${name}`)));
  const lines = rows.map((row) => `${row.map((value) => (Number.isNaN(value) ? "" : value))}\n`);
  return new Blob([`${header}\n`, ...lines], { type: "text/csv" });
}

export function wav({ clip: { samples, sampleRate } }) {
  const [short, long] = [Uint16Array, Uint32Array].map((type) => (...values) => type.from(values));
  const format = [short(1, 1), long(sampleRate, sampleRate * 2), short(2, 16)]; // PCM, mono, 16 bits.
  const header = ["RIFF", long(36 + samples.byteLength), "WAVEfmt ", long(16), ...format];
  return new Blob([...header, "data", long(samples.byteLength), samples], { type: "audio/wav" });
}

function textGrid(take) {
  const endS = Math.max(take.cutShort ? take.analysedS : take.durationS, take.phones.at(-1)?.end ?? 0);
  const intervals = [];
  const reach = (timeS, label) => {
    const fromS = intervals.at(-1)?.toS ?? 0;
    if (timeS > fromS) intervals.push({ fromS, toS: timeS, label });
  };
  for (const { start, end, label } of take.phones) {
    reach(start, "");
    reach(end, label);
  }
  reach(endS, "");
  const text = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = ${endS}
tiers? <exists>
size = 1
item []:
    item [1]:
        class = "IntervalTier"
        name = "phones"
        xmin = 0
        xmax = ${endS}
        intervals: size = ${intervals.length}
`;
  const entry = ({ fromS, toS, label }, index) => `        intervals [${index + 1}]:
            xmin = ${fromS}
            xmax = ${toS}
            text = ${quoted(label)}
`;
  // As plain text, some browsers would add ".txt" to its name.
  return new Blob([text, ...intervals.map(entry)], { type: "application/octet-stream" });
}

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
