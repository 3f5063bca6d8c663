// Reports clicks and drags on a panel, in axis values. What they mean is decided in Python.
import { html } from "./marks.js";

// In pixels: how near a press must be to a handle, and to an earlier click to make a double click.
const MOUSE_REACH = { handle: 10, doubleClick: 5 };
const FINGER_REACH = { handle: 22, doubleClick: 16 };
const DRAG_START_PIXELS = 4;
const DOUBLE_CLICK_MS = 500;
const PLOTLY_DOUBLE_CLICK_MS = 300;
const ANSWER_TIMEOUT_MS = 1500;

/** Keeps each gesture until Python acknowledges it, and sends a drag no faster than it is answered. */
export class GestureQueue {
  pending = [];
  serial = 0;

  constructor(report) {
    this.report = report;
  }

  send(gesture) {
    const awaitsAnswer = this.pending.length && performance.now() - this.sentAt < ANSWER_TIMEOUT_MS;
    this.heldDrag = gesture.kind === "drag" && awaitsAnswer ? gesture : null;
    if (this.heldDrag) return;
    // With the time in them, serials also rise from one chart to the next.
    this.serial = Math.max(this.serial + 1, Date.now());
    this.pending = [...this.pending.filter(({ kind }) => kind !== "drag"), { ...gesture, serial: this.serial }];
    this.sentAt = performance.now();
    this.report(this.pending);
  }

  acknowledge(serial) {
    this.serial = Math.max(this.serial, serial);
    this.pending = this.pending.filter((gesture) => gesture.serial > serial);
    if (this.heldDrag && !this.pending.length) this.send(this.heldDrag);
  }
}

const reachOf = (event) => (event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH);
const pixelsBetween = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Where an event happened, in pixels from the plotting area's corner. */
function pixelsOf(event, panel) {
  const { left, top } = panel.above.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** The same, but moved to the plotting area's edge if it is outside. */
function pixelsInside(event, panel) {
  const [x, y] = pixelsOf(event, panel);
  return [Math.max(0, Math.min(panel.view.width, x)), Math.max(0, Math.min(panel.view.height, y))];
}

function handleNear(event, panel) {
  const [view, [x, y]] = [panel.view, pixelsOf(event, panel)];
  const [xs, ys] = panel.handles ?? [[], []];
  let [nearest, least] = [null, reachOf(event).handle];
  for (let i = 0; view && i < xs.length; i++) {
    const distance = Math.hypot(view.x(xs[i]) - x, view.y(ys[i]) - y);
    if (distance < least) [nearest, least] = [[xs[i], ys[i]], distance];
  }
  return nearest;
}

/** `tool()` is "ask" (clicks only; a drag zooms), "edit" or "handles" (clicks and drags), or "". */
export function listenForGestures(panel, tool, send) {
  const dragRing = html("div", "fs-drag-ring");
  let lastClick = null;
  let delayedClick = null;

  const click = (down, up, gesture) => {
    const isRepeat =
      lastClick &&
      down.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS &&
      pixelsBetween(down, lastClick) <= reachOf(down).doubleClick;
    lastClick = up;
    if (isRepeat) return;
    // A double click resets a zoom, so only on a zoomed chart must a click wait to see whether it is one.
    if (tool() === "ask" && panel.isZoomed) delayedClick = setTimeout(send, PLOTLY_DOUBLE_CLICK_MS, gesture);
    else send(gesture);
  };

  const press = (down) => {
    clearTimeout(delayedClick);
    if (!tool() || !panel.view || down.button !== 0 || !down.isPrimary) return;
    if (String(pixelsInside(down, panel)) !== String(pixelsOf(down, panel))) return;
    const on = handleNear(down, panel);
    const row = tool() === "ask" ? panel.tooltipRow(down) : null;
    // The mouse events that follow a tap could land beside it, and show another row's tooltip.
    if (row && down.pointerType === "touch") down.preventDefault();
    const canDrag = on && tool() !== "ask";
    const listening = new AbortController();
    let [hasMoved, latest] = [false, down];
    const gesture = (kind) => ({ kind, on, row, at: panel.view.place(...pixelsInside(latest, panel)) });
    const move = (event) => {
      if (event.pointerId !== down.pointerId) return;
      latest = event;
      hasMoved ||= pixelsBetween(event, down) > DRAG_START_PIXELS;
      if (!hasMoved || !canDrag) return;
      const [x, y] = pixelsInside(event, panel);
      dragRing.style.translate = `${x}px ${y}px`;
      panel.surface.append(dragRing);
      send(gesture("drag"));
    };
    const lift = (event) => {
      if (event.pointerId !== down.pointerId) return;
      listening.abort();
      dragRing.remove();
      if (hasMoved && canDrag) send(gesture("drop"));
      else if (!hasMoved && event.type === "pointerup") click(down, event, gesture("click"));
    };
    const options = { signal: listening.signal, capture: true };
    window.addEventListener("pointermove", move, options);
    window.addEventListener("pointerup", lift, options);
    window.addEventListener("pointercancel", lift, options);
  };

  panel.box.addEventListener("pointerdown", press, true);
  panel.surface.addEventListener("pointermove", (event) => {
    panel.surface.style.cursor = handleNear(event, panel) ? "grab" : "";
  });
  panel.surface.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    const on = handleNear(event, panel);
    if (on && event.pointerType !== "touch") send({ kind: "erase", on, at: on });
  });
}
