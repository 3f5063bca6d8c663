// The live chart. It holds a frame for every slider step, all computed in Python, and shows the one
// under the thumb.
import { GestureQueue, listenForGestures } from "./gestures.js";
import { saveImage } from "./image.js";
import { html } from "./marks.js";
import { Panel } from "./panel.js";
import { readHeader, readScene } from "./payload.js";
import { Readouts } from "./readouts.js";
import { stepOf, sweep, watchSliders } from "./sliders.js";

const stagesByRoot = new Map();
// Python sends a scene only once, so each chart's last one is kept here, where it outlasts the chart's element.
const scenesByChart = new Map();

class Stage {
  panels = new Map();
  gestures = new GestureQueue((pending) => this.report("gestures", pending));
  layers = { hidden: new Set(), terms: {}, toggle: (name) => this.toggleLayer(name) };
  readouts = new Readouts(this.layers);
  steps = {};

  constructor(root) {
    this.root = root;
    this.playButton = html("button", "fs-play");
    this.playButton.hidden = true;
    this.playButton.addEventListener("click", () => this.togglePlay());
    this.grid = html("div", "fs-panels");
    const top = html("div", "fs-top");
    top.append(this.playButton, this.readouts.headlines);
    root.replaceChildren(top, this.grid, this.readouts.verdict);
  }

  /** `report(name, value)` tells Python something, and reruns the chart's fragment. */
  async update(header, report) {
    this.newestHeader = header;
    this.report = report;
    const kept = scenesByChart.get(header.chart);
    if (kept?.id !== header.id) return this.requestScene();
    const scene = await kept.scene;
    if (this.newestHeader !== header) return;
    this.header = header;
    this.lacksScene = false;
    this.root.dataset.tool = header.tool ?? "";
    this.gestures.acknowledge(header.answered ?? 0);
    if (scene !== this.scene) this.arrange(scene);
    // A header that has yet to hear of a click on the legend must not undo it.
    if (header.hidden && !this.gestures.pending.some(({ kind }) => kind === "hide")) this.hide(header.hidden);
    this.labelPlayButton();
    this.draw();
    this.root.dataset.scene = header.id;
  }

  toggleLayer(name) {
    const others = [...this.layers.hidden].filter((layer) => layer !== name);
    this.hide(this.layers.hidden.has(name) ? others : [...others, name]);
    this.draw();
    if (this.report && this.header.hidden) this.gestures.send({ kind: "hide", layers: [...this.layers.hidden] });
  }

  hide(names) {
    if (names.length === this.layers.hidden.size && names.every((name) => this.layers.hidden.has(name))) return;
    this.layers.hidden = new Set(names);
    this.panels.forEach((panel) => panel.showLayers());
    this.drawn = null;
  }

  /** The message with the scene was lost, as in an interrupted rerun. The old picture is dimmed meanwhile. */
  requestScene() {
    this.lacksScene = true;
    this.root.classList.add("fs-waiting");
    delete this.root.dataset.scene;
    this.report("request", Math.max(Date.now(), this.newestHeader.request + 1));
  }

  arrange(scene) {
    this.scene = scene;
    this.layers.terms = scene.terms;
    const names = scene.panels.map(({ name }) => name);
    for (const [name, panel] of this.panels) {
      if (names.includes(name)) continue;
      panel.remove();
      this.panels.delete(name);
    }
    scene.panels.forEach(({ name, title, term, handles }, index) => {
      if (!this.panels.has(name)) this.addPanel(name);
      const panel = Object.assign(this.panels.get(name), { handles });
      panel.entitle(title, term);
      if (this.grid.children[index] !== panel.root) this.grid.insertBefore(panel.root, this.grid.children[index]);
    });
    Object.assign(this.root.dataset, { layout: scene.layout, count: names.length });
  }

  addPanel(name) {
    const panel = new Panel(name, this.layers, (window) => {
      if (name === "fit" && this.header.zooms) this.gestures.send({ kind: "zoom", window });
    });
    this.panels.set(name, panel);
    if (name === "fit") listenForGestures(panel, () => this.header.tool, (gesture) => this.gestures.send(gesture));
  }

  draw() {
    if (!this.scene || this.lacksScene) return;
    const steps = Object.fromEntries(this.header.sliders.map((slider) => [slider.key, stepOf(slider)]));
    const moved = Object.keys(steps).find((key) => key in this.steps && steps[key] !== this.steps[key]);
    this.lastMoved = moved ?? this.lastMoved;
    this.steps = steps;
    const frames = this.scene.layers.map((layer) => layer.frames[layer.controls.map((key) => steps[key])]);
    // A step that was too costly to compute ahead arrives after release. Until then, say so by dimming.
    const waiting = frames.includes(undefined);
    this.root.classList.toggle("fs-waiting", waiting);
    const isNewScene = this.drawn?.scene !== this.scene;
    if (waiting || (!isNewScene && frames.every((frame, i) => frame === this.drawn.frames[i]))) return;
    this.drawn = { scene: this.scene, frames };
    // Each edit brings a new scene, which must not move the chart under the pointer.
    if (isNewScene) this.readouts.reserve(this.scene.layers, ["edit", "handles"].includes(this.header.tool));
    this.readouts.write(frames);
    for (const { name, figure } of this.scene.panels) {
      const current = frames.findLast((frame) => frame.figures[name])?.figures[name] ?? figure;
      this.panels.get(name).show(current, frames.flatMap((frame) => frame.marks[name] ?? []));
    }
    this.labelPlayButton();
    this.root.dataset.steps = JSON.stringify(steps);
  }

  save(format) {
    const thumbs = this.header.sliders.map(({ key, labels }) => `${key} = ${labels[this.steps[key]]}`);
    const headlines = this.drawn.frames.flatMap((frame) => frame.headlines).filter(({ term }) => !this.layers.hidden.has(term));
    const readings = [...thumbs, ...headlines.map(({ label, value }) => `${label} = ${value}`)].join(" · ");
    saveImage([...this.panels.values()], { caption: this.header.caption, readings }, format);
  }

  /** The slider that the play button sweeps: the one last moved, or else the first. */
  get sliderToPlay() {
    const sliders = this.header.sliders.filter(({ plays, labels, first }) => plays && labels.length > first + 1);
    return sliders.find(({ key }) => key === this.lastMoved) ?? sliders[0];
  }

  labelPlayButton() {
    const button = this.playButton;
    button.hidden = !this.sliderToPlay;
    button.classList.toggle("fs-playing", Boolean(this.stopSweep));
    button.ariaLabel = button.title = this.stopSweep ? "Pause" : `Play: sweep ${this.sliderToPlay?.key}`;
  }

  togglePlay() {
    if (this.stopSweep) return this.stopSweep();
    this.stopSweep = sweep(this.sliderToPlay, () => {
      this.stopSweep = null;
      this.labelPlayButton();
    });
    this.labelPlayButton();
  }
}

watchSliders(() => stagesByRoot.forEach((stage) => stage.draw()));

// The Export menu's picture buttons are Streamlit's, but the picture exists only here.
document.addEventListener("click", ({ target }) => {
  const format = ["png", "svg"].find((name) => target.closest?.(`.st-key-save_${name} button`));
  if (format) stagesByRoot.get(document.querySelector(".fs-stage[data-scene]"))?.save(format);
});

/** Shows a message from Python in the element `root`. Plotly must have loaded. */
export function show(root, bytes, report) {
  const [header, packed] = readHeader(bytes);
  if (packed.length && scenesByChart.get(header.chart)?.id !== header.id) {
    scenesByChart.set(header.chart, { id: header.id, scene: readScene(packed) });
  }
  for (const [oldRoot, stage] of stagesByRoot) {
    if (oldRoot.isConnected) continue;
    stage.panels.forEach((panel) => panel.remove());
    stagesByRoot.delete(oldRoot);
  }
  if (!root?.isConnected) return;
  if (!stagesByRoot.has(root)) stagesByRoot.set(root, new Stage(root));
  return stagesByRoot.get(root).update(header, report);
}
