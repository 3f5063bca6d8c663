// "Why this prediction?" without a server. Neighbours and sentences come from knn/every_row.py.
import { html } from "./marks.js";

const INVITATION = "Click a row in the picture, or give its number.";
const frameOf = (marks) => ({ marks: { fit: marks }, figures: {}, headlines: [], sentences: [], notes: {} });

export class Why {
  /** `row` is the one that is asked about at first, as [part, number], or null. */
  constructor(row, redraw) {
    Object.assign(this, { row, redraw });
    this.input = Object.assign(html("input", ""), { type: "number", min: 1, placeholder: " ", value: row?.[1] ?? "" });
    this.input.addEventListener("input", () => this.ask(this.input.value ? [null, Number(this.input.value)] : null));
    this.said = Object.assign(html("p", ""), { ariaLive: "polite" });
    const label = html("label", "", "Why this prediction? Row ");
    label.append(this.input);
    this.root = html("div", "fs-why");
    this.root.append(label, this.said);
  }

  hear({ kind, row }) {
    if (kind !== "click") return;
    this.input.value = row?.[1] ?? "";
    this.ask(row);
  }

  ask(row) {
    this.row = row;
    this.redraw();
  }

  /** The scene with a layer that joins the row to its neighbours. `held` has the step of k if it has no slider. */
  sceneWith(scene, why, held) {
    Object.assign(this, { why, held });
    // Another sample may put a row on the other side of the split.
    const numbered = why.rows.flatMap(([, number], place) => (number === this.row?.[1] ? [place] : []));
    this.place = numbered.find((place) => why.rows[place][0] === this.row[0]) ?? numbered[0];
    if (this.place === undefined) return { ...scene };
    const frames = Array.from({ length: why.width }, (_, step) => frameOf(this.marksAt(step)));
    const layer = "k" in held ? { controls: [], frames: { "": frames[held.k] } } : { controls: ["k"], frames };
    return { ...scene, layers: [...scene.layers, layer] };
  }

  marksAt(step) {
    const { why, place } = this;
    const [across, up, first] = [why.x[place], why.height ?? why.y[place], place * why.width];
    const rows = [...why.neighbours.subarray(first, first + step + 1)];
    const radius = why.radii?.[first + step];
    const around = (centre, unit) => unit.map((value) => centre + radius * value);
    const shapes = {
      reach: ({ kind, at, x, y }) => (kind === "rule" ? { at: across + radius * at } : { x: around(across, x), y: around(up, y) }),
      links: () => ({ x: rows.flatMap((row) => [across, why.x[row], NaN]), y: rows.flatMap((row) => [up, why.y[row], NaN]) }),
      neighbours: () => ({ x: rows.map((row) => why.x[row]), y: rows.map((row) => why.y[row]) }),
      query: () => ({ x: [across], y: [up] }),
    };
    return why.marks.map((mark) => ({ ...mark, ...shapes[mark.role](mark) }));
  }

  write(steps) {
    const { why, place } = this;
    if (place === undefined) {
      this.said.textContent = this.row ? `The picture has no row ${this.row[1]}.` : INVITATION;
      return;
    }
    const at = place * why.width + (this.held.k ?? steps.k);
    const ties = why.conclusions.length / why.ties.length;
    const conclusion = why.conclusions[at * ties + (ties > 1 ? steps.y_tie : 0)];
    const leftOut = why.leaves_out && why.rows[place][0] === "training" ? "The row itself is left out." : "";
    const said = [leftOut, why.sentences[conclusion], why.targets[place], why.sentences[why.ties[at]]];
    this.said.textContent = said.filter(Boolean).join(" ");
  }
}
