// Reports clicks and drags on a panel, in axis values. What they mean is decided in Python.
import { html } from "./panel.js";

const REACH = { mouse: 10, touch: 22 };
const JITTER = 4;
const PATIENCE_MS = 1500;

/** Keeps each gesture until Python acknowledges it, and sends a drag no faster than it is answered. */
export class Outbox {
  pending = [];
  serial = Date.now();

  send(gesture) {
    const busy = this.pending.length && performance.now() - this.sentAt < PATIENCE_MS;
    this.waiting = gesture.type === "drag" && busy ? gesture : null;
    if (this.waiting) return;
    this.serial = Math.max(this.serial + 1, Date.now());
    this.pending = [...this.pending.filter(({ type }) => type !== "drag"), { ...gesture, serial: this.serial }];
    this.sentAt = performance.now();
    this.report(this.pending);
  }

  acknowledge(serial) {
    this.serial = Math.max(this.serial, serial);
    this.pending = this.pending.filter((gesture) => gesture.serial > serial);
    if (this.waiting && !this.pending.length) this.send(this.waiting);
  }
}

function pixelsOf(event, panel) {
  const { left, top } = panel.above.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function handleNear(event, panel) {
  const [view, [x, y]] = [panel.view, pixelsOf(event, panel)];
  const [xs, ys] = panel.handles ?? [[], []];
  let [found, least] = [null, REACH[event.pointerType] ?? REACH.mouse];
  for (let i = 0; view && i < xs.length; i++) {
    const distance = Math.hypot(view.x(xs[i]) - x, view.y(ys[i]) - y);
    if (distance < least) [found, least] = [[xs[i], ys[i]], distance];
  }
  return found;
}

/** `tool()` is "ask" (clicks only; a drag zooms), "edit" or "handles" (clicks and drags), or "". */
export function listen(panel, tool, send) {
  const ghost = html("div", "fs-ghost");
  const inside = (event) => {
    const [x, y] = pixelsOf(event, panel);
    return [Math.max(0, Math.min(panel.view.width, x)), Math.max(0, Math.min(panel.view.height, y))];
  };

  const press = (down) => {
    if (!tool() || !panel.view || down.button !== 0 || !down.isPrimary) return;
    if (String(inside(down)) !== String(pixelsOf(down, panel))) return;
    const on = handleNear(down, panel);
    const dragging = on && tool() !== "ask";
    const ending = new AbortController();
    let [moved, last] = [false, down];
    const report = (type) => send({ type, on, at: panel.view.place(...inside(last)) });
    const move = (event) => {
      if (event.pointerId !== down.pointerId) return;
      last = event;
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > JITTER;
      if (!moved || !dragging) return;
      const [x, y] = inside(event);
      ghost.style.translate = `${x}px ${y}px`;
      panel.surface.append(ghost);
      report("drag");
    };
    const lift = (event) => {
      if (event.pointerId !== down.pointerId) return;
      ending.abort();
      ghost.remove();
      if (moved && dragging) report("drop");
      else if (!moved && event.type === "pointerup") report("click");
    };
    const options = { signal: ending.signal, capture: true };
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
    if (on && event.pointerType !== "touch") send({ type: "erase", on, at: on });
  });
}
