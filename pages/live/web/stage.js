// The live chart. It holds a frame for every slider step, all computed in Python, and shows the one
// under the thumb.
import { listenForGestures } from "./gestures.js";
import { html } from "./marks.js";
import { Panel } from "./panel.js";
import { Readouts } from "./readouts.js";
import { stepOf, sweep, watchSliders } from "./sliders.js";

const stages = new Set();

export class Stage {
  panels = new Map();
  layers = { hidden: new Set(), withheld: new Set(), terms: {}, toggle: (name) => this.toggleLayer(name) };
  readouts = new Readouts(this.layers);
  steps = {};
  /** Called with the sliders' steps after each new picture. */
  onDraw = null;

  /** `send` gets each gesture. The sliders are looked for within `scope`. */
  constructor(root, send, scope = document) {
    Object.assign(this, { root, send, scope });
    this.playButton = html("button", "fs-play");
    this.playButton.hidden = true;
    this.playButton.addEventListener("click", () => this.togglePlay());
    this.grid = html("div", "fs-panels");
    const top = html("div", "fs-top");
    top.append(this.playButton, this.readouts.headlines);
    root.replaceChildren(top, this.grid, this.readouts.verdict);
    for (const old of stages) if (!old.root.isConnected) old.remove();
    stages.add(this);
  }

  /** `header` has the scene's `id`, its `sliders`, the pointer's `tool`, and whether a drag `zooms`. */
  show(header, scene) {
    this.header = header;
    this.lacksScene = false;
    this.root.dataset.tool = header.tool ?? "";
    if (scene !== this.scene) this.arrange(scene);
    this.labelPlayButton();
    this.draw();
    if (window.Plotly) this.root.dataset.scene = header.id;
  }

  /** Dims the old picture until the next is shown. */
  wait() {
    this.lacksScene = true;
    this.root.classList.add("fs-waiting");
    delete this.root.dataset.scene;
  }

  remove() {
    this.stopSweep?.();
    this.panels.forEach((panel) => panel.remove());
    stages.delete(this);
  }

  toggleLayer(name) {
    const others = [...this.layers.hidden].filter((layer) => layer !== name);
    this.hide(this.layers.hidden.has(name) ? others : [...others, name]);
    this.draw();
    if (this.header.hidden) this.send({ kind: "hide", layers: [...this.layers.hidden] });
  }

  /** Hides these layers and no others. */
  hide(names) {
    if (names.length === this.layers.hidden.size && names.every((name) => this.layers.hidden.has(name))) return;
    this.layers.hidden = new Set(names);
    this.panels.forEach((panel) => panel.showLayers());
    this.drawn = null;
  }

  /** Hides these layers together with their entries in the legend, and shows all others. */
  withhold(names) {
    this.layers.withheld = new Set(names);
    this.hide([...this.layers.withheld]);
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
      if (name === "fit" && this.header.zooms) this.send({ kind: "zoom", window });
    });
    panel.canZoom = this.header.zooms !== "never";
    this.panels.set(name, panel);
    if (name === "fit") listenForGestures(panel, () => this.header.tool, this.send);
  }

  draw() {
    if (!this.scene || this.lacksScene) return;
    const steps = Object.fromEntries(this.header.sliders.map((slider) => [slider.key, stepOf(slider, this.scope)]));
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
    this.onDraw?.(steps);
    this.root.dataset.steps = JSON.stringify(steps);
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
    this.stopSweep = sweep(this.sliderToPlay, this.scope, () => {
      this.stopSweep = null;
      this.labelPlayButton();
    });
    this.labelPlayButton();
  }
}

watchSliders(() => stages.forEach((stage) => stage.draw()));
