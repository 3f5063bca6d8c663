// Saves the panels, as they look now, as one SVG or PNG on white.
import { element } from "./marks.js";

const MARGIN = 8;
const LINE_HEIGHT = 1.35;
const PNG_SCALE = 3;
const FONT_FAMILY = "sans-serif";
const CAPTION_FONT = { size: 15, weight: 400 };
const SMALL_FONT = { size: 13, weight: 400 };
const TITLE_FONT = { size: 13, weight: 600 };

// Where a line may break, best first: between settings, between words (but not within "k = 5" or "3 × 10⁵"), anywhere.
const BREAKS = [/(?<=· |\n)/, /(?<= )(?<![=×] )(?![=×] )/, /(?:)/u];

/** The text as lines that fit the width. */
function wrap(text, width, { size, weight }) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.font = `${weight} ${size}px ${FONT_FAMILY}`;
  const fits = (line) => context.measureText(line.trimEnd()).width <= width;
  const pieces = (part, [pattern, ...finer]) =>
    part.split(pattern).flatMap((piece) => (fits(piece) || !finer.length ? [piece] : pieces(piece, finer)));
  const lines = [];
  for (const piece of pieces(text, BREAKS)) {
    const last = lines.at(-1);
    if (last && !last.endsWith("\n") && fits(last + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.filter(Boolean);
}

/** Wrapped text whose top edge is at `top`, and the height at which it ends. */
function paragraph(text, top, width, font) {
  const lines = wrap(text, width, font);
  const step = font.size * LINE_HEIGHT;
  const look = { "font-size": font.size, "font-weight": font.weight };
  const nodes = lines.map((line, i) => element("text", { y: top + font.size + step * i, ...look }, [line]));
  return { node: element("g", {}, nodes), bottom: top + step * lines.length };
}

async function drawingOf(panel, origin) {
  const { left, top, width, height } = panel.box.getBoundingClientRect();
  const url = await window.Plotly.toImage(panel.plot, { format: "svg", width, height });
  const source = decodeURIComponent(url.slice(url.indexOf(",") + 1));
  const plot = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const view = panel.view ?? { left: 0, top: 0, width: 0, height: 0 };
  const frame = { x: view.left, y: view.top, width: view.width, height: view.height };
  const copy = (layer) => element("svg", frame, [...layer.cloneNode(true).children]);
  const place = (node) => {
    const box = node.getBoundingClientRect();
    return { x: box.left - left, y: box.top - top, width: box.width, height: box.height };
  };
  // The page's font is not the image's, so each text is fitted to the room that it has on the page.
  const written = (node, font) => {
    const { x, y, width: room, height: depth } = place(node);
    const inSize = (size) => paragraph(node.textContent, 0, room + MARGIN, { ...font, size });
    let size = parseFloat(getComputedStyle(node).fontSize);
    while (size > 6 && inSize(size).bottom > depth + MARGIN / 2) size -= 0.5;
    return element("g", { transform: `translate(${x} ${y})` }, [inSize(size).node]);
  };
  const keys = [...panel.legend.querySelectorAll(".fs-key:not([aria-pressed=false])")].flatMap(({ children }) => [
    element("svg", { ...place(children[0]), viewBox: children[0].getAttribute("viewBox") }, [children[0].firstChild.cloneNode()]),
    written(children[1], SMALL_FONT),
  ]);
  const transform = `translate(${left - origin.left} ${top - origin.top})`;
  return element("g", { transform }, [written(panel.title, TITLE_FONT), ...keys, copy(panel.below), plot, copy(panel.above)]);
}

function boundsOf(panels) {
  const boxes = panels.map(({ root }) => root.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
  const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...boxes.map((box) => box[edge])));
  return { left, top, width: right - left, height: bottom - top };
}

async function toPng(svg, width, height) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Above the panels go the `caption`, and then the `readings`: the sliders' values and the headlines. */
export async function saveImage(panels, { caption, readings }, format) {
  const origin = boundsOf(panels);
  const first = paragraph(caption, 0, origin.width, CAPTION_FONT);
  const second = paragraph(readings, first.bottom, origin.width, SMALL_FONT);
  const panelsTop = second.bottom + MARGIN;
  const drawings = await Promise.all(panels.map((panel) => drawingOf(panel, origin)));
  const [width, height] = [origin.width, panelsTop + origin.height].map((inner) => Math.ceil(inner) + 2 * MARGIN);
  const content = element("g", { transform: `translate(${MARGIN} ${MARGIN})` }, [
    first.node,
    second.node,
    element("g", { transform: `translate(0 ${panelsTop})` }, drawings),
  ]);
  const paper = element("rect", { width, height, fill: "white" });
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, color: "#222", "font-family": FONT_FAMILY };
  const svg = new XMLSerializer().serializeToString(element("svg", attributes, [paper, content]));
  const blob = format === "png" ? await toPng(svg, width, height) : new Blob([svg], { type: "image/svg+xml" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `fitscope.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
