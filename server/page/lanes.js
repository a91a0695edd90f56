// A lane for each feature: its name and example sounds, its probability over time, and its value now.

import { blank, colour } from "./canvas.js";
import { byId, element, percent, setText } from "./dom.js";

const NOT_FEATURES = /^(time|intensity|f\d|next_.*|formant_retroflex)$/;
const CUSTOM = { group: "Custom", sounds: "", meaning: "A contrast that this model was trained on." };
const guide = await (await fetch("feature-guide.json")).json();

export class Lanes {
  #lanes = [];
  #columns = null;
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#build(Object.keys(guide));
  }

  /** Gives the features that hold at `frame`, in words. */
  draw(take, view, frame, moving) {
    if (take.columns.length && take.columns !== this.#columns) {
      this.#columns = take.columns;
      const custom = take.columns.filter((name) => !Object.hasOwn(guide, name) && !NOT_FEATURES.test(name));
      this.#build([...Object.keys(guide).filter((name) => take.columns.includes(name)), ...custom]);
    }
    for (const { name, title, row, canvas, value, ink } of this.#lanes) {
      drawProbability(canvas, take, view, name, ink);
      setText(value, percent(take.value(name, frame)));
      row.classList.toggle("on", take.value(name, frame) >= 0.5);
      if (!moving) canvas.ariaLabel = `${title} in view: ${stretchesIn(take, view, name)}`;
    }
    const holding = this.#lanes.filter(({ row }) => row.classList.contains("on"));
    return holding.map(({ title, value }) => `${title} ${value.textContent}`).join(", ");
  }

  #build(names) {
    if (`${names}` === `${this.#lanes.map((lane) => lane.name)}`) return;
    const groups = new Map();
    this.#lanes = names.map((name) => {
      const { group, sounds, meaning } = Object.hasOwn(guide, name) ? guide[name] : CUSTOM;
      const ink = colour(group.toLowerCase());
      if (!groups.has(group)) {
        groups.set(group, element("div", { className: "group" }, element("h3", {}, group)));
        groups.get(group).style.setProperty("--colour", ink);
      }
      const title = name.replaceAll("_", " ");
      const onclick = () => this.#onChoose(name, title);
      const button = element("button", { onclick }, element("span", {}, title), element("small", {}, sounds));
      const tip = element("p", { id: `meaning-${name}`, role: "tooltip" }, meaning);
      button.setAttribute("aria-describedby", tip.id);
      const canvas = element("canvas", { role: "img" });
      const value = element("span", { className: "value" });
      const row = element("div", { className: "row lane", id: `lane-${name}` }, button, tip, canvas, value);
      groups.get(group).append(row);
      return { name, title, row, canvas, value, ink };
    });
    byId("lanes").replaceChildren(...groups.values());
  }
}

/** What a lane shows, for a screen reader. */
function stretchesIn(take, view, name) {
  const [first, end] = take.framesIn(view);
  const holds = (frame) => frame >= first && frame < end && take.value(name, frame) >= 0.5;
  const edges = [];
  for (let frame = first; frame < end; frame++) {
    if (holds(frame) && !holds(frame - 1)) edges.push(`${take.timeOf(frame).toFixed(2)} to`);
    if (holds(frame) && !holds(frame + 1)) edges.push(`${take.timeOf(frame).toFixed(2)} s,`);
  }
  return edges.join(" ").slice(0, -1) || "never";
}

function drawProbability(canvas, take, view, name, ink) {
  const { pen, height } = blank(canvas);
  const [first, end] = take.framesIn(view);
  const position = take.position(name);
  const rise = (frame) => (frame >= first && frame < end ? take.rows[frame][position] * height : 0);
  pen.beginPath();
  // Most of a lane is flat, so only its hills are traced.
  for (let frame = first; frame < end; frame++) {
    if (!(rise(frame) > 0.3)) continue;
    pen.moveTo(view.x(take.timeOf(frame - 1)), height);
    for (; rise(frame) > 0.3; frame++) pen.lineTo(view.x(take.timeOf(frame)), height - rise(frame));
    pen.lineTo(view.x(take.timeOf(frame)), height);
  }
  pen.fillStyle = pen.createLinearGradient(0, 0, 0, height);
  pen.fillStyle.addColorStop(0, ink);
  pen.fillStyle.addColorStop(1, `${ink}88`);
  pen.fill();
}
