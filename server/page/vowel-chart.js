// F1 against F2, turned as phoneticians draw it: the mouth faces left, and the tongue's height is up.

import { blank, clamp, colour, write } from "./canvas.js";
import { byId } from "./dom.js";

const F1_HZ = [220, 1100];
const F2_HZ = [3100, 560];
const TRAIL_FRAMES = 25;
const LONGEST_STROKE_PX = 45;
// Rough landmarks, in order round the vowel space: F1 and F2 between those of men and women.
const RIM = {
  i: [290, 2500], e: [420, 2280], ɛ: [590, 1980], æ: [760, 1760], a: [860, 1420],
  ɑ: [750, 1090], ɔ: [590, 890], o: [430, 790], u: [300, 760],
};
const INSIDE = { y: [300, 1900], ə: [520, 1450] };

export function drawVowelChart(take, view, frame) {
  const { pen, width, height } = blank(byId("vowel-chart"));
  const box = { left: 0, top: 20, right: width - 32, bottom: height - 20 };
  const share = (hz, [from, to]) => clamp(Math.log(hz / from) / Math.log(to / from), 0, 1);
  const point = ([f1, f2]) => [
    box.left + share(f2, F2_HZ) * (box.right - box.left),
    box.top + share(f1, F1_HZ) * (box.bottom - box.top),
  ];
  drawAxes(pen, box, point);
  drawLandmarks(pen, point);

  const vowelAt = (at) => {
    const formants = [take.value("f1", at), take.value("f2", at)];
    return take.value("vowel", at) >= 0.5 && !formants.some(Number.isNaN) ? point(formants) : null;
  };
  pen.fillStyle = pen.strokeStyle = colour("vowels");
  pen.lineCap = "round";
  for (let at = take.framesIn(view)[0]; at <= frame; at++) {
    const [here, before] = [vowelAt(at), vowelAt(at - 1)];
    if (!here) continue;
    const freshness = 1 - (frame - at) / TRAIL_FRAMES;
    pen.globalAlpha = Math.max(0.3, freshness * 0.8);
    pen.beginPath();
    if (freshness > 0 && before && Math.hypot(here[0] - before[0], here[1] - before[1]) < LONGEST_STROKE_PX) {
      pen.lineWidth = 1 + 4 * freshness;
      pen.moveTo(...before);
      pen.lineTo(...here);
      pen.stroke();
    } else {
      pen.arc(...here, 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
  if (vowelAt(frame)) {
    pen.beginPath();
    pen.arc(...vowelAt(frame), 7, 0, 2 * Math.PI);
    pen.fill();
    Object.assign(pen, { strokeStyle: colour("text"), lineWidth: 2 }).stroke();
  }
}

function drawAxes(pen, { left, top, right, bottom }, point) {
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, 8);
  Object.assign(pen, { fillStyle: colour("well") }).fill();
  for (const hz of [2000, 1200, 700]) {
    const [x] = point([F1_HZ[0], hz]);
    write(pen, hz, x, top - 9);
    Object.assign(pen, { fillStyle: colour("card") }).fillRect(x, top, 1, bottom - top);
  }
  for (const hz of [300, 500, 700, 1000]) {
    const [, y] = point([hz, F2_HZ[0]]);
    write(pen, hz, right + 5, y, { align: "left" });
    Object.assign(pen, { fillStyle: colour("card") }).fillRect(left, y, right - left, 1);
  }
  write(pen, "F2", left, top - 9, { align: "left", weight: 650 });
  write(pen, "F1", right + 5, top + 8, { align: "left", weight: 650 });
  write(pen, "← front", left, bottom + 11, { align: "left" });
  write(pen, "↓ open", (left + right) / 2, bottom + 11);
  write(pen, "back →", right, bottom + 11, { align: "right" });
}

function drawLandmarks(pen, point) {
  pen.beginPath();
  for (const formants of Object.values(RIM)) pen.lineTo(...point(formants));
  pen.closePath();
  Object.assign(pen, { fillStyle: `${colour("line")}70` }).fill();
  for (const [letter, formants] of Object.entries({ ...RIM, ...INSIDE })) {
    write(pen, letter, ...point(formants), { size: 19 });
  }
}
