// A chart's legend, made from its traces. An entry that belongs to a layer is a button that hides it.
import { explain } from "./hints.js";
import { element, html } from "./marks.js";

const SHAPES = {
  circle: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "triangle-up": "M-6 4.5L0-6L6 4.5Z",
  "triangle-down": "M-6-4.5L0 6L6-4.5Z",
  square: "M-5-5H5V5H-5Z",
  diamond: "M-6 0L0-6L6 0L0 6Z",
  star: "M0-6.5L1.7-2L6.2-2L2.6 1L3.8 5.5L0 2.8L-3.8 5.5L-2.6 1L-6.2-2L-1.7-2Z",
  "square-x": "M-5-5H5V5H-5ZM-5 5L5-5M-5 0L0-5M0 5L5 0",
};
const DASHES = { dash: "6 4", dot: "2 3", longdash: "9 4", dashdot: "7 3 2 3" };

function swatch({ type, mode, marker, line }) {
  const isLine = mode?.startsWith("lines");
  const [, shape, isOpen] = (type === "bar" ? "square" : (marker?.symbol ?? "circle")).match(/^(.*?)(-open.*)?$/);
  const look = isLine
    ? { d: "M-11 0H11", stroke: line.color, "stroke-width": line.width, "stroke-dasharray": DASHES[line.dash] ?? "none" }
    : { d: SHAPES[shape] ?? SHAPES.circle, stroke: marker.color, "stroke-width": 1.4, fill: isOpen ? "none" : marker.color };
  const half = isLine ? 11 : 7;
  const size = { viewBox: `${-half} -7 ${2 * half} 14`, width: `${half / 6.5}em`, height: "1.08em", "aria-hidden": true };
  return element("svg", size, [element("path", look)]);
}

/** Python escapes names for Plotly, which reads them as HTML. */
const unescaped = (name) => new DOMParser().parseFromString(name, "text/html").body.textContent;

export function showState(entry, { hidden, withheld }) {
  entry.ariaPressed = String(!hidden.has(entry.dataset.layer));
  entry.hidden = withheld.has(entry.dataset.layer);
}

/** `layers` has the sets `hidden` and `withheld`, the sentences `terms`, and `toggle(name)`. */
export function legendEntry(name, layer, layers) {
  const entry = html(layer ? "button" : "span", "fs-key");
  entry.append(html("span", "", name));
  if (!layer) return entry;
  entry.dataset.layer = layer;
  showState(entry, layers);
  entry.addEventListener("click", () => layers.toggle(layer));
  return explain(entry, layers.terms[layer]);
}

export function legendOf(figure, layers) {
  const listed = figure.layout.showlegend ? figure.data.filter(({ name, showlegend }) => name && showlegend !== false) : [];
  return listed.map((trace) => {
    const entry = legendEntry(unescaped(trace.name), trace.legendgroup, layers);
    entry.prepend(swatch(trace));
    return entry;
  });
}
