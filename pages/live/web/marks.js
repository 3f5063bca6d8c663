// Draws the marks that charts/marks.py describes, as SVG. A view maps axis values to pixels.
import { outlines } from "./regions.js";

const TIED = 128;
// Browsers drop a path with coordinates much beyond this.
const FAR = 1e5;
const traced = new WeakMap();

export function element(name, attributes = {}, children = []) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) node.setAttribute(attribute, value);
  node.append(...children);
  return node;
}

export function hatching(id) {
  const stripe = element("path", { d: "M0 0V6", stroke: "currentColor", "stroke-width": 2.6, opacity: 0.5 });
  const tile = { width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  return element("pattern", { id, ...tile }, [stripe]);
}

const pixel = (value) => Math.round(Math.max(-FAR, Math.min(FAR, value)) * 10) / 10;

function polyline(xs, ys, toX, toY) {
  let d = "";
  let command = "M";
  for (let i = 0; i < xs.length; i++) {
    const [x, y] = [toX(xs[i]), toY(ys[i])];
    const gap = Number.isNaN(x + y);
    if (!gap) d += `${command}${pixel(x)} ${pixel(y)}`;
    command = gap ? "M" : "L";
  }
  return d;
}

function circles({ x: xs, y: ys, radius }, view) {
  let d = "";
  for (let i = 0; i < xs.length; i++) {
    const [x, y, r] = [view.x(xs[i]), view.y(ys[i]), pixel(radius[i % radius.length])];
    if (!Number.isFinite(x + y)) continue;
    d += `M${pixel(x - r)} ${pixel(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  }
  return d;
}

const SHAPES = {
  path: (mark, view) => polyline(mark.x, mark.y, view.x, view.y),
  rings: circles,
  rule: (mark, view) => `M${pixel(view.x(mark.at))} 0V${view.height}`,
};

export function drawMark(mark, view) {
  return element("path", {
    d: SHAPES[mark.kind](mark, view),
    "data-role": mark.role,
    stroke: mark.color,
    "stroke-width": mark.width,
    "stroke-dasharray": mark.dash || "none",
    "stroke-linejoin": "round",
    "stroke-opacity": mark.opacity,
    fill: mark.fill ? mark.color : "none",
    "fill-opacity": mark.fill,
  });
}

export function drawRegions({ codes, columns, colors, window: [x0, x1, y0, y1] }, view, hatchId) {
  if (!traced.has(codes)) traced.set(codes, outlines(codes, columns));
  const along = (from, to, nodes) => (node) => from + ((to - from) * node) / (nodes - 1);
  const toX = along(view.x(x0), view.x(x1), columns);
  const toY = along(view.y(y0), view.y(y1), codes.length / columns);
  return [...traced.get(codes)].flatMap(([code, loops]) => {
    const shape = { d: loops.map(({ x, y }) => `${polyline(x, y, toX, toY)}Z`).join(""), "fill-rule": "evenodd" };
    const color = colors[(code % TIED) % colors.length];
    const paint = { fill: color, "fill-opacity": 0.2, stroke: color, "stroke-opacity": 0.55 };
    const region = element("path", { ...shape, ...paint, "data-code": code });
    return code < TIED ? [region] : [region, element("path", { ...shape, fill: `url(#${hatchId})` })];
  });
}
