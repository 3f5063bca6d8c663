// The live chart. It holds a frame for every slider step, all computed in Python, and shows the one
// under the thumb.
import { listen, Outbox } from "./gestures.js";
import { saveImage } from "./image.js";
import { html, Panel } from "./panel.js";
import { readHeader, readScene } from "./payload.js";
import { stepOf, sweep, watchSliders } from "./sliders.js";

const plotlyLoaded =
  window.Plotly ?? new Promise((loaded) => document.getElementById("fs-plotly").addEventListener("load", loaded));
const stages = new Map();

class Stage {
  panels = new Map();
  outbox = new Outbox();
  steps = {};

  constructor(root) {
    this.root = root;
    this.play = html("button", "fs-play");
    this.play.addEventListener("click", () => this.togglePlay());
    this.headlines = html("div", "fs-headlines");
    this.top = html("div", "fs-top");
    this.top.append(this.play, this.headlines);
    this.grid = html("div", "fs-panels");
    this.sentences = html("p", "fs-sentences");
    root.replaceChildren(this.top, this.grid, this.sentences);
  }

  async update(bytes, report) {
    const [header, packed] = readHeader(bytes);
    this.latest = header;
    if (header.id !== this.loading?.id) this.loading = { id: header.id, scene: readScene(packed) };
    const [scene] = await Promise.all([this.loading.scene, plotlyLoaded]);
    if (this.latest !== header) return;
    this.header = header;
    this.outbox.report = report;
    this.root.dataset.tool = header.tool;
    if (scene !== this.scene) this.arrange(scene);
    this.labelPlay();
    this.draw();
    this.root.dataset.answered = header.answered;
    this.outbox.acknowledge(header.answered);
  }

  arrange(scene) {
    this.scene = scene;
    this.frames = null;
    const names = scene.panels.map(({ name }) => name);
    for (const [name, panel] of this.panels) {
      if (!names.includes(name) && this.panels.delete(name)) panel.remove();
    }
    scene.panels.forEach(({ name, title, handles }, index) => {
      if (!this.panels.has(name)) this.addPanel(name);
      const panel = Object.assign(this.panels.get(name), { handles });
      panel.title.textContent = panel.title.title = title;
      if (this.grid.children[index] !== panel.root) this.grid.insertBefore(panel.root, this.grid.children[index]);
    });
    Object.assign(this.grid.dataset, { layout: scene.layout, count: names.length });
  }

  addPanel(name) {
    const panel = new Panel(name);
    this.panels.set(name, panel);
    if (name === "fit") listen(panel, () => this.header.tool, (gesture) => this.outbox.send(gesture));
  }

  draw() {
    if (!this.scene) return;
    const steps = Object.fromEntries(this.header.controls.map((control) => [control.key, stepOf(control)]));
    const moved = Object.keys(steps).find((key) => key in this.steps && steps[key] !== this.steps[key]);
    this.lastMoved = moved ?? this.lastMoved;
    this.steps = steps;
    const frames = this.scene.layers.map((layer) => layer.frames[layer.controls.map((key) => steps[key])]);
    // A step that was too costly to compute ahead arrives after release. Until then, say so by dimming.
    this.root.classList.toggle("fs-waiting", frames.includes(undefined));
    if (frames.includes(undefined) || frames.every((frame, i) => frame === this.frames?.[i]) && this.frames) return;
    this.frames = frames;
    this.write(frames.flatMap((frame) => frame.headlines), frames.flatMap((frame) => frame.sentences));
    for (const { name, figure } of this.scene.panels) {
      const current = frames.findLast((frame) => frame.figures[name])?.figures[name] ?? figure;
      this.panels.get(name).show(current, frames.flatMap((frame) => frame.marks[name] ?? []));
    }
    this.labelPlay();
    this.root.dataset.steps = JSON.stringify(steps);
    this.root.dataset.scene = this.header.id;
  }

  write(headlines, sentences) {
    this.headlines.replaceChildren(
      ...headlines.map(({ label, value, detail, color }) => {
        const card = html("div", "fs-headline");
        card.style.borderColor = color;
        card.append(html("span", "fs-label", label), html("b", "fs-value", value), html("span", "fs-detail", detail));
        return card;
      }),
    );
    this.sentences.textContent = sentences.filter(Boolean).join(" ");
  }

  get caption() {
    const named = (selector) => document.querySelector(selector)?.textContent;
    const thumbs = this.header.controls.map(({ key, labels }) => `${key} = ${labels[this.steps[key]]}`);
    const numbers = this.frames.flatMap((frame) => frame.headlines).map(({ label, value }) => `${label} = ${value}`);
    return [[named("h1"), named(".st-key-subject")], [...thumbs, ...numbers]].map((parts) => parts.filter(Boolean).join(" · "));
  }

  /** The slider that the play button sweeps: the one last moved, or else the first. */
  get playable() {
    const controls = this.header.controls.filter(({ plays, steps }) => plays && steps > 1);
    return controls.find(({ key }) => key === this.lastMoved) ?? controls[0];
  }

  labelPlay() {
    this.play.hidden = !this.playable;
    this.play.classList.toggle("fs-playing", Boolean(this.stop));
    this.play.ariaLabel = this.play.title = this.stop ? "Pause" : `Play: sweep ${this.playable?.key}`;
  }

  togglePlay() {
    if (this.stop) return this.stop();
    this.stop = sweep(this.playable, () => {
      this.stop = null;
      this.labelPlay();
    });
    this.labelPlay();
  }
}

watchSliders(() => stages.forEach((stage) => stage.draw()));

// The Export menu's picture buttons are Streamlit's, but the picture exists only here.
document.addEventListener("click", ({ target }) => {
  const format = ["png", "svg"].find((name) => target.closest?.(`.st-key-save_${name} button`));
  const stage = stages.get(document.querySelector(".fs-stage[data-scene]"));
  if (format && stage) saveImage([...stage.panels.values()], stage.grid, stage.caption, format);
});

export function show(root, bytes, report) {
  for (const [old, stage] of stages) {
    if (!old.isConnected && stages.delete(old)) stage.panels.forEach((panel) => panel.remove());
  }
  if (!root) return;
  if (!stages.has(root)) stages.set(root, new Stage(root));
  return stages.get(root).update(bytes, report);
}
