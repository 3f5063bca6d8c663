// A lesson in the app. Python sends one step at a time, as the same HTML that a published lesson holds.
import { listenForMoves } from "./moves.js";
import { Step } from "./step.js";

const TYPING_PAUSE_MS = 500;
const shown = new WeakMap();

/** `go(number)` asks Python for another step. */
export async function show(root, markup, go) {
  if (!shown.has(root)) listenForMoves(root, () => shown.get(root).step, (number) => shown.get(root).go(number));
  const before = shown.get(root);
  shown.set(root, { ...before, go });
  if (before?.markup === markup) return;
  before?.step.leave();
  // offline/document.py has escaped all of the lesson's own text.
  root.replaceChildren(...new DOMParser().parseFromString(markup, "text/html").body.children);
  const step = new Step(root.querySelector(".fs-step"), root);
  step.section.classList.add("fs-current");
  shown.set(root, { markup, step, go });
  await step.load();
  if (step.section.isConnected) step.draw();
}

// Streamlit hears of a text only once its field is left, so a reload would lose it. Ctrl+Enter sends it sooner.
let pause;
document.addEventListener("input", ({ target }) => {
  if (!target.matches(":is(.st-key-step_words, .st-key-introduction) textarea")) return;
  clearTimeout(pause);
  const send = () => target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  pause = setTimeout(send, TYPING_PAUSE_MS);
});
