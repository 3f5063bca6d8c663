// The headline numbers above a chart and the sentences below it. Both keep room for the longest text of any
// slider step, so that nothing is cut short and nothing jumps as a slider moves.
import { html } from "./panel.js";

const MOST_SPACERS = 8;

function card(className, { label, value, detail, color }) {
  const node = html("div", className);
  node.style.borderColor = color;
  node.append(html("span", "fs-label", label), html("b", "fs-value", value), html("span", "fs-detail", detail));
  return node;
}

/** The items with the longest texts. All digits are equally wide, so texts that differ only in those count once. */
function longest(items, textOf) {
  const byShape = new Map(items.map((item) => [textOf(item).replace(/\d/g, "0"), item]));
  return [...byShape].sort(([a], [b]) => b.length - a.length).slice(0, MOST_SPACERS).map(([, item]) => item);
}

/** The place of one headline, with unseen spacers made of what the steps put there. */
function slotFor(headlines) {
  const widest = ["label", "value", "detail"].map((part) => longest(headlines, (headline) => headline[part])[0]);
  const whole = longest(headlines, ({ label, value, detail }) => `${label} ${value} ${detail}`);
  const slot = html("div", "fs-slot");
  slot.append(...[...new Set([...widest, ...whole])].map((headline) => card("fs-spacer", headline)));
  return slot;
}

const sentencesOf = (frames) => frames.flatMap((frame) => frame.sentences).filter(Boolean).join(" ");

export class Readouts {
  headlines = html("div", "fs-headlines");
  summary = html("div", "fs-summary");
  sentences = html("div", "fs-sentences");

  /** Makes room for every frame of a scene's layers. With `keepHeight`, the headlines' row does not shrink. */
  reserve(layers, keepHeight) {
    this.headlines.style.minHeight = keepHeight ? `${this.headlines.getBoundingClientRect().height}px` : "";
    const framesByLayer = layers.map((layer) => Object.values(layer.frames));
    this.slotsByLayer = framesByLayer.map((frames) => {
      const length = frames.reduce((most, frame) => Math.max(most, frame.headlines.length), 0);
      return Array.from({ length }, (_, i) => slotFor(frames.flatMap((frame) => frame.headlines[i] ?? [])));
    });
    this.headlines.replaceChildren(...this.slotsByLayer.flat());
    const wordiest = framesByLayer.map((frames) => longest(frames, (frame) => sentencesOf([frame])));
    const texts = Array.from({ length: MOST_SPACERS }, (_, i) =>
      sentencesOf(wordiest.flatMap((frames) => frames[i] ?? frames[0] ?? [])),
    );
    this.summary.replaceChildren(this.sentences, ...[...new Set(texts)].map((text) => html("div", "fs-spacer", text)));
  }

  /** Shows one frame of each layer. */
  write(frames) {
    for (const old of this.headlines.querySelectorAll(".fs-headline")) old.remove();
    frames.forEach(({ headlines }, layer) => {
      headlines.forEach((headline, i) => this.slotsByLayer[layer][i].append(card("fs-headline", headline)));
    });
    this.sentences.textContent = sentencesOf(frames);
  }
}
