// One chart: Plotly draws what stays, with regions in an SVG below it and other marks in one above.
import { explain } from "./hints.js";
import { legendOf, showState } from "./legend.js";
import { drawMark, drawRegions, element, hatching, html } from "./marks.js";
import { sketchMarks, sketchView } from "./sketch.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false, typesetMath: false };
const FINGER_HOVER_PIXELS = 18;
const USUAL_WIDTH = 840;
let panelCount = 0;

const withLargerMarkers = (trace, factor) => ({ ...trace, marker: { ...trace.marker, size: trace.marker.size * factor } });

export class Panel {
  /** `layers` says what is hidden, as legend.js describes it. `onZoom` gets a new window, or null. */
  constructor(name, layers, onZoom) {
    Object.assign(this, { layers, onZoom });
    this.hatchId = `fs-hatch-${panelCount++}`;
    this.title = html("span", "fs-title");
    this.legend = html("span", "fs-legend");
    this.zoomOut = Object.assign(html("button", "fs-key fs-zoom-out", "Zoom out"), { hidden: true });
    this.zoomOut.addEventListener("click", () => this.resetZoom());
    this.caption = html("figcaption", "fs-caption");
    this.caption.append(this.title, this.legend);
    this.plot = html("div", "fs-plot");
    this.regions = element("g");
    this.below = element("svg", { class: "fs-below" }, [hatching(this.hatchId), this.regions]);
    this.above = element("svg", { class: "fs-above" });
    // While points are edited, this covers the plot and takes the pointer from Plotly.
    this.surface = html("div", "fs-surface");
    this.box = html("div", "fs-box");
    this.box.append(this.below, this.plot, this.above, this.surface, this.zoomOut);
    this.root = html("figure", "fs-panel");
    this.root.dataset.panel = name;
    this.root.append(this.caption, this.box);
    this.marks = [];
    this.zoomResets = 0;
    this.resizes = new ResizeObserver(() => this.figure && this.size !== this.measure() && this.replot());
    this.resizes.observe(this.box);
  }

  entitle(title, term) {
    this.title.replaceChildren(explain(html("span", "", title), this.layers.terms[term]));
  }

  measure() {
    return `${this.box.clientWidth} ${this.box.clientHeight} ${getComputedStyle(this.box).fontSize}`;
  }

  show(figure, marks) {
    this.root.classList.toggle("fs-stale", !figure);
    if (!figure) return;
    this.marks = marks;
    if (figure === this.figure) {
      this.paint();
    } else {
      this.figure = figure;
      this.legend.replaceChildren(...legendOf(figure, this.layers));
      this.replot();
    }
  }

  showLayers() {
    for (const key of this.legend.querySelectorAll("button")) showState(key, this.layers);
    if (this.figure) this.replot();
  }

  replot() {
    this.size = this.measure();
    const [width, height, size] = this.size.split(" ").map(parseFloat);
    if (!(width > 20 && height > 20)) return;
    if (!window.Plotly) return this.paint();
    // Plotly writes a zoom into the layout that it is given, so it gets a copy.
    const layout = structuredClone(this.figure.layout);
    Object.assign(layout, { width, height, showlegend: false, font: { size, family: getComputedStyle(this.box).fontFamily } });
    for (const axis of Object.values(layout)) if (axis.title) axis.title.font = { size };
    // On a touch screen, a finger on a chart must still scroll the page, and is less exact than a mouse.
    const isTouched = matchMedia("(pointer: coarse)").matches;
    if (isTouched) layout.hoverdistance = FINGER_HOVER_PIXELS;
    if ((isTouched || !this.canZoom) && !layout.scene) layout.dragmode = false;
    layout.uirevision = `${layout.uirevision} ${layout.xaxis.range} ${this.zoomResets}`;
    const shown = this.figure.data.filter(({ legendgroup }) => !this.layers.hidden.has(legendgroup));
    // Rows, and the rings around them, grow with the picture, from a phone to a projector.
    this.growth = shown.some(({ meta }) => meta) ? Math.max(0.62, Math.min(1.5, width / USUAL_WIDTH)) : 1;
    const data = shown.map((trace) => (trace.meta ? withLargerMarkers(trace, this.growth) : trace));
    const isFirstPlot = !this.plot.on;
    window.Plotly.react(this.plot, data, layout, CONFIG);
    if (isFirstPlot) {
      this.plot.on("plotly_afterplot", () => this.paint());
      this.plot.on("plotly_doubleclick", () => this.plot.layout.dragmode !== false && this.resetZoom());
      this.plot.on("plotly_relayout", (changed) => /axis\.range/.test(Object.keys(changed)) && this.reportZoom());
    }
    this.paint();
  }

  /** Plotly's own reset would return to the axes of the first data that this panel ever showed. */
  resetZoom() {
    if (this.isZoomed) this.onZoom(null);
    this.zoomResets++;
    this.replot();
  }

  reportZoom() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    // Digits finer than a pixel would only lengthen the link.
    const rounded = ([from, to]) => {
      const unit = 10 ** Math.floor(Math.log10(Math.abs(to - from)) - 3);
      return [from, to].map((edge) => Math.round(edge / unit) * unit);
    };
    this.onZoom([...rounded(xaxis.range), ...rounded(yaxis.range)]);
  }

  /** The plotting area's place in the panel, and conversions between its pixels and axis values. */
  get view() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    if (!xaxis?._length) return null;
    const toPixel = (axis) => (value) => (Number.isNaN(value) ? NaN : (axis.c2p(value) ?? NaN));
    return {
      growth: this.growth,
      left: xaxis._offset,
      top: yaxis._offset,
      width: xaxis._length,
      height: yaxis._length,
      x: toPixel(xaxis),
      y: toPixel(yaxis),
      place: (x, y) => [xaxis.p2c(x), yaxis.p2c(y)],
    };
  }

  get isZoomed() {
    if (this.figure.layout.meta?.is_zoomed) return true;
    return ["xaxis", "yaxis"].some((axis) => {
      const [from, to] = this.plot._fullLayout[axis].range;
      const [start, end] = this.figure.layout[axis].range ?? [from, to];
      return Math.abs(from - start) + Math.abs(to - end) > 1e-6 * Math.abs(end - start);
    });
  }

  /** Shows the tooltip for a pointer event, and gives the row that it names as [part, number], or null. */
  tooltipRow({ clientX, clientY }) {
    const { Fx } = window.Plotly;
    // Plotly puts off a hover that soon follows another, unless that one is ended first.
    Fx.unhover(this.plot);
    // Its own tooltips come from mouse events on this element, and those have whole pixels.
    const target = this.plot.querySelector(".nsewdrag");
    Fx.hover(this.plot, { target, clientX: Math.floor(clientX), clientY: Math.floor(clientY) }, "xy");
    const [point] = this.plot._hoverdata ?? [];
    return point?.data.meta ? [point.data.meta, point.customdata] : null;
  }

  paint() {
    const isSketch = !window.Plotly;
    const view = isSketch ? sketchView(this.figure.layout, this.box.clientWidth, this.box.clientHeight) : this.view;
    const { hidden } = this.layers;
    const all = isSketch ? [...sketchMarks(this.figure.data), ...this.marks] : this.marks;
    const marks = view ? all.filter(({ layer }) => !hidden.has(layer)) : [];
    for (const { style } of [this.below, this.above, this.surface]) {
      for (const edge of ["left", "top", "width", "height"]) style[edge] = `${view?.[edge] ?? 0}px`;
    }
    const hatchId = hidden.has("ties") ? null : this.hatchId;
    const regions = marks.filter(({ kind }) => kind === "regions").map((mark) => drawRegions(mark, view, hatchId));
    const others = marks.filter(({ kind }) => kind !== "regions").map((mark) => drawMark(mark, view));
    this.regions.replaceChildren(...regions.flatMap(({ areas }) => areas));
    this.above.replaceChildren(...regions.flatMap(({ edge }) => edge), ...others);
    this.zoomOut.hidden = !(this.canZoom && this.view && this.isZoomed);
  }

  remove() {
    this.resizes.disconnect();
    window.Plotly.purge(this.plot);
    this.root.remove();
  }
}
