// Reads Streamlit's own sliders while they move; Python hears of them only on release.
const SWEEP_MS = 15000;
const SLOWEST_STEP_MS = 800;
const ARROWS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
// By slider: the steps of key presses that Streamlit has yet to see.
const pressed = new WeakMap();

function inputOf({ key, steps }) {
  const input = document.querySelector(`.st-key-${key} input[type="range"]`);
  return input && input.max - input.min + 1 === steps ? input : null;
}

/** The step under the thumb or, if the slider cannot be read, the one that Python last saw. */
export function stepOf(control) {
  const input = inputOf(control);
  if (!input) return control.step;
  return Math.max(0, Math.min(control.steps - 1, input.value - input.min + (pressed.get(input) ?? 0)));
}

/** Streamlit redraws its whole page on an arrow key, so the picture is painted first and the key passed on after. */
function paintBeforeKey(event, moved) {
  const { target, key } = event;
  const change = ARROWS[key];
  if (!change || !event.isTrusted || event.shiftKey || event.altKey || event.metaKey) return;
  if (!target.matches("input[type=range][aria-valuetext]")) return;
  event.preventDefault();
  event.stopPropagation();
  pressed.set(target, (pressed.get(target) ?? 0) + change);
  moved();
  const passOn = () => {
    pressed.set(target, pressed.get(target) - change);
    press(target, key);
  };
  requestAnimationFrame(() => setTimeout(passOn));
}

function press(input, key) {
  input.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

export function watchSliders(moved) {
  const options = { subtree: true, attributes: true, attributeFilter: ["aria-valuetext"] };
  new MutationObserver(moved).observe(document.body, options);
  document.addEventListener("keydown", (event) => paintBeforeKey(event, moved), true);
  document.addEventListener("input", ({ target }) => target.type === "range" && moved());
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
  setTimeout(() => press(input, step ? "ArrowRight" : "ArrowLeft"));
}

/** Moves a slider through its steps. Returns a function that stops it there. */
export function sweep(control, ended) {
  let step = stepOf(control) + 1 < control.steps ? stepOf(control) : -1;
  const stop = () => {
    clearInterval(timer);
    const input = inputOf(control);
    if (input) release(input);
    ended();
  };
  const advance = () => {
    const input = inputOf(control);
    if (input && ++step < control.steps) moveTo(input, step);
    else stop();
  };
  const timer = setInterval(advance, Math.min(SLOWEST_STEP_MS, SWEEP_MS / control.steps));
  advance();
  return stop;
}
