// Reads sliders while they move. In the app they are Streamlit's, of which Python hears only on release.
const SWEEP_MS = 15000;
const SLOWEST_STEP_MS = 800;
const REVERSAL_MS = 250;
const ARROWS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
// By slider: the steps of key presses that Streamlit has yet to see.
const pendingSteps = new WeakMap();
const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
let last = { change: 0, at: -Infinity, passed: Promise.resolve() };

function inputOf({ key, labels, first }, scope) {
  const input = scope.querySelector(`.st-key-${key} input[type="range"]`);
  return input && input.max - input.min + 1 === labels.length - first ? input : null;
}

/** The step under the thumb or, if the slider cannot be read, the one that Python last saw. */
export function stepOf(slider, scope) {
  const input = inputOf(slider, scope);
  if (!input) return slider.step;
  const step = slider.first + (input.value - input.min) + (pendingSteps.get(input) ?? 0);
  return Math.max(slider.first, Math.min(slider.labels.length - 1, step));
}

/** Streamlit redraws its whole page on an arrow key, so the picture is painted first and the key passed on after. */
function paintBeforeKey(event, onMove) {
  const { target, key } = event;
  const change = ARROWS[key];
  if (!change || !event.isTrusted || event.shiftKey || event.altKey || event.metaKey) return;
  if (!target.matches("input[type=range][aria-valuetext]")) return;
  event.preventDefault();
  event.stopPropagation();
  pendingSteps.set(target, (pendingSteps.get(target) ?? 0) + change);
  onMove();
  const passOn = () => {
    pendingSteps.set(target, pendingSteps.get(target) - change);
    pressKey(target, key);
  };
  // Streamlit does not report a key that quickly undoes the one before, so such a key waits.
  const wait = change === last.change ? 0 : last.at + REVERSAL_MS - performance.now();
  const pause = wait > 0 ? () => new Promise((resolve) => setTimeout(resolve, REVERSAL_MS)) : () => {};
  last = { change, at: performance.now() + Math.max(0, wait), passed: last.passed.then(pause).then(afterPaint).then(passOn) };
}

function pressKey(input, key) {
  input.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

export function watchSliders(onMove) {
  const options = { subtree: true, attributes: true, attributeFilter: ["aria-valuetext"] };
  new MutationObserver(onMove).observe(document.body, options);
  document.addEventListener("keydown", (event) => paintBeforeKey(event, onMove), true);
  document.addEventListener("input", ({ target }) => target.type === "range" && onMove());
}

function moveTo(input, step) {
  // React ignores a value that is set through the element's own property.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, Number(input.min) + step);
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Streamlit reports a slider on a key press, so step back and press the arrow key. */
function release(input) {
  const step = input.value - input.min;
  if (!input.hasAttribute("aria-valuetext")) return;
  moveTo(input, step ? step - 1 : 1);
  setTimeout(() => pressKey(input, step ? "ArrowRight" : "ArrowLeft"));
}

/** Moves a slider through its steps. Returns a function that stops it there. */
export function sweep(slider, scope, onEnd) {
  let step = stepOf(slider, scope) + 1 < slider.labels.length ? stepOf(slider, scope) : slider.first - 1;
  const stop = () => {
    clearInterval(timer);
    const input = inputOf(slider, scope);
    if (input) release(input);
    onEnd();
  };
  const advance = () => {
    const input = inputOf(slider, scope);
    if (input && ++step < slider.labels.length) moveTo(input, step - slider.first);
    else stop();
  };
  const timer = setInterval(advance, Math.min(SLOWEST_STEP_MS, SWEEP_MS / slider.labels.length));
  advance();
  return stop;
}
