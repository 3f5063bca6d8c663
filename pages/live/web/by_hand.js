// The SVM's line by hand, without a server. svm/every_line.py describes the lattice and judges its lines.
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const along = (from, direction, length) => from.map((value, axis) => value + length * direction[axis]);
const asMark = (places) => ({ x: places.map(([x]) => x), y: places.map(([, y]) => y) });

/** The lattice's line that is nearest to the one through two places of the unit square. */
function nearestLine({ angles: [firstAngle, angleStep, angles], offsets: [firstOffset, offsetStep, offsets] }, p, q) {
  const turns = Math.round((Math.atan2(q[0] - p[0], p[1] - q[1]) - firstAngle) / angleStep);
  const turn = ((turns % angles) + angles) % angles;
  const normal = [Math.cos(firstAngle + turn * angleStep), Math.sin(firstAngle + turn * angleStep)];
  const shifts = Math.round(((dot(normal, p) + dot(normal, q)) / 2 - firstOffset) / offsetStep);
  const shift = Math.max(0, Math.min(offsets - 1, shifts));
  return { normal, offset: firstOffset + shift * offsetStep, number: turn * offsets + shift };
}

export class LineByHand {
  constructor(redraw) {
    this.redraw = redraw;
  }

  hear({ kind, on, at }) {
    if (!on || !["drag", "drop"].includes(kind)) return;
    // A gesture names the handle by the place at which it began.
    const distances = this.shownEnds.map(([x, y]) => Math.hypot(x - on[0], y - on[1]));
    this.held ??= distances[0] <= distances[1] ? 0 : 1;
    this.ends = [...(this.ends ?? this.shownEnds)];
    if (String(at) !== String(this.ends[1 - this.held])) this.ends[this.held] = at;
    if (kind === "drop") this.held = null;
    this.redraw();
  }

  /** Until a handle moves, the scene's own line stays. */
  sceneWith(scene, lines) {
    const [panel] = scene.panels;
    if (!this.ends) {
      this.shownEnds = [0, 1].map((end) => panel.handles.map((coordinates) => coordinates[end]));
      return scene;
    }
    const { centre, size, rows } = lines;
    const inSquare = this.ends.map((end) => end.map((value, axis) => (value - centre[axis]) / size[axis]));
    const inPicture = (place) => place.map((value, axis) => centre[axis] + value * size[axis]);
    const { normal, offset, number } = nearestLine(lines, ...inSquare);
    const { headlines, sentences, violated, shift } = lines.verdicts[lines.table[number]];
    const onLine = inSquare.map((end) => along(end, normal, offset - dot(normal, end)));
    const line = [-3, 3].map((length) => inPicture(along(onLine[0], [-normal[1], normal[0]], length)));
    this.shownEnds = onLine.map(inPicture);
    const shapes = {
      "your margin": shift ? [-1, 1].flatMap((side) => [...line.map((end) => along(end, shift, side)), [NaN, NaN]]) : [],
      "your line": line,
      violated: violated.map((row) => [rows[0][row], rows[1][row]]),
      handles: this.shownEnds,
    };
    const frame = scene.layers[0].frames[""];
    const others = frame.marks.fit.filter(({ role }) => !(role in shapes));
    const marks = { fit: [...others, ...lines.marks.map((mark) => ({ ...mark, ...asMark(shapes[mark.role]) }))] };
    return {
      ...scene,
      panels: [{ ...panel, handles: Object.values(asMark(this.shownEnds)) }],
      layers: [{ controls: [], frames: { "": { ...frame, marks, headlines, sentences } } }],
    };
  }
}
