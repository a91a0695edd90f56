// Drawing in CSS pixels on canvases that stay sharp at any size and pixel density.

const styles = getComputedStyle(document.documentElement);
const colours = new Map();
const sizes = new WeakMap();

const FONT = styles.fontFamily;

export function colour(name) {
  if (!colours.has(name)) colours.set(name, styles.getPropertyValue(`--${name}`).trim());
  return colours.get(name);
}

// Sizes are observed rather than asked for, since asking in every frame would force a layout.
const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) sizes.set(target, contentRect);
  dispatchEvent(new Event("canvasresize"));
});

export function sizeOf(canvas) {
  if (!sizes.has(canvas)) {
    sizes.set(canvas, canvas.getBoundingClientRect());
    observer.observe(canvas);
  }
  return sizes.get(canvas);
}

/** Clears the canvas, and gives its context and size. */
export function blank(canvas) {
  const { width, height } = sizeOf(canvas);
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  return { pen, width, height };
}

export function write(pen, text, x, y, { align = "center", size = 11, weight = 400, ink = "soft" } = {}) {
  pen.font = `${weight} ${size}px ${FONT}`;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.fillStyle = colour(ink);
  pen.fillText(text, x, y);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
