// A mouse, a wheel and fingers on the plots, as pointing, scrolling and zooming, in pixels along `axis`.

const TAP_PX = 8;
const WHEEL_LINE_PX = 16;
const WHEEL_PX_TO_DOUBLE = 150;

export function watchGestures(area, axis, { point, scroll, zoom }) {
  const xOf = ({ clientX }) => clientX - axis.getBoundingClientRect().left;
  const isPlot = ({ target }) => target.matches("canvas, .strip");
  const isOverPlots = ({ target }) => target.closest("canvas, .strip");
  const fingers = new Map();

  area.onclick = (event) => {
    if (isPlot(event)) point(xOf(event));
  };
  area.onpointerdown = (event) => {
    if (event.pointerType === "touch" && isOverPlots(event)) fingers.set(event.pointerId, xOf(event));
  };
  area.onpointerup = area.onpointercancel = ({ pointerId }) => fingers.delete(pointerId);
  area.onpointermove = (event) => {
    if (fingers.has(event.pointerId)) drag(event.pointerId, xOf(event));
    else if (event.buttons === 1 && isPlot(event)) point(xOf(event));
  };

  function drag(finger, x) {
    const before = fingers.get(finger);
    if (!area.hasPointerCapture(finger) && Math.abs(x - before) < TAP_PX) return;
    area.setPointerCapture(finger); // What it came down on may scroll out of the page.
    fingers.set(finger, x);
    const [, other] = [...fingers].find(([each]) => each !== finger) ?? [];
    if (other === undefined) scroll(before - x);
    else zoom(Math.max(Math.abs(x - other), TAP_PX) / Math.max(Math.abs(before - other), TAP_PX), other);
  }

  // A plain turn of the wheel is left to scroll the page. A touchpad's pinch comes as one with Ctrl.
  const onWheel = (event) => {
    const unit = event.deltaMode ? WHEEL_LINE_PX : 1;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (!isOverPlots(event)) return;
    if (event.ctrlKey || event.metaKey) zoom(2 ** (-down / WHEEL_PX_TO_DOUBLE), xOf(event));
    else if (event.shiftKey || Math.abs(across) > Math.abs(down)) scroll(across || down);
    else return;
    event.preventDefault();
  };
  area.addEventListener("wheel", onWheel, { passive: false });
}
