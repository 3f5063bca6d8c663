// One chart: Plotly draws what stays, with regions in an SVG below it and other marks in one above.
import { drawMark, drawRegions, element, hatching } from "./marks.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false, typesetMath: false };
const FINGER_HOVER_PIXELS = 18;
let panelCount = 0;

export function html(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

export class Panel {
  constructor(name) {
    this.hatchId = `fs-hatch-${panelCount++}`;
    this.title = html("figcaption", "fs-title");
    this.plot = html("div", "fs-plot");
    this.regions = element("g");
    this.below = element("svg", { class: "fs-below" }, [hatching(this.hatchId), this.regions]);
    this.above = element("svg", { class: "fs-above" });
    // While points are edited, this covers the plot and takes the pointer from Plotly.
    this.surface = html("div", "fs-surface");
    this.box = html("div", "fs-box");
    this.box.append(this.below, this.plot, this.above, this.surface);
    this.root = html("figure", "fs-panel");
    this.root.dataset.panel = name;
    this.root.append(this.title, this.box);
    this.marks = [];
    this.zoomResets = 0;
    this.resizes = new ResizeObserver(() => this.figure && this.size !== this.measure() && this.replot());
    this.resizes.observe(this.box);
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
      this.replot();
    }
  }

  replot() {
    this.size = this.measure();
    const [width, height, size] = this.size.split(" ").map(parseFloat);
    if (!(width > 20 && height > 20)) return;
    // Plotly writes a zoom into the layout that it is given, so it gets a copy.
    const layout = structuredClone(this.figure.layout);
    Object.assign(layout, { width, height, font: { size, family: getComputedStyle(this.box).fontFamily } });
    for (const axis of Object.values(layout)) if (axis.title) axis.title.font = { size };
    // On a touch screen, a finger on a chart must still scroll the page, and is less exact than a mouse.
    if (matchMedia("(pointer: coarse)").matches && !layout.scene) {
      Object.assign(layout, { dragmode: false, hoverdistance: FINGER_HOVER_PIXELS });
    }
    layout.uirevision = `${layout.uirevision} ${this.zoomResets}`;
    const isFirstPlot = !this.plot.on;
    window.Plotly.react(this.plot, this.figure.data, layout, CONFIG);
    if (isFirstPlot) {
      this.plot.on("plotly_afterplot", () => this.paint());
      this.plot.on("plotly_doubleclick", () => this.resetZoom());
    }
    this.paint();
  }

  /** Plotly's own reset would return to the axes of the first data that this panel ever showed. */
  resetZoom() {
    if (this.plot.layout.dragmode === false) return;
    this.zoomResets++;
    this.replot();
  }

  /** The plotting area's place in the panel, and conversions between its pixels and axis values. */
  get view() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    if (!xaxis?._length) return null;
    const toPixel = (axis) => (value) => (Number.isNaN(value) ? NaN : (axis.c2p(value) ?? NaN));
    return {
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
    const view = this.view;
    const marks = view ? this.marks : [];
    for (const { style } of [this.below, this.above, this.surface]) {
      for (const edge of ["left", "top", "width", "height"]) style[edge] = `${view?.[edge] ?? 0}px`;
    }
    const isRegions = (mark) => mark.kind === "regions";
    this.regions.replaceChildren(...marks.filter(isRegions).flatMap((m) => drawRegions(m, view, this.hatchId)));
    this.above.replaceChildren(...marks.filter((m) => !isRegions(m)).map((m) => drawMark(m, view)));
  }

  remove() {
    this.resizes.disconnect();
    window.Plotly.purge(this.plot);
    this.root.remove();
  }
}
