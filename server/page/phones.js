// The row of phones over the lanes.

import { byId, percent } from "./dom.js";
import { Strip } from "./strip.js";

const strip = new Strip(byId("phones"));

/** Gives the phone at `frame`, in words. */
export function drawPhones(take, view, frame, onChoose) {
  const inView = take.phones.filter(({ start, end }) => end > view.leftS && start < view.leftS + view.spanS);
  const current = inView.find(({ start, end }) => start <= take.timeOf(frame) && take.timeOf(frame) < end);
  const marks = inView.map((phone) => ({
    key: phone,
    fromS: phone.start,
    toS: phone.end,
    text: phone.label,
    title: `${phone.label} at ${phone.start.toFixed(2)} s, ${percent(phone.confidence)} sure`,
    className: `${phone === current ? "current" : ""} ${phone.confidence < 0.5 ? "unsure" : ""}`,
    onclick: () => onChoose(phone),
  }));
  strip.draw(marks, view);
  return current && `Phone ${current.label}`;
}
