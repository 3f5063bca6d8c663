// Draws the marks that charts/marks.py describes, as SVG. A view maps axis values to pixels.
import { outlines, TIED } from "./regions.js";

// Browsers drop a path with coordinates much beyond this.
const FAR = 1e5;
const traced = new WeakMap();

export function element(name, attributes = {}, children = []) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) node.setAttribute(attribute, value);
  node.append(...children);
  return node;
}

export function html(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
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
    const [x, y, r] = [view.x(xs[i]), view.y(ys[i]), pixel(radius[i % radius.length] * view.growth)];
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
  return stroked(SHAPES[mark.kind](mark, view), mark);
}

function stroked(d, look) {
  return element("path", {
    d,
    "data-role": look.role,
    stroke: look.color,
    "stroke-width": look.width,
    "stroke-dasharray": look.dash || "none",
    "stroke-linejoin": "round",
    "stroke-opacity": look.opacity,
    fill: look.fill ? look.color : "none",
    "fill-opacity": look.fill,
  });
}

/** The coloured `areas`, to go below the rows, and the `edge` between classes, to go above them. */
export function drawRegions({ codes, columns, colors, edge, window: [x0, x1, y0, y1] }, view, hatchId) {
  // Ties are traced apart, over the classes. A thin tied strip then leaves no gap in a class or in its edge.
  if (!traced.has(codes)) {
    const ties = codes.some((code) => code >= TIED) ? outlines(codes.map((code) => code & TIED), columns).get(TIED) : null;
    traced.set(codes, { regions: [...outlines(codes.map((code) => code % TIED), columns)], ties });
  }
  const { regions, ties } = traced.get(codes);
  const along = (from, to, nodes) => (node) => from + ((to - from) * node) / (nodes - 1);
  const toX = along(view.x(x0), view.x(x1), columns);
  const toY = along(view.y(y0), view.y(y1), codes.length / columns);
  const area = (code, loops, look) => {
    const d = loops.map(({ x, y }) => `${polyline(x, y, toX, toY)}Z`).join("");
    return element("path", { d, "fill-rule": "evenodd", "data-code": code, ...look });
  };
  const areas = (colors ? regions : []).map(([code, loops]) => area(code, loops, { fill: colors[code], "fill-opacity": 0.2 }));
  if (ties && hatchId) areas.push(area(TIED, ties, { fill: `url(#${hatchId})` }));
  const edges = regions.flatMap(([, loops]) => loops.map(({ edgeX, edgeY }) => polyline(edgeX, edgeY, toX, toY)));
  return { areas, edge: edge.width ? [stroked(edges.join(""), edge)] : [] };
}
