// A published lesson: one step at a time, each with an address of its own, and all of them on paper.
import { listenForMoves } from "./moves.js";
import { inflate } from "./payload.js";
import { Step } from "./step.js";
import { bytesOf } from "./text.js";

const LONGEST_PAINT_MS = 1000;
const root = document.querySelector(".fs-lesson");
const steps = [...root.querySelectorAll(".fs-step")].map((section) => new Step(section, document));
let current;

/** Starting Plotly takes far longer than all else, so the first step is painted as a sketch before it. */
async function startPlotly() {
  const text = document.getElementById("fs-plotly").textContent;
  if (!text) return;
  const painted = new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_PAINT_MS); // a tab in the background paints nothing
  });
  const [code] = await Promise.all([inflate(bytesOf(text)), painted]);
  document.body.append(Object.assign(document.createElement("script"), { textContent: new TextDecoder().decode(code) }));
  for (const step of steps) step.fit();
  current.draw();
}

async function open(number) {
  const step = steps[number - 1] ?? steps[0];
  if (step === current) return;
  current?.leave();
  current = step;
  for (const other of steps) other.section.classList.toggle("fs-current", other === step);
  window.scrollTo(0, 0);
  await step.load();
  if (step === current) step.draw();
}

const inAddress = () => Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? 1);

listenForMoves(root, () => current, (number) => {
  open(number);
  location.hash = `step-${number}`;
});
window.addEventListener("hashchange", () => open(inAddress()));

open(inAddress()).then(async () => {
  await startPlotly();
  // Printing cannot wait for anything, so the other steps are unpacked now.
  for (const step of steps) await new Promise(setTimeout).then(() => step.load());
  root.dataset.loaded = "";
});

let unrevealed = [];
window.addEventListener("beforeprint", () => {
  if (!root.classList.contains("fs-printing")) unrevealed = steps.filter((step) => !step.isRevealed);
  root.classList.add("fs-printing");
  for (const step of steps) step.reveal(true);
  for (const step of steps) step.fit();
});
window.addEventListener("afterprint", () => {
  root.classList.remove("fs-printing");
  for (const step of unrevealed) step.reveal(false);
});
