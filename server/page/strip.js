// A row of buttons along the timeline. Only those in view are in the page.

import { element, setText } from "./dom.js";

const NARROWEST_LABEL_PX = 7;

export class Strip {
  #container;
  #buttons = new Map();

  constructor(container) {
    this.#container = container;
  }

  /** Each mark has a lasting `key`, `fromS`, `toS`, `text`, `title`, `className` and `onclick`. */
  draw(marks, view) {
    const before = this.#buttons;
    this.#buttons = new Map();
    for (const { key, fromS, toS, text, title, className, onclick } of marks) {
      // Keys lead from one to the next, so they are kept out of the order of Tab.
      const button = before.get(key) ?? element("button", { tabIndex: -1 });
      const width = view.x(toS) - view.x(fromS);
      this.#buttons.set(key, Object.assign(button, { title, ariaLabel: title, className, onclick }));
      setText(button, width < NARROWEST_LABEL_PX ? "" : text);
      button.style.translate = `${view.x(fromS)}px`;
      button.style.setProperty("--room", `${width.toFixed(1)}px`);
    }
    for (const [key, button] of before) if (!this.#buttons.has(key)) button.remove();
    // In order of time, for a screen reader.
    let next = this.#container.firstChild;
    for (const button of this.#buttons.values()) {
      if (button === next) next = next.nextSibling;
      else this.#container.insertBefore(button, next);
    }
  }
}
