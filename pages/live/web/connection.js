// A chart in the app: it gets its scenes from Python, and reports gestures back.
import { GestureQueue } from "./gestures.js";
import { saveImage } from "./image.js";
import { readHeader, unpack } from "./payload.js";
import { Stage } from "./stage.js";

const chartsByRoot = new Map();
// Python sends a scene only once, so each chart's last one is kept here, where it outlasts the chart's element.
const scenesByChart = new Map();

class ConnectedChart {
  gestures = new GestureQueue((pending) => this.report("gestures", pending));

  constructor(root) {
    this.stage = new Stage(root, (gesture) => this.gestures.send(gesture));
  }

  /** `report(name, value)` tells Python something, and reruns the chart's fragment. */
  async update(header, report) {
    this.header = header;
    this.report = report;
    // On a new page, Python fills in a partial scene only once it hears from here. See frame/running.py.
    if (header.is_partial && header.arrival && header.arrival !== this.arrival) report("arrival", header.arrival);
    this.arrival = header.arrival;
    const kept = scenesByChart.get(header.chart);
    if (kept?.id !== header.id) return this.requestScene();
    const scene = await kept.scene;
    if (this.header !== header) return;
    this.gestures.acknowledge(header.answered ?? 0);
    // A header that has yet to hear of a click on the legend must not undo it.
    if (header.hidden && !this.gestures.pending.some(({ kind }) => kind === "hide")) this.stage.hide(header.hidden);
    this.stage.show(header, scene);
  }

  /** The message with the scene was lost, as in an interrupted rerun. */
  requestScene() {
    this.stage.wait();
    this.report("request", Math.max(Date.now(), this.header.request + 1));
  }

  save(format) {
    const { header, steps, drawn, layers, panels } = this.stage;
    const thumbs = header.sliders.map(({ key, labels }) => `${key} = ${labels[steps[key]]}`);
    const headlines = drawn.frames.flatMap((frame) => frame.headlines).filter(({ term }) => !layers.hidden.has(term));
    const readings = [...thumbs, ...headlines.map(({ label, value }) => `${label} = ${value}`)].join(" · ");
    saveImage([...panels.values()], { caption: header.caption, readings }, format);
  }
}

// The Export menu's picture buttons are Streamlit's, but the picture exists only here.
document.addEventListener("click", ({ target }) => {
  const format = ["png", "svg"].find((name) => target.closest?.(`.st-key-save_${name} button`));
  if (format) chartsByRoot.get(document.querySelector(".fs-stage[data-scene]"))?.save(format);
});

/** Shows a message from Python in the element `root`. Plotly must have loaded. */
export function show(root, bytes, report) {
  const [header, packed] = readHeader(bytes);
  if (packed.length && scenesByChart.get(header.chart)?.id !== header.id) {
    scenesByChart.set(header.chart, { id: header.id, scene: unpack(packed) });
  }
  for (const oldRoot of chartsByRoot.keys()) if (!oldRoot.isConnected) chartsByRoot.delete(oldRoot);
  if (!root?.isConnected) return;
  if (!chartsByRoot.has(root)) chartsByRoot.set(root, new ConnectedChart(root));
  return chartsByRoot.get(root).update(header, report);
}
