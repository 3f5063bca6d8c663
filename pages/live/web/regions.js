// Turns a grid of class codes into smooth outlines. An outline never crosses a grid node, so every
// node keeps exactly the class that Python gave it.
export const TIED = 128;
const ACROSS = [0, 1, 0, -1];
const UP = [-1, 0, 1, 0];
const PASSES = 10;
const LEEWAY = 0.42;

/** A Map from each code to its closed loops, in grid units. */
export function outlines(codes, columns) {
  const rows = codes.length / columns;
  const at = (x, y) => (x < 0 || y < 0 || x >= columns || y >= rows ? -1 : codes[y * columns + x]);
  const walked = new Uint8Array(codes.length);
  const loops = new Map();
  for (let node = 0; node < codes.length; node++) {
    const code = codes[node];
    if (walked[node] || (node >= columns && codes[node - columns] === code)) continue;
    if (!loops.has(code)) loops.set(code, []);
    const visit = (x, y) => (walked[y * columns + x] = 1);
    loops.get(code).push(smooth(walk(node % columns, Math.floor(node / columns), at, visit)));
  }
  return loops;
}

/** Follows a region's edge, with a vertex between each of its nodes and the foreign node beside it. */
function walk(startX, startY, at, visit) {
  const code = at(startX, startY);
  const loop = { x: [], y: [], slides: [], isEdge: [] };
  let [x, y, side] = [startX, startY, 0];
  do {
    if (side === 0) visit(x, y);
    loop.x.push(x + ACROSS[side] / 2);
    loop.y.push(y + UP[side] / 2);
    const foreign = at(x + ACROSS[side], y + UP[side]);
    loop.slides.push(foreign < 0 ? "" : side % 2 ? "x" : "y");
    // An edge between two classes belongs to the later one, so that it is drawn once.
    loop.isEdge.push(foreign >= 0 && foreign < code);
    const ahead = (side + 1) % 4;
    const nextX = x + ACROSS[ahead];
    const nextY = y + UP[ahead];
    if (at(nextX, nextY) !== code) {
      side = ahead;
    } else if (at(nextX + ACROSS[side], nextY + UP[side]) !== code) {
      x = nextX;
      y = nextY;
    } else {
      x = nextX + ACROSS[side];
      y = nextY + UP[side];
      side = (side + 3) % 4;
    }
  } while (x !== startX || y !== startY || side !== 0);
  return loop;
}

/** Slides each vertex, between its two nodes, towards the chord that joins its neighbours. */
function smooth({ x: homeX, y: homeY, slides, isEdge }) {
  const count = slides.length;
  let [x, y] = [Float32Array.from(homeX), Float32Array.from(homeY)];
  let [newX, newY] = [x.slice(), y.slice()];
  for (let pass = 0; pass < PASSES; pass++) {
    for (let i = 0; i < count; i++) {
      const before = i ? i - 1 : count - 1;
      const after = i + 1 < count ? i + 1 : 0;
      if (slides[i] === "x") newX[i] = slide(x, y, homeX[i], before, i, after);
      else if (slides[i] === "y") newY[i] = slide(y, x, homeY[i], before, i, after);
    }
    [x, y, newX, newY] = [newX, newY, x, y];
  }
  const onEdge = (values) => [...values, values[0]].map((value, i) => (isEdge[i % count] ? value : NaN));
  return { x, y, edgeX: onEdge(x), edgeY: onEdge(y) };
}

function slide(free, fixed, home, before, i, after) {
  const share = (fixed[i] - fixed[before]) / (fixed[after] - fixed[before]);
  if (!(share >= 0 && share <= 1)) return free[i];
  const chord = free[before] + share * (free[after] - free[before]);
  return Math.min(home + LEEWAY, Math.max(home - LEEWAY, 0.25 * free[i] + 0.75 * chord));
}
