// A chart's rows and curves as our own marks. They stand in for Plotly's drawing while Plotly is still starting.

/** As `Panel.view`, or null for a figure whose axes Plotly has to work out. */
export function sketchView({ margin, xaxis, yaxis, xaxis2 }, boxWidth, boxHeight) {
  if (!(xaxis.range && yaxis.range) || xaxis2) return null;
  let [width, height] = [boxWidth - margin.l - margin.r, boxHeight - margin.t - margin.b];
  if (yaxis.scaleanchor) {
    const shape = (yaxis.scaleratio * (yaxis.range[1] - yaxis.range[0])) / (xaxis.range[1] - xaxis.range[0]);
    [width, height] = [Math.min(width, height / shape), Math.min(height, width * shape)];
  }
  const share = ({ type, range: [from, to] }, value) => ((type === "log" ? Math.log10(value) : value) - from) / (to - from);
  const x = (value) => width * share(xaxis, value ?? NaN);
  const y = (value) => height * (1 - share(yaxis, value ?? NaN));
  return { growth: 1, left: margin.l, top: margin.t, width, height, x, y };
}

export function sketchMarks(traces) {
  const drawn = traces.filter(({ type }) => type === "scatter");
  return drawn.map(({ x, y, mode, line, marker, legendgroup: layer, opacity = 1 }) => {
    const mark = { x, y, layer, opacity, role: "sketch" };
    if (mode.startsWith("lines")) return { ...mark, kind: "path", color: line.color, width: line.width };
    const fill = /open/.test(marker.symbol) ? 0 : opacity;
    return { ...mark, kind: "rings", radius: [marker.size / 2], color: marker.color, width: 1, fill };
  });
}
