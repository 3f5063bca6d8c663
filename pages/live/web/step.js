// One step of a lesson. It picks among the scenes that offline/picture.py computed ahead.
import { LineByHand } from "./by_hand.js";
import { html } from "./marks.js";
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";
import { bytesOf } from "./text.js";
import { Why } from "./why.js";

const unpacked = new WeakMap();

function sliderFor({ key, labels, first }, title, label) {
  const box = html("label", `fs-slider st-key-${key}`);
  const [name, output] = [html("span", "", `${title}: `), html("output", "")];
  const input = Object.assign(html("input", ""), { type: "range", min: first, max: labels.length - 1 });
  // Another sample may lack a step, such as the hard margin. The last is then the nearest.
  input.value = labels.includes(label) ? labels.indexOf(label) : labels.length - 1;
  const write = () => (output.value = labels[input.value]);
  input.addEventListener("input", write);
  write();
  name.append(output);
  box.append(name, input);
  return box;
}

export class Step {
  isRevealed = false;
  sampleNumber = 0;

  /** `store` is the element within which the packed pictures stand. */
  constructor(section, store) {
    Object.assign(this, { section, store, number: Number(section.dataset.number), count: Number(section.dataset.count) });
    this.opening = JSON.parse(section.dataset.opening);
    this.canReveal = Boolean(section.querySelector(".fs-reveal"));
    section.classList.toggle("fs-unrevealed", this.canReveal);
    section.addEventListener("click", ({ target }) => {
      const choice = target.closest(".fs-choice");
      if (choice && !this.isRevealed) {
        for (const other of section.querySelectorAll(".fs-choice")) other.ariaPressed = String(other === choice);
      }
      if (target.closest(".fs-reveal")) this.reveal(!this.isRevealed);
    });
    section.addEventListener("input", ({ target }) => target.type === "range" && this.sample.outer.length && this.draw());
  }

  async load() {
    if (!this.opening) return;
    const holder = this.store.querySelector(`[data-picture="${this.opening.id}"]`);
    if (!unpacked.has(holder)) unpacked.set(holder, unpack(bytesOf(holder.textContent)));
    this.samples = await unpacked.get(holder);
  }

  get sample() {
    return this.samples[this.sampleNumber];
  }

  reveal(isRevealed) {
    this.isRevealed = isRevealed;
    if (this.canReveal) {
      this.section.classList.toggle("fs-unrevealed", !isRevealed);
      this.section.classList.toggle("fs-revealed", isRevealed);
      this.section.querySelector(".fs-reveal").textContent = isRevealed ? "Hide" : "Reveal";
    }
    this.withhold();
    this.draw();
  }

  withhold() {
    this.stage?.withhold([...this.opening.omitted, ...(this.isRevealed ? [] : this.opening.until_reveal)]);
  }

  leave() {
    this.stage?.stopSweep?.();
  }

  /** Redraws the charts at the size that their boxes have now. */
  fit() {
    this.stage?.panels.forEach((panel) => panel.figure && panel.replot());
  }

  draw() {
    if (!this.samples) return;
    if (!this.stage) this.begin();
    const { sliders, outer, held, variants } = this.sample;
    const place = outer.map((key) => this.section.querySelector(`.st-key-${key} input`).value).join();
    const { scene, why, lines } = (this.isRevealed && variants.solution) || variants[place];
    const shown = this.why?.sceneWith(scene, why, held) ?? this.line?.sceneWith(scene, lines) ?? scene;
    const tool = why ? "ask" : lines ? "handles" : "";
    this.stage.show({ id: this.opening.id, sliders, tool, zooms: "never" }, shown);
  }

  begin() {
    const [{ why, lines }] = Object.values(this.sample.variants);
    const controls = this.section.querySelector(".fs-controls");
    const redraw = () => this.draw();
    this.why = why && new Why(this.opening.row, redraw);
    this.line = lines && new LineByHand(redraw);
    this.stage = new Stage(this.section.querySelector(".fs-stage"), (gesture) => (this.why ?? this.line).hear(gesture), this.section);
    this.withhold();
    this.sliders = html("div", "fs-sliders");
    this.placeSliders(this.opening.labels);
    controls.append(this.sliders, ...(this.samples.length > 1 ? [this.sampleButton()] : []));
    if (this.why) {
      this.stage.onDraw = (steps) => this.why.write(steps);
      this.section.querySelector(".fs-room").after(this.why.root);
    }
  }

  placeSliders(labels) {
    const { sliders, titles } = this.sample;
    this.sliders.replaceChildren(...sliders.map((slider) => sliderFor(slider, titles[slider.key], labels[slider.key])));
  }

  sampleButton() {
    const [button, count] = [html("button", "fs-new-sample", "New sample "), html("small", "")];
    const write = () => (count.textContent = `${this.sampleNumber + 1} of ${this.samples.length}`);
    button.append(count);
    button.addEventListener("click", () => {
      const labels = this.sample.sliders.map(({ key }) => [key, this.section.querySelector(`.st-key-${key} output`).value]);
      this.sampleNumber = (this.sampleNumber + 1) % this.samples.length;
      this.placeSliders(Object.fromEntries(labels));
      write();
      this.draw();
    });
    write();
    return button;
  }
}
