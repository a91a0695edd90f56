// Text only ever reaches the page as text: file names and the server's messages are never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves unchanged text alone, which spares the layout and screen readers. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const percent = (probability) => (Number.isNaN(probability) ? "–" : `${Math.round(probability * 100)}%`);

export function fillBar(bar, share) {
  bar.style.transform = `scaleX(${share > 0 ? Math.min(share, 1) : 0})`;
}
