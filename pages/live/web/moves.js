// Going from step to step: the buttons, the list, the arrow keys, and a clicker's Page Up and Page Down.
const KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

/** `current()` is the step on show, and `go(number)` opens another. */
export function listenForMoves(root, current, go) {
  root.addEventListener("click", ({ target }) => target.dataset.go && go(Number(target.dataset.go)));
  root.addEventListener("change", ({ target }) => {
    if (!target.matches("nav select")) return;
    const number = Number(target.value);
    target.value = current().number;
    target.blur();
    go(number);
  });
  // A slider that was dragged gives the arrow keys back. One that was reached with Tab keeps them.
  root.addEventListener("pointerup", ({ target }) => target.type === "range" && setTimeout(() => target.blur()));

  const press = (event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", press);
    const [change, step, { target }] = [KEYS[event.key], current(), event];
    if (!change || !step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (root.closest(".fs-preview") && !root.contains(target)) return;
    if (event.key.startsWith("Arrow") && target.closest("input:not([type=checkbox]), textarea, select, .fs-scroll")) return;
    event.preventDefault();
    // A clicker has no other button for Reveal.
    if (change > 0 && step.canReveal && !step.isRevealed) step.reveal(true);
    else if (step.number + change >= 1 && step.number + change <= step.count) go(step.number + change);
  };
  document.addEventListener("keydown", press);
}
