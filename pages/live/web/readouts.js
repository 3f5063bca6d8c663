// The headline numbers and the sentences that go with a chart. Both keep room for the longest text of any
// slider step, so that nothing is cut short and nothing jumps as a slider moves.
import { explain } from "./hints.js";
import { legendEntry } from "./legend.js";
import { html } from "./marks.js";

const MOST_SPACERS = 8;

function card(className, { label, value, detail, color }, hint) {
  const node = explain(html("div", className), hint);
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
  const slot = html("div", headlines[0].is_minor ? "fs-slot fs-minor" : "fs-slot");
  slot.dataset.term = headlines[0].term;
  slot.append(...[...new Set([...widest, ...whole])].map((headline) => card("fs-spacer", headline)));
  return slot;
}

export class Readouts {
  headlines = html("div", "fs-headlines");
  summary = html("div", "fs-summary");
  sentences = html("div", "fs-sentences");
  verdict = html("div", "fs-verdict");

  /** `layers` says what is hidden, as legend.js describes it. */
  constructor(layers) {
    this.layers = layers;
  }

  sentencesOf(frames) {
    const notesOf = ({ notes }) => Object.entries(notes).filter(([layer]) => !this.layers.hidden.has(layer));
    const said = [...frames.flatMap(({ sentences }) => sentences), ...frames.flatMap(notesOf).map(([, note]) => note)];
    return said.filter(Boolean).join(" ");
  }

  /** Makes room for every frame of a scene's layers. With `keepHeight`, the headlines' row does not shrink. */
  reserve(layers, keepHeight) {
    this.headlines.style.minHeight = keepHeight ? `${this.headlines.getBoundingClientRect().height}px` : "";
    const framesByLayer = layers.map((layer) => Object.values(layer.frames));
    this.slotsByLayer = framesByLayer.map((frames) => {
      const length = frames.reduce((most, frame) => Math.max(most, frame.headlines.length), 0);
      return Array.from({ length }, (_, i) => slotFor(frames.flatMap((frame) => frame.headlines[i] ?? [])));
    });
    this.headlines.replaceChildren(...this.slotsByLayer.flat().filter((slot) => !this.layers.hidden.has(slot.dataset.term)));
    const wordiest = framesByLayer.map((frames) => longest(frames, (frame) => this.sentencesOf([frame])));
    const texts = Array.from({ length: MOST_SPACERS }, (_, i) =>
      this.sentencesOf(wordiest.flatMap((frames) => frames[i] ?? frames[0] ?? [])),
    );
    this.summary.replaceChildren(this.sentences, ...[...new Set(texts)].map((text) => html("div", "fs-spacer", text)));
    this.summary.style.visibility = this.layers.hidden.has("verdict") ? "hidden" : "";
    const hadFocus = this.verdict.contains(document.activeElement);
    const hasVerdict = texts[0] && !this.layers.withheld.has("verdict");
    this.verdict.replaceChildren(...(hasVerdict ? [legendEntry("Verdict", "verdict", this.layers), this.summary] : []));
    if (hadFocus) this.verdict.firstChild?.focus();
  }

  /** Shows one frame of each layer. */
  write(frames) {
    for (const old of this.slotsByLayer.flat()) old.querySelector(".fs-headline")?.remove();
    frames.forEach(({ headlines }, layer) => {
      headlines.forEach((headline, i) => {
        const shown = this.layers.hidden.has(headline.detail_term) ? { ...headline, detail: "" } : headline;
        this.slotsByLayer[layer][i].append(card("fs-headline", shown, this.layers.terms[headline.term]));
      });
    });
    this.sentences.textContent = this.sentencesOf(frames);
  }
}
