// Saves the panels, as they look now, as one SVG or PNG on white.
import { element } from "./marks.js";

const TITLE_HEIGHT = 22;
const CAPTION_HEIGHT = 48;
const PNG_SCALE = 3;

async function drawingOf(panel, origin) {
  const { left, top, width, height } = panel.box.getBoundingClientRect();
  const url = await window.Plotly.toImage(panel.plot, { format: "svg", width, height });
  const source = decodeURIComponent(url.slice(url.indexOf(",") + 1));
  const plot = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const view = panel.view ?? { left: 0, top: 0, width: 0, height: 0 };
  const frame = { x: view.left, y: view.top, width: view.width, height: view.height };
  const copy = (layer) => element("svg", frame, [...layer.cloneNode(true).children]);
  const title = element("text", { y: -7, "font-size": 13, "font-weight": 600 }, [panel.title.textContent]);
  const transform = `translate(${left - origin.left + 8} ${top - origin.top + CAPTION_HEIGHT + TITLE_HEIGHT / 2})`;
  return element("g", { transform }, [title, copy(panel.below), plot, copy(panel.above)]);
}

async function toPng(svg, width, height) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** `caption` is two lines of text: what the pictures are of, and their settings and numbers. */
export async function saveImage(panels, container, caption, format) {
  const origin = container.getBoundingClientRect();
  const [width, height] = [Math.ceil(origin.width) + 16, Math.ceil(origin.height) + CAPTION_HEIGHT + TITLE_HEIGHT];
  const paper = element("rect", { width, height, fill: "white" });
  const lines = caption.map((text, i) => element("text", { x: 8, y: 20 + 20 * i, "font-size": 15 - 2 * i }, [text]));
  const drawings = await Promise.all(panels.map((panel) => drawingOf(panel, origin)));
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, color: "#222", "font-family": "sans-serif" };
  const svg = new XMLSerializer().serializeToString(element("svg", attributes, [paper, ...lines, ...drawings]));
  const blob = format === "png" ? await toPng(svg, width, height) : new Blob([svg], { type: "image/svg+xml" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `fitscope.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
