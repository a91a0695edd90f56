// What the page tells the person: a problem, which stays until it is dealt with, or a passing hint.

import { byId, setText } from "./dom.js";
import { access } from "./link.js";
import { Problem } from "./problem.js";

const HINT_MS = 5000;
let hintTimer;

/** Null clears it. */
export function report(error, retry = null) {
  byId("notice").hidden = !error;
  if (!error) return;
  const problem = error instanceof Problem ? error : new Problem("Something went wrong", error.message);
  setText(byId("notice-title"), problem.title);
  setText(byId("notice-text"), problem.message);
  byId("retry").hidden = !(retry && problem.canRetry);
  byId("token").hidden = !problem.needsToken;
  if (problem.needsToken) {
    byId("token").focus();
    byId("token").select();
  }
  byId("retry").onsubmit = (event) => {
    event.preventDefault();
    if (problem.needsToken) access.token = byId("token").value;
    retry();
  };
}

export function hint(words) {
  setText(byId("hint"), words);
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => setText(byId("hint"), ""), HINT_MS);
}

byId("dismiss").onclick = () => report(null);
